// What is measured, and who takes part.
import { giteaTasks } from "./gitea/tasks.mjs";
import { fiveSteps, oneStep, stock } from "./pages/tasks.mjs";

/** Each is loaded only if it is used, so a peer that is broken fails only its own rows. */
export const CONTENDERS = {
  "errand-warm": { module: "./peers/errand.mjs", start: "warm", warm: true },
  baseline: { module: "./peers/errand.mjs", start: "baseline", warm: true },
  "playwright-warm": { module: "./peers/playwright.mjs", start: "warm", warm: true },
  "errand-cold": { module: "./peers/errand.mjs", start: "cold" },
  "playwright-cold": { module: "./peers/playwright.mjs", start: "cold" },
  "bare-cdp": { module: "./peers/bare-cdp.mjs", start: "warm", warm: true },
  "errand-mcp": { module: "./peers/errand-mcp.mjs", start: "start", warm: true, agent: true },
  "playwright-mcp": { module: "./peers/playwright-mcp.mjs", start: "start", agent: true },
  "agent-browser": { module: "./peers/agent-browser.mjs", start: "start", agent: true },
};

const WARM = ["errand-warm", "playwright-warm"];
const COLD = ["errand-cold", "playwright-cold"];
const AGENTS = ["errand-mcp", "playwright-mcp", "agent-browser"];

/**
 * `slow` contenders take part only with --all, or when they are named.
 * @type {Record<string, {rounds: number, contenders: string[], slow?: string[], site: string, tasks: (site: any) => import("./types.mjs").Task[]}>}
 */
export const WORKLOADS = {
  "one-step": { rounds: 9, contenders: [...WARM, "bare-cdp"], site: "pages", tasks: (site) => [oneStep(site)] },
  "five-steps": { rounds: 5, contenders: [...WARM, ...COLD, ...AGENTS], site: "pages", tasks: (site) => [fiveSteps(site)] },
  "80-steps": { rounds: 3, contenders: [...WARM, ...COLD], slow: AGENTS, site: "pages", tasks: (site) => [stock(site, "80-steps", 80)] },
  "800-steps": { rounds: 1, contenders: ["errand-warm"], slow: ["playwright-warm"], site: "pages", tasks: (site) => [stock(site, "800-steps", 800)] },
  elements: {
    rounds: 3, contenders: WARM, site: "pages",
    tasks: (site) => [2000, 20000].map((count) => stock(site, `elements-${count}`, 8, count)),
  },
  gitea: { rounds: 2, contenders: [...WARM, ...COLD, ...AGENTS], site: "gitea", tasks: giteaTasks },
};
