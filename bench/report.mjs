// The results as Markdown.
import { figure, middle, sum, times, values } from "./stats.mjs";
import { judge, total } from "./targets.mjs";
import { APPLICATIONS } from "./workloads.mjs";

/** @import {Cell, Results} from "./types.mjs" */

function table(title, head, rows) {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return rows.length ? `### ${title}\n\n${lines.join("\n")}\n` : "";
}

/** @param {string[][]} verdicts */
export const targetsTable = (verdicts) => table("Targets", ["Target", "Measured", "Verdict"], verdicts);

/** @param {Cell} cell */
function spread(cell, metric) {
  const all = values(cell, metric);
  return all.length > 1 ? `${figure(Math.min(...all))}–${figure(Math.max(...all))}` : "";
}

/** Adds tasks up, round by round, for each contender that took part in all. @param {Record<string, Cell>[]} tasks */
function addUp(tasks) {
  const contenders = Object.keys(tasks[0]).filter((contender) => tasks.every((task) => task[contender]));
  return Object.fromEntries(contenders.map((contender) => {
    const cells = tasks.map((task) => task[contender]);
    const failed = cells.filter((cell) => cell.error).length;
    if (failed) return [contender, { samples: [], error: `${failed} of ${cells.length} tasks` }];
    const added = (round) => Object.fromEntries(["ms", "tokens", "turns"].map((key) => [key, sum(cells.map((cell) => cell.samples[round][key]))]));
    return [contender, { samples: cells[0].samples.map((_, round) => added(round)) }];
  }));
}

/** @param {Results} results @param {string[]} whole the applications of which every task was run @returns {Results} */
function withTotals(results, whole) {
  const tasksOf = (application) => Object.keys(results).filter((name) => name.startsWith(`${application}-`)).map((name) => results[name]);
  const totals = whole.map((application) => [total(application), addUp(tasksOf(application))]);
  if (whole.length === APPLICATIONS.length) totals.push([total(), addUp(whole.flatMap(tasksOf))]);
  return { ...results, ...Object.fromEntries(totals) };
}

/** @param {Results} results */
const eachCell = (results) => Object.entries(results).flatMap(([task, cells]) => Object.entries(cells).map(([name, cell]) => ({ task, name, cell, cells })));

function timeRow({ task, name, cell, cells }) {
  if (cell.error) return [task, name, `failed: ${cell.error.replace(/[\s|]+/g, " ").slice(0, 160)}`, "", "", ""];
  const errand = cells[name.endsWith("-cold") ? "errand-cold" : "errand-warm"];
  return [task, name, figure(middle(cell)), spread(cell), cell.samples.length, cell === errand ? "" : times(middle(cell) / middle(errand))];
}

function stepRow({ task, name, cell }) {
  const shown = (metric) => figure(middle(cell, metric)) + (spread(cell, metric) && ` (${spread(cell, metric)})`);
  return [task, name, shown("firstLook"), shown("laterStep"), shown("perStep")];
}

function tokenRow({ task, name, cell, cells }) {
  const tokens = middle(cell, "tokens");
  return [task, name, figure(middle(cell, "turns")), figure(tokens, 0), name === "errand-mcp" ? "" : times(tokens / middle(cells["errand-mcp"], "tokens"))];
}

/** @param {{setting: string[], results: Results, whole: string[], service?: import("./service.mjs").Footprint}} run */
export function report({ setting, results, whole, service }) {
  const all = withTotals(results, whole);
  const cells = eachCell(all);
  return [
    setting.map((line) => `- ${line}\n`).join(""),
    table("Time", ["Task", "Contender", "Median, ms", "Range", "Rounds", "Over errand's (cold or warm alike)"], cells.map(timeRow)),
    table("Steps", ["Task", "Contender", "First look, ms", "A later step, ms", "Mean step, ms"],
      cells.filter(({ task, name }) => /^(80|elements)/.test(task) && name.endsWith("-warm")).map(stepRow)),
    table("Tokens (o200k, cumulative)", ["Task", "Contender", "Turns", "Tokens", "Over errand's"],
      cells.filter(({ cell }) => values(cell, "tokens").length).map(tokenRow)),
    targetsTable(judge(all, service)),
  ].filter(Boolean).join("\n");
}
