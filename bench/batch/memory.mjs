// Samples the memory of the processes that this one has started, from /proc.
import fs from "node:fs";
import { sum } from "../stats.mjs";

const GAP_MS = 1000;

/** A process may end at any moment. @param {string} file */
function read(file) {
  try {
    return fs.readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** @param {number} pid @returns {number[]} */
function children(pid) {
  try {
    return fs.readdirSync(`/proc/${pid}/task`).flatMap((thread) => read(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? []).map(Number);
  } catch {
    return [];
  }
}

/** Anonymous memory only: pages of files are shared with whatever else runs. @param {number} pid */
const megabytes = (pid) => (Number(read(`/proc/${pid}/status`).match(/^RssAnon:\s*(\d+)/m)?.[1] ?? 0) * 1024) / 1e6;

/** Follows the command that this process starts next, the service that it starts, and that one's browser. */
export function watchMemory() {
  const peak = { command: 0, service: 0, browser: 0 };
  const timer = setInterval(() => {
    const command = children(process.pid);
    const service = command.flatMap(children);
    /** @param {number} pid @returns {number[]} */
    const below = (pid) => children(pid).flatMap((child) => [child, ...below(child)]);
    for (const [part, pids] of Object.entries({ command, service, browser: service.flatMap(below) })) {
      peak[part] = Math.max(peak[part], sum(pids.map(megabytes)));
    }
  }, GAP_MS).unref();
  return {
    stop() {
      clearInterval(timer);
      return peak;
    },
  };
}
