// What errand's service holds and uses while it has nothing to do.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inHome, warmHome } from "./peers/errand.mjs";
import { timed } from "./process.mjs";

const IDLE_SECONDS = 5;
const MS_PER_TICK = 10; // USER_HZ is 100 on every Linux that Go supports

/** @typedef {{residentMB: number, privateMB: number, peakMB: number, idleMs: number, idleSeconds: number}} Footprint */

function cpuMs(pid) {
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}

/**
 * Measures the warm service, without its browser. It reads /proc, so there is no answer except on Linux.
 * @param {import("./types.mjs").Env} env @returns {Promise<Footprint | undefined>}
 */
export async function footprint(env) {
  if (process.platform !== "linux") return undefined;
  const { pid } = JSON.parse((await timed(env.bin, ["health", "--json"], inHome(env, warmHome(env)))).stdout).service;
  await sleep(2000);
  const before = cpuMs(pid);
  await sleep(IDLE_SECONDS * 1000);
  const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (field) => (Number(status.match(new RegExp(`${field}:\\s*(\\d+)`))?.[1]) * 1024) / 1e6;
  return {
    residentMB: megabytes("VmRSS"), privateMB: megabytes("RssAnon"), peakMB: megabytes("VmHWM"),
    idleMs: cpuMs(pid) - before, idleSeconds: IDLE_SECONDS,
  };
}
