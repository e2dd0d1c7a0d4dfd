// The browser's own work for the one-step task: a context, a load and a click, with no library and no checks.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import path from "node:path";
import { RUN_LIMIT_MS } from "../process.mjs";
import { FLAGS, IS_ROOT, VIEWPORT } from "./browser.mjs";

const BUTTON_CENTRE = `(({x, y, width, height}) => ({x: x + width / 2, y: y + height / 2}))(document.querySelector("button").getBoundingClientRect())`;
const SAVED = `new Promise((resolve) => {
  const status = document.querySelector("[role=status]");
  if (status.textContent) resolve();
  new MutationObserver(() => resolve()).observe(status, {childList: true});
})`;

/** @param {import("node:child_process").ChildProcess} browser */
function connect({ stdio: [, , , commands, replies] }) {
  const messages = new EventEmitter();
  let partial = "";
  let lastId = 0;
  replies.setEncoding("utf8").on("data", (data) => {
    const whole = (partial + data).split("\0");
    partial = whole.pop();
    for (const message of whole.map((text) => JSON.parse(text))) messages.emit(String(message.id ?? message.method), message);
  });
  commands.on("error", () => {}); // a lost browser shows as a call that times out
  const next = async (name) => (await once(messages, name, { signal: AbortSignal.timeout(RUN_LIMIT_MS) }))[0];
  async function call(method, params, sessionId) {
    commands.write(JSON.stringify({ id: ++lastId, method, params, sessionId }) + "\0");
    const { result, error } = await next(String(lastId));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  return { call, next };
}

/** @param {import("../types.mjs").Env} env @returns {import("../types.mjs").Contender} */
export function warm(env) {
  const flags = [...FLAGS, "--headless", "--no-first-run", "--remote-debugging-pipe", `--user-data-dir=${path.join(env.scratch, "bare")}`];
  if (IS_ROOT) flags.push("--no-sandbox");
  const browser = spawn(env.browser, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const exited = once(browser, "exit");
  const { call, next } = connect(browser);
  return {
    async run(task) {
      const began = performance.now();
      const { browserContextId } = await call("Target.createBrowserContext");
      const { targetId } = await call("Target.createTarget", { url: "about:blank", browserContextId, ...VIEWPORT });
      const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
      const page = (method, params) => call(method, params, sessionId);
      const evaluate = async (expression) => (await page("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;
      await page("Page.enable");
      await Promise.all([next("Page.loadEventFired"), page("Page.navigate", { url: task.contract.start })]);
      const click = { ...(await evaluate(BUTTON_CENTRE)), button: "left", clickCount: 1 };
      await Promise.all(["mousePressed", "mouseReleased"].map((type) => page("Input.dispatchMouseEvent", { type, ...click })));
      await evaluate(SAVED);
      const ms = performance.now() - began;
      await call("Target.disposeBrowserContext", { browserContextId });
      return { ms };
    },
    async close() {
      browser.stdio[3].end(); // it exits when its pipe closes
      await exited;
    },
  };
}
