// Playwright MCP with its default waits, driven by a scripted ideal agent.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { FLAGS, IS_ROOT, VIEWPORT } from "./browser.mjs";
import { Conversation } from "./conversation.mjs";
import { connect } from "./mcp.mjs";

/** @import {Action, Contender, Env} from "../types.mjs" */

const CLI = fileURLToPath(new URL("../node_modules/@playwright/mcp/cli.js", import.meta.url));

const click = (target) => ["browser_click", { target }];
const press = (key) => ["browser_press_key", { key }];
const field = (target, type, value) => [["browser_fill_form", { fields: [{ target, name: target, type, value }] }]];

// Its actions wait by themselves for what they set going, so the agent adds no waits.
const CALLS = {
  open: ({ value }) => [["browser_navigate", { url: value }]],
  fill: ({ css, value }) => field(css, "textbox", value),
  select: ({ css, value }) => field(css, "combobox", value),
  check: ({ css }) => field(css, "checkbox", "true"),
  uncheck: ({ css }) => field(css, "checkbox", "false"),
  click: ({ css }) => [click(css)],
  paste: ({ css, value }) => [
    click(css), press("ControlOrMeta+a"),
    ["browser_evaluate", { function: `() => navigator.clipboard.writeText(${JSON.stringify(value)})` }], press("ControlOrMeta+v"),
  ],
  upload: ({ via, value }, env) => [click(via), ["browser_file_upload", { paths: [path.join(env.work, value)] }]],
  waitFor: () => [],
  waitText: () => [],
};

/** A turn's calls, with neighbouring fields joined into one. @param {Action[]} actions @param {Env} env */
function callsFor(actions, env) {
  const calls = [];
  for (const [name, args] of actions.flatMap((action) => CALLS[action.do](action, env))) {
    const earlier = calls.at(-1)?.[1].fields;
    if (earlier && args.fields) earlier.push(...args.fields);
    else calls.push([name, args]);
  }
  return calls;
}

/** @param {Env} env @returns {Promise<Contender>} */
export async function start(env) {
  const config = path.join(env.scratch, "playwright-mcp.json");
  fs.writeFileSync(config, JSON.stringify({
    browser: {
      browserName: "chromium",
      isolated: true,
      launchOptions: { executablePath: env.browser, headless: true, chromiumSandbox: !IS_ROOT, args: FLAGS },
      contextOptions: { viewport: VIEWPORT, permissions: ["clipboard-read", "clipboard-write"] },
    },
  }));
  const server = await connect({ command: process.execPath, args: [CLI, "--config", config], cwd: env.work });
  return {
    async run(task) {
      const conversation = new Conversation(server.instructions);
      let seen;
      try {
        await server.call("browser_navigate", { url: "about:blank" }); // starts the browser, off the clock
        for (const actions of task.turns) {
          await conversation.turn(async (call) => {
            for (const [name, args] of [...callsFor(actions, env), ["browser_snapshot", {}]])
              seen = await call(`${name} ${JSON.stringify(args)}`, () => server.call(name, args));
          });
        }
      } finally {
        await server.call("browser_close", {});
      }
      if (!seen.includes(task.shows)) throw new Error(`the last snapshot lacks "${task.shows}"`);
      return conversation.end();
    },
    close: server.close,
  };
}
