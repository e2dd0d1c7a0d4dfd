// agent-browser's native command, driven by a scripted ideal agent.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { timed } from "../process.mjs";
import { FLAGS, IS_ROOT, VIEWPORT } from "./browser.mjs";
import { Conversation } from "./conversation.mjs";

/** @import {Contender, Env} from "../types.mjs" */

// Not the package's Node wrapper, which would add Node's start to every command.
const BIN = fileURLToPath(new URL(`../node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`, import.meta.url));

const paste = (text) => `{const clipboardData = new DataTransfer(); clipboardData.setData("text/plain", ${JSON.stringify(text)});
document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))}`;

// Its actions neither wait nor scroll, so the agent does.
const click = (css) => [["scrollintoview", css], ["click", css]];
const COMMANDS = {
  open: ({ value }) => [["open", value]],
  fill: ({ css, value }) => [["fill", css, value]],
  select: ({ css, value }) => [["select", css, value]],
  check: ({ css }) => [["check", css]],
  uncheck: ({ css }) => [["uncheck", css]],
  click: ({ css, loads }) => [
    ...click(css),
    ...(loads ? [["wait", "--fn", `document.readyState == "complete" && !!document.querySelector(${JSON.stringify(loads)})`]] : []),
  ],
  paste: ({ css, value }) => [["click", css], ["press", "Control+a"], ["eval", paste(value)]],
  upload: ({ css, value }, env) => [["upload", css, path.join(env.work, value)]],
  waitFor: ({ css }) => [["wait", css]],
  waitText: ({ value }) => [["wait", "--text", value]],
};

/** @param {Env} env @returns {Promise<Contender>} */
export async function start(env) {
  const home = path.join(env.scratch, "ab");
  fs.mkdirSync(home);
  fs.chmodSync(BIN, 0o755); // its install script would have
  const options = {
    cwd: env.work,
    env: {
      PATH: process.env.PATH, HOME: home, AGENT_BROWSER_SOCKET_DIR: home, AGENT_BROWSER_EXECUTABLE_PATH: env.browser,
      AGENT_BROWSER_ARGS: [...FLAGS, ...(IS_ROOT ? ["--no-sandbox"] : [])].join(),
      AGENT_BROWSER_DEFAULT_TIMEOUT: "10000", AGENT_BROWSER_IDLE_TIMEOUT_MS: "60000",
    },
  };
  async function command(...args) {
    const { ms, stdout } = await timed(BIN, args, options).catch((error) => Promise.reject(new Error(`${args.join(" ")}: ${error.message}`)));
    return { ms, text: stdout };
  }
  const guide = (await command("skills", "get", "core")).text; // what its help tells an agent to read first
  let running = false;
  return {
    async run(task) {
      const conversation = new Conversation(guide);
      let seen;
      running = true;
      try {
        await command("set", "viewport", String(VIEWPORT.width), String(VIEWPORT.height)); // starts the browser, off the clock
        for (const actions of task.turns) {
          // Controls are enough to act on, but the outcome is in the text.
          const look = actions === task.turns.at(-1) ? ["snapshot"] : ["snapshot", "-i"];
          await conversation.turn(async (call) => {
            for (const args of [...actions.flatMap((action) => COMMANDS[action.do](action, env)), look])
              seen = await call(`agent-browser ${args.join(" ")}`, () => command(...args));
          });
        }
      } finally {
        await command("close");
        running = false;
      }
      if (!seen.includes(task.shows)) throw new Error(`the last snapshot lacks "${task.shows}"`);
      return conversation.end();
    },
    async close() {
      if (running) await command("close");
    },
  };
}
