// What errand's service holds and uses while it has nothing to do.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inHome, warmHome } from "./peers/errand.mjs";
import { timed } from "./process.mjs";

/** @import {Env} from "./types.mjs" */

const HAS_PROC = process.platform === "linux";
const IDLE_SECONDS = 5;
const MS_PER_TICK = 10; // USER_HZ is 100 on every Linux that Go supports

/** @typedef {{residentMB: number, privateMB: number, peakMB: number, idleMs: number, idleSeconds: number}} Footprint */

function cpuMs(pid) {
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}

/** @param {Env} env @param {string} home @returns {Promise<number>} */
const serviceId = async (env, home) => JSON.parse((await timed(env.bin, ["health", "--json"], inHome(env, home))).stdout).service.pid;

/** @param {number} pid */
function memory(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (field) => (Number(status.match(new RegExp(`${field}:\\s*(\\d+)`))?.[1]) * 1024) / 1e6;
  return { residentMB: megabytes("VmRSS"), privateMB: megabytes("RssAnon"), peakMB: megabytes("VmHWM") };
}

/** The most that the service in `home` has held. @param {Env} env @param {string} home */
export const peakMB = async (env, home) => (HAS_PROC ? memory(await serviceId(env, home)).peakMB : NaN);

/** Measures the warm service, without its browser. @param {Env} env @returns {Promise<Footprint | undefined>} */
export async function footprint(env) {
  if (!HAS_PROC) return undefined;
  const pid = await serviceId(env, warmHome(env));
  await sleep(2000);
  const before = cpuMs(pid);
  await sleep(IDLE_SECONDS * 1000);
  return { ...memory(pid), idleMs: cpuMs(pid) - before, idleSeconds: IDLE_SECONDS };
}
