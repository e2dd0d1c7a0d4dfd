// The speed and size that errand aims for, judged on medians from one run.
import { figure, middle, times } from "./stats.mjs";

export const GITEA_TOTAL = "gitea, all";

/**
 * @param {import("./types.mjs").Results} results
 * @param {import("./service.mjs").Footprint} [service]
 * @returns {string[][]} the target, the measurement and the verdict
 */
export function judge(results, service) {
  const of = (task, contender, metric) => middle(results[task]?.[contender], metric);
  const row = (target, value, shown, met) => (Number.isFinite(value) ? [target, shown, met ? "met" : "**missed**"] : [target, "", "not measured"]);
  function faster(what, task, errand, peer, least) {
    const ratio = of(task, peer) / of(task, errand);
    return row(`${what}: at least ${least}× as fast`, ratio, times(ratio), ratio >= least);
  }
  function grows(what, small, large, metric, most) {
    const ratio = of(large, "errand-warm", metric) / of(small, "errand-warm", metric);
    return row(`${what}: at most ${most}× the cost`, ratio, times(ratio), ratio <= most);
  }
  const added = of("one-step", "errand-warm") - of("one-step", "bare-cdp");
  return [
    faster("80 steps, warm, against the warm script (the goal is 3×)", "80-steps", "errand-warm", "playwright-warm", 2),
    faster("80 steps, cold, against the cold script (the goal is 3×)", "80-steps", "errand-cold", "playwright-cold", 2),
    faster("Gitea, cold, against the cold script", GITEA_TOTAL, "errand-cold", "playwright-cold", 1),
    faster("Gitea, warm, against the cold script", GITEA_TOTAL, "errand-warm", "playwright-cold", 1.3),
    faster("Gitea, warm, against Playwright MCP", GITEA_TOTAL, "errand-warm", "playwright-mcp", 2),
    faster("Gitea, warm, against agent-browser", GITEA_TOTAL, "errand-warm", "agent-browser", 2),
    grows("Ten times the elements, first look", "elements-2000", "elements-20000", "firstLook", 10),
    grows("Ten times the elements, a later step", "elements-2000", "elements-20000", "laterStep", 2),
    grows("Ten times the steps, each step", "80-steps", "800-steps", "perStep", 1),
    row("A warm one-step task: under 50 ms more than bare CDP", added, `${figure(added)} ms`, added < 50),
    row("The service: under 40 MB resident", service?.residentMB,
      `${figure(service?.residentMB)} MB (${figure(service?.privateMB)} private, ${figure(service?.peakMB)} at its peak)`, service?.residentMB < 40),
    row("The service: no CPU when idle", service?.idleMs, `${service?.idleMs} ms in ${service?.idleSeconds} s`, service?.idleMs === 0),
  ];
}
