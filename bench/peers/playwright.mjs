// A plain playwright-core script. It has its own process, so that it shares no thread with the pages' server.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { timed } from "../process.mjs";

/** @import {Contender, Env} from "../types.mjs" */

const PROGRAM = fileURLToPath(new URL("playwright-process.mjs", import.meta.url));

/** A new context on a launched browser. @param {Env} env @returns {Promise<Contender>} */
export async function warm(env) {
  const child = fork(PROGRAM, [env.browser], { cwd: env.work });
  const exited = once(child, "exit");
  const reply = async () => (await Promise.race([once(child, "message"), exited.then(() => [{ error: "the script's process ended" }])]))[0];
  await reply();
  return {
    async run(task) {
      if (child.connected) child.send(task.script);
      const sample = await reply();
      if (sample.error) throw new Error(sample.error);
      return sample;
    },
    async close() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

/** The whole process. @param {Env} env @returns {Contender} */
export function cold(env) {
  return {
    async run(task) {
      const { ms, stdout } = await timed(process.execPath, [PROGRAM, env.browser, JSON.stringify(task.script)], { cwd: env.work });
      return { ...JSON.parse(stdout), ms };
    },
    async close() {},
  };
}
