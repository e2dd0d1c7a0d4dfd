// What is measured, and who takes part.
import { serveGitea } from "./gitea/site.mjs";
import { giteaTasks } from "./gitea/tasks.mjs";
import { keycloakTasks, serveKeycloak } from "./keycloak/site.mjs";
import { fiveSteps, oneStep, stock, stops } from "./pages/tasks.mjs";
import { serveWordPress, wordPressTasks } from "./wordpress/site.mjs";

/** @import {Env, Task} from "./types.mjs" */

/** Each is loaded only if it is used, so a peer that is broken fails only its own rows. */
export const CONTENDERS = {
  "errand-warm": { module: "./peers/errand.mjs", start: "warm", warm: true },
  baseline: { module: "./peers/errand.mjs", start: "baseline", warm: true },
  "playwright-warm": { module: "./peers/playwright.mjs", start: "warm", warm: true },
  "errand-cold": { module: "./peers/errand.mjs", start: "cold" },
  "playwright-cold": { module: "./peers/playwright.mjs", start: "cold" },
  "bare-cdp": { module: "./peers/bare-cdp.mjs", start: "warm", warm: true },
  "errand-mcp": { module: "./peers/errand-mcp.mjs", start: "start", warm: true },
  "playwright-mcp": { module: "./peers/playwright-mcp.mjs", start: "start" },
  "agent-browser": { module: "./peers/agent-browser.mjs", start: "start" },
};

const WARM = ["errand-warm", "playwright-warm"];
const COLD = ["errand-cold", "playwright-cold"];
const AGENTS = ["errand-mcp", "playwright-mcp", "agent-browser"];

export const ROUNDS = 5;

/**
 * `slow` contenders take part only with --all, or when they are named. A real application has `serve`; the others use the small pages.
 * @typedef {object} Workload
 * @property {string[]} contenders
 * @property {string[]} [slow]
 * @property {number} [rounds] if not ROUNDS
 * @property {(env: Env) => Promise<{close: () => Promise<void>}>} [serve]
 * @property {(site: any) => Task[]} tasks
 */

/** @type {Record<string, Workload>} */
export const WORKLOADS = {
  "one-step": { rounds: 9, contenders: [...WARM, "bare-cdp"], tasks: (site) => [oneStep(site)] },
  "five-steps": { contenders: [...WARM, ...COLD, ...AGENTS], tasks: (site) => [fiveSteps(site)] },
  "80-steps": { contenders: [...WARM, ...COLD], slow: AGENTS, tasks: (site) => [stock(site, "80-steps", 80)] },
  "800-steps": { rounds: 1, contenders: ["errand-warm"], slow: ["playwright-warm"], tasks: (site) => [stock(site, "800-steps", 800)] },
  elements: { contenders: WARM, tasks: (site) => [2000, 20000].map((count) => stock(site, `elements-${count}`, 8, count)) },
  stops: { contenders: ["errand-warm"], tasks: stops },
  gitea: { contenders: [...WARM, ...COLD, ...AGENTS], serve: serveGitea, tasks: giteaTasks },
  wordpress: { contenders: [...WARM, ...COLD], serve: serveWordPress, tasks: wordPressTasks },
  keycloak: { contenders: [...WARM, ...COLD], serve: serveKeycloak, tasks: keycloakTasks },
};

export const APPLICATIONS = Object.keys(WORKLOADS).filter((name) => WORKLOADS[name].serve);
