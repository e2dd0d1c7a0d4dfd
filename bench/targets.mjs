// The speed and size that errand aims for, judged on medians from one run.
import { figure, middle, times } from "./stats.mjs";
import { APPLICATIONS } from "./workloads.mjs";

const SERVICE_MB = 50;

/** The name under which an application's tasks are added up, or those of all. */
export const total = (application = "applications") => `${application}, all`;

const row = (target, value, shown, met) => (Number.isFinite(value) ? [target, shown, met ? "met" : "**missed**"] : [target, "", "not measured"]);

function fastEnough(what, ratio, least, goal) {
  const target = `${what}: at least ${least}× as fast${goal ? ` (the goal is ${goal}×)` : ""}`;
  return row(target, ratio, `${times(ratio)}${ratio >= goal ? ", which reaches the goal" : ""}`, ratio >= least);
}

const smallEnough = (peakMB, more = "") =>
  row(`The service: under ${SERVICE_MB} MB resident`, peakMB, `${figure(peakMB)} MB at its peak${more}`, peakMB < SERVICE_MB);

/** @param {number} ratio errand's rows a second over the loop's, at --parallel 4 @param {number} peakMB */
export const judgeBatch = (ratio, peakMB) => [fastEnough("A batch at --parallel 4, against the Playwright loop", ratio, 1.5), smallEnough(peakMB)];

/**
 * @param {import("./types.mjs").Results} results
 * @param {import("./service.mjs").Footprint} [service]
 * @returns {string[][]} the target, the measurement and the verdict
 */
export function judge(results, service) {
  const of = (task, contender, metric) => middle(results[task]?.[contender], metric);
  const faster = (what, task, errand, peer, least, goal) => fastEnough(what, of(task, peer) / of(task, errand), least, goal);
  function grows(what, small, large, metric, most) {
    const ratio = of(large, "errand-warm", metric) / of(small, "errand-warm", metric);
    return row(`${what}: at most ${most}× the cost`, ratio, times(ratio), ratio <= most);
  }
  const added = of("one-step", "errand-warm") - of("one-step", "bare-cdp");
  return [
    faster("80 steps, warm, against the warm script", "80-steps", "errand-warm", "playwright-warm", 2.5, 4),
    faster("80 steps, cold, against the cold script", "80-steps", "errand-cold", "playwright-cold", 2.5, 4),
    faster("80 steps, warm, against the baseline", "80-steps", "errand-warm", "baseline", 1),
    ...[...APPLICATIONS.map((name) => total(name)), total()].map((task) =>
      faster(`${task}, warm, against the warm script`, task, "errand-warm", "playwright-warm", 1, 1.3)),
    ...Object.entries({ missing: "a missing target", covered: "a covered target", expect: "an expect that never holds" }).map(([name, cause]) =>
      faster(`A stop for ${cause}, against the baseline`, `stops-${name}`, "errand-warm", "baseline", 3)),
    ...["playwright-mcp", "agent-browser"].map((agent) => faster(`${total("gitea")}, warm, against ${agent}`, total("gitea"), "errand-warm", agent, 2)),
    grows("Ten times the elements, first look", "elements-2000", "elements-20000", "firstLook", 10),
    grows("Ten times the elements, a later step", "elements-2000", "elements-20000", "laterStep", 2),
    grows("Ten times the steps, each step", "80-steps", "800-steps", "perStep", 1),
    row("A warm one-step task: under 50 ms more than bare CDP", added, `${figure(added)} ms`, added < 50),
    smallEnough(service?.peakMB, `; ${figure(service?.residentMB)} at the end, ${figure(service?.privateMB)} of them private`),
    row("The service: no CPU when idle", service?.idleMs, `${service?.idleMs} ms in ${service?.idleSeconds} s`, service?.idleMs === 0),
  ];
}
