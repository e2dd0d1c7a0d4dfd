// Runs and times child processes.
import { spawn } from "node:child_process";

export const RUN_LIMIT_MS = 120_000;

/**
 * Runs a program to its exit, and throws unless its status is `status`.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions & {status?: number}} [options]
 * @returns {Promise<{ms: number, stdout: string, stderr: {at: number, text: string}[]}>} with the time at which each line of stderr came
 */
export function timed(program, args, { status = 0, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const began = performance.now();
    const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], timeout: RUN_LIMIT_MS, ...options });
    const run = { ms: 0, stdout: "", stderr: [] };
    let partial = "";
    child.stdout.setEncoding("utf8").on("data", (data) => (run.stdout += data));
    child.stderr.setEncoding("utf8").on("data", (data) => {
      const lines = (partial + data).split("\n");
      partial = lines.pop();
      const at = performance.now();
      for (const text of lines) run.stderr.push({ at, text });
    });
    child.on("error", reject);
    child.on("exit", () => {
      run.ms = performance.now() - began;
      // A daemon that it started may hold the pipes open.
      setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), 500).unref();
    });
    child.on("close", (code, signal) => {
      if (code === status) return resolve(run);
      const said = run.stdout + run.stderr.slice(-20).map((line) => line.text).join("\n");
      reject(new Error(`exit ${code ?? signal}: ${said}`));
    });
  });
}
