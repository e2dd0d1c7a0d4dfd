// Rows a second, of errand batch and of a plain Playwright loop; and errand's memory by the number of rows.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { watchMemory } from "./batch/memory.mjs";
import { CONTRACT, serve, SHORT_CONTRACT, table } from "./batch/site.mjs";
import { timed } from "./process.mjs";
import { targetsTable } from "./report.mjs";
import { peakMB } from "./service.mjs";
import { describe, prepare } from "./setup.mjs";
import { figure, median, times } from "./stats.mjs";
import { judgeBatch } from "./targets.mjs";
import { ROUNDS } from "./workloads.mjs";

const USAGE = `bench/run batch [--rows 100] [--parallel 1,2,4] [--rounds ${ROUNDS}] [--bin ERRAND]
bench/run batch --memory 1000,10000 [--parallel 4] [--bin ERRAND]      (Linux only)`;
const LOOP = fileURLToPath(new URL("batch/loop.mjs", import.meta.url));

const { values: flags } = parseArgs({
  options: {
    rows: { type: "string", default: "100" }, rounds: { type: "string", default: `${ROUNDS}` },
    parallel: { type: "string" }, memory: { type: "string" }, bin: { type: "string" }, help: { type: "boolean" },
  },
});
/** @param {string} list */
const numbers = (list) => list.split(",").map(Number);
if (flags.help || ![flags.rows, flags.rounds, flags.parallel ?? "1", flags.memory ?? "1"].flatMap(numbers).every((n) => Number.isInteger(n) && n > 0)) {
  console.log(USAGE);
  process.exit(flags.help ? 0 : 2);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "errand-bench-"));
const env = prepare(scratch, flags.bin);
const site = await serve();
/** The service's peak of memory in each of errand's runs. @type {number[]} */
const peaks = [];

/**
 * Runs one contender from a cold start, checks that each row arrived once, and returns its rows a second.
 * @param {"errand" | "playwright"} who @param {number} rows @param {number} parallel
 * @param {object} [contract]
 */
async function run(who, rows, parallel, contract = { ...CONTRACT, start: `${site.url}/new` }) {
  const home = fs.mkdtempSync(path.join(scratch, "home-"));
  const options = { cwd: env.work, timeout: 0, env: { ...process.env, ERRAND_HOME: home, ERRAND_BROWSER: env.browser } };
  fs.writeFileSync(path.join(env.work, "task.json"), JSON.stringify(contract));
  fs.writeFileSync(path.join(env.work, "rows.csv"), table(rows));
  fs.rmSync(path.join(env.work, "results.csv"), { force: true });
  try {
    const { ms } = who === "errand"
      ? await timed(env.bin, ["batch", "task.json", "--rows", "rows.csv", "--parallel", `${parallel}`, "--out", "results.csv"], options)
      : await timed(process.execPath, [LOOP, env.browser, `${site.url}/new`, "rows.csv", `${parallel}`], options);
    site.check(rows);
    if (who === "errand") peaks.push(await peakMB(env, home));
    return rows / (ms / 1000);
  } finally {
    execFileSync(env.bin, ["stop"], options);
    fs.rmSync(home, { recursive: true });
  }
}

async function speed() {
  console.log(`${flags.rows} rows, median of ${flags.rounds} rounds by turns (least to most)\n`);
  console.log("| Parallel | errand, rows/s | Playwright, rows/s | Ratio |\n| --- | --- | --- | --- |");
  /** @type {Record<number, number>} */
  const ratios = {};
  for (const parallel of numbers(flags.parallel ?? "1,2,4")) {
    /** @type {Record<"errand" | "playwright", number[]>} */
    const rates = { errand: [], playwright: [] };
    /** @type {("errand" | "playwright")[]} */
    const order = ["errand", "playwright"];
    for (let round = 0; round < Number(flags.rounds); round++, order.reverse()) {
      for (const who of order) rates[who].push(await run(who, Number(flags.rows), parallel));
    }
    /** @param {number[]} all */
    const cell = (all) => `${figure(median(all), 1)} (${figure(Math.min(...all), 1)} to ${figure(Math.max(...all), 1)})`;
    ratios[parallel] = median(rates.errand) / median(rates.playwright);
    console.log(`| ${parallel} | ${cell(rates.errand)} | ${cell(rates.playwright)} | ${times(ratios[parallel])} |`);
  }
  console.log(`\n${targetsTable(judgeBatch(ratios[4], Math.max(...peaks)))}`);
}

async function memory() {
  console.log("Peak private memory, in MB\n\n| Rows | Command | Service | Browser |\n| --- | --- | --- | --- |");
  for (const rows of numbers(flags.memory)) {
    const watcher = watchMemory();
    await run("errand", rows, numbers(flags.parallel ?? "4")[0], { ...SHORT_CONTRACT, start: `${site.url}/short` });
    const { command, service, browser } = watcher.stop();
    console.log(`| ${[rows, command, service, browser].map((value) => figure(value)).join(" | ")} |`);
  }
}

try {
  console.log(`${describe(env).join("\n")}\n`);
  await (flags.memory ? memory() : speed());
} finally {
  site.close();
  fs.rmSync(scratch, { recursive: true });
}
