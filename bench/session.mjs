// Starts sites and contenders when they are first needed, runs rounds, and stops everything.
import { setTimeout as sleep } from "node:timers/promises";
import { servePages } from "./pages/server.mjs";
import { oneStep } from "./pages/tasks.mjs";
import { CONTENDERS } from "./workloads.mjs";

/** @import {Env, Results, Task} from "./types.mjs" */

// What one run leaves to tidy must not be charged to the next.
const REST_MS = 300;

export class Session {
  /** @type {Results} */
  results = {};
  #env;
  #started = new Map();
  #open = [];
  #closing;

  /** @param {Env} env */
  constructor(env) {
    this.#env = env;
  }

  #once(name, start) {
    if (this.#closing) throw new Error("interrupted");
    if (!this.#started.has(name)) this.#started.set(name, start());
    return this.#started.get(name);
  }

  #keep(resource) {
    this.#open.push(resource);
    return resource;
  }

  /** A site, started when it is first asked for. @param {(env: Env) => Promise<any>} [serve] */
  site(serve = servePages) {
    return this.#once(serve, async () => this.#keep(await serve(this.#env)));
  }

  /** @param {string} name */
  contender(name) {
    return this.#once(name, async () => {
      const { module, start, warm } = CONTENDERS[name];
      const contender = this.#keep(await (await import(module))[start](this.#env));
      if (warm) await this.#attempt(contender, oneStep(await this.site()));
      return contender;
    });
  }

  async #attempt(contender, task) {
    await task.reset();
    const { outputs, ...sample } = await contender.run(task);
    await task.check(outputs);
    await sleep(REST_MS);
    return { ...sample, ...task.timing };
  }

  /**
   * Runs the contenders by turns. One that fails is reported, and not tried again on that task.
   * @param {Task} task @param {Record<string, number>} rounds by contender
   */
  async measure(task, rounds) {
    const names = Object.keys(rounds);
    const cells = (this.results[task.name] = Object.fromEntries(names.map((name) => [name, { samples: [] }])));
    // A failure here comes again in the first round, where it is recorded.
    if (task.primed) await this.contender(names[0]).then((first) => this.#attempt(first, task)).catch(() => {});
    for (let round = 0; round < Math.max(...Object.values(rounds)); round++) {
      for (const name of round % 2 ? names.toReversed() : names) {
        const cell = cells[name];
        if (cell.error || round >= rounds[name]) continue;
        try {
          cell.samples.push(await this.#attempt(await this.contender(name), task));
          console.error(`${task.name} ${name}: ${Math.round(cell.samples.at(-1).ms)} ms`);
        } catch (error) {
          cell.error = error.message;
          console.error(`${task.name} ${name} FAILED: ${error.message}`);
        }
      }
    }
  }

  async #closeAll() {
    await Promise.allSettled(this.#started.values());
    for (const resource of this.#open.toReversed()) await resource.close().catch((error) => console.error(`while stopping: ${error.message}`));
  }

  close() {
    return (this.#closing ??= this.#closeAll());
  }
}
