// errand through its command line.
import fs from "node:fs";
import path from "node:path";
import { timed } from "../process.mjs";

/** @import {Contender, Env, Sample, Task} from "../types.mjs" */

const ESCALATED = 3;
const STEP_LINE = /^\S+\s+(start|\d+)\s.*\s([\d.]+) ?(ms|s)$/;

/** The process options for an errand whose state is in `home`. @param {Env} env @param {string} home */
export const inHome = (env, home) => ({ cwd: env.work, env: { ...process.env, ERRAND_HOME: home, ERRAND_BROWSER: env.browser } });

/** @param {Env} env */
export const warmHome = (env) => path.join(env.scratch, "warm");

/** @param {Env} env @param {string} home */
export const stop = async (env, home) => void (await timed(env.bin, ["stop"], inHome(env, home)));

/** @param {Env} env @param {string} home @param {Task} task @returns {Promise<Sample>} */
async function runIn(env, home, task) {
  const file = `${task.name}.json`;
  fs.writeFileSync(path.join(env.work, file), JSON.stringify(task.contract));
  const { ms, stdout, stderr } = await timed(env.bin, ["run", file, "--json", "--chooser", "none"], { ...inHome(env, home), status: task.stop ? ESCALATED : 0 });
  if (env.verbose) for (const { text } of stderr) console.error(`  ${text}`);
  const result = JSON.parse(stdout);
  if (task.stop) {
    // Or its page would stay open through the later runs.
    await timed(env.bin, ["cancel", result.task_id], inHome(env, home));
    if (result.reason !== task.stop) throw new Error(`stopped with ${result.reason}, not ${task.stop}: ${result.message}`);
    return { ms };
  }
  const [load, ...steps] = stderr.flatMap(({ at, text }) => {
    const [, , amount, unit] = text.trim().match(STEP_LINE) ?? [];
    return amount ? [{ at, ms: Number(amount) * (unit === "s" ? 1000 : 1) }] : [];
  });
  const sample = { ms, outputs: result.outputs };
  if (steps.length !== task.contract.steps.length) return sample;
  // Arrival times, since they include whatever happens between steps.
  return { ...sample, steps: steps.map((step) => step.ms), perStep: (steps.at(-1).at - load.at) / steps.length };
}

/** A call to a running service. @param {Env} env @returns {Contender} */
export function warm(env) {
  return { run: (task) => runIn(env, warmHome(env), task), close: () => stop(env, warmHome(env)) };
}

/** The same, of the errand that --baseline names. @param {Env} env @returns {Contender} */
export function baseline(env) {
  const [other, home] = [{ ...env, bin: env.baseline }, path.join(env.scratch, "baseline")];
  return { run: (task) => runIn(other, home, task), close: () => stop(other, home) };
}

/** A call that must create the state folder, and start the service and the browser. @param {Env} env @returns {Contender} */
export function cold(env) {
  const home = path.join(env.scratch, "cold");
  return {
    async run(task) {
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
      try {
        return await runIn(env, home, task);
      } finally {
        await stop(env, home);
      }
    },
    close: () => stop(env, home),
  };
}
