// The benchmark's command line. Progress goes to standard error, and the report to standard output.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { report } from "./report.mjs";
import { footprint } from "./service.mjs";
import { Session } from "./session.mjs";
import { describe, prepare } from "./setup.mjs";
import { CONTENDERS, ROUNDS, WORKLOADS } from "./workloads.mjs";

const ALL_WORKLOADS = [...Object.keys(WORKLOADS), "service"];
const USAGE = `usage: bench/run [options] [WORKLOAD…]

Workloads: ${ALL_WORKLOADS.join(", ")};
or one task of a workload, such as gitea-release or elements-20000.

  --bin FILE     the errand to measure; by default it is built
  --baseline FILE  another errand, such as the last release, to run by turns with it
  --peers A,B    only the contenders whose names start or end so (errand, warm):
                 ${Object.keys(CONTENDERS).join(", ")}
  --rounds N     for every contender; by default ${ROUNDS}, but 9 of one-step and 1 of 800-steps
  --all          add the slow pairs: agents on 80 steps, the script on 800
  --json FILE    also write every sample
  --verbose      show errand's steps, with their times

All use the full browser that errand finds, unless ERRAND_BROWSER names another.
The exit status is 1 if a run failed.`;

function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

const matches = (contender, peer) => contender === peer || contender.startsWith(`${peer}-`) || contender.endsWith(`-${peer}`);
const belongs = (name, workload) => name === workload || name.startsWith(`${workload}-`);

function readOptions() {
  const [string, boolean] = [{ type: "string" }, { type: "boolean" }];
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { bin: string, baseline: string, peers: string, rounds: string, json: string, all: boolean, verbose: boolean, help: boolean },
  });
  const peers = values.peers?.split(",");
  for (const peer of peers ?? []) if (!Object.keys(CONTENDERS).some((name) => matches(name, peer))) throw new Error(`no contender is called ${peer}`);
  for (const name of positionals) if (!ALL_WORKLOADS.some((workload) => belongs(name, workload))) throw new Error(`no workload is called ${name}`);
  if (values.rounds && !/^[1-9]\d*$/.test(values.rounds)) throw new Error("--rounds takes a whole number, from 1");
  return { ...values, peers, rounds: Number(values.rounds), chosen: positionals.length ? positionals : ALL_WORKLOADS };
}

/** How many rounds each contender runs of a workload. */
function plan({ contenders, slow = [], rounds = ROUNDS }, options) {
  const names = [...contenders, ...slow.filter((name) => options.all || options.peers?.includes(name))]
    .filter((name) => options.peers?.some((peer) => matches(name, peer)) ?? true);
  if (options.baseline) names.push("baseline");
  return Object.fromEntries(names.map((name) => [name, options.rounds || rounds]));
}

/** Fills `run.results` through the session, and lists in `run.whole` the applications of which every task was run. */
async function measure(session, options, run) {
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    const chosen = options.chosen.filter((each) => belongs(each, name));
    const rounds = plan(workload, options);
    if (!chosen.length || !Object.keys(rounds).length) continue;
    const site = await session.site(workload.serve);
    const all = workload.tasks(site);
    const tasks = all.filter((task) => chosen.includes(name) || chosen.includes(task.name));
    if (!tasks.length) throw new Error(`the tasks of ${name} are ${all.map((task) => task.name).join(", ")}`);
    for (const task of tasks) await session.measure(task, rounds);
    if (!workload.serve) continue;
    await site.close(); // even an idle server takes some of the processor
    if (tasks.length === all.length) run.whole.push(name);
  }
}

let options;
try {
  options = readOptions();
} catch (error) {
  refuse(error.message);
}
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "bench-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
const env = { ...prepare(scratch, options.bin), baseline: options.baseline && path.resolve(options.baseline), verbose: options.verbose };
const session = new Session(env);
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => session.close().then(() => process.exit(130)));
const run = { setting: describe(env), results: session.results, whole: [] };
try {
  await measure(session, options, run);
  if (options.chosen.includes("service")) {
    // Last, so that it shows what all the other work has left behind.
    await session.contender("errand-warm");
    run.service = await footprint(env);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await session.close();
}
console.log(report(run));
if (options.json) fs.writeFileSync(options.json, JSON.stringify(run));
if (Object.values(run.results).flatMap(Object.values).some((cell) => cell.error)) process.exitCode = 1;
