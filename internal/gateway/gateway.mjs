// errand's gateway. Import it in a REPL that has `agent.browsers`, to run contracts in that browser:
//
//   var gateway = await import("/path/to/errand-gateway.mjs");
//   var result = await gateway.run(browser, contract);
//   while (result.more) result = await gateway.resume(browser, result);   // each in a tool call of its own
//
// It starts errand for one stretch of work, and answers its requests through the browser API alone.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** `errand gateway` puts its own path here. */
const PROGRAM = "errand";
const PROTOCOL = 1;

/** @typedef {any} Browser one of `agent.browsers` */
/** @typedef {any} Tab */
/** @typedef {{task_id: string, status: string, more?: boolean}} Result errand's result; `more` means that only the stretch ended */
/**
 * @typedef {object} Options the rest are errand's: `inputs` and `chooser`, or a resume's repair
 * @property {number} [stretchMs] when to pause, after the step under way; it ends at most 5 s and one action later
 * @property {string} [cwd] where relative paths start
 */

/** @param {Browser} browser @param {object | string} contract an object, or YAML @param {Options} [options] */
export function run(browser, contract, options) {
  return stretch(browser, { call: "run", contract: typeof contract === "string" ? contract : JSON.stringify(contract) }, options);
}

/** @param {Browser} browser @param {string} path of a contract @param {Options} [options] */
export function runFile(browser, path, options) {
  return stretch(browser, { call: "run", path }, options);
}

/** @param {Browser} browser @param {Result | string} task @param {Options} [repair] */
export function resume(browser, task, repair) {
  return stretch(browser, { call: "resume", id: typeof task === "string" ? task : task.task_id }, repair);
}

/** @param {Browser} browser @param {Result | string} task */
export function cancel(browser, task) {
  return stretch(browser, { call: "cancel", id: typeof task === "string" ? task : task.task_id });
}

/**
 * Every browser call is made before this returns, as the host refuses those of an earlier tool call.
 * @param {Browser} browser @param {object} order @param {Options} [options] @returns {Promise<Result>}
 */
async function stretch(browser, order, { stretchMs = 20_000, cwd = /** @type {any} */ (globalThis).nodeRepl?.cwd, ...options } = {}) {
  if (!browser?.tabs) throw new TypeError("the first argument is a browser: await agent.browsers.get(…)");
  const answer = serve(browser);
  const child = spawn(PROGRAM, ["gateway", "--serve"], { cwd, stdio: "pipe", windowsHide: true });
  let complaint = "";
  const ended = new Promise((resolve) => child.on("close", resolve));
  child.on("error", (/** @type {Error} */ error) => (complaint = `errand cannot be started (${error.message}); write this module again with \`errand gateway\``));
  child.stderr.on("data", (/** @type {unknown} */ text) => (complaint += text));
  child.stdin.on("error", () => {}); // its end is reported below
  const say = (/** @type {object} */ message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    say({ ...order, options, protocol: PROTOCOL, stretch_ms: stretchMs });
    for await (const line of createInterface({ input: child.stdout })) {
      const { request, result } = JSON.parse(line);
      if (result) return result;
      say(await answer(request));
    }
  } finally {
    child.stdin.end();
    await ended;
  }
  throw new Error(complaint.trim() || "errand ended without a result; `errand status` shows whether a task was started");
}

const NAVIGATIONS = ["goto", "back", "forward", "reload"];
const LOCATOR_INPUTS = ["click", "dblclick", "fill", "type", "press", "selectOption"];
const POINTER_INPUTS = ["click", "double_click", "move", "drag", "keypress"];
const NETWORK_EVENTS = ["requestWillBeSent", "responseReceived", "loadingFinished", "loadingFailed"].map((name) => `Network.${name}`);
const DIALOG_POLL_MS = 100;
/** A wheel's scrolling is animated. */
const WHEEL_MS = 120;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {any} target @param {string[]} allowed @param {{method: string, args: unknown[]}} call */
function invoke(target, allowed, { method, args }) {
  if (!allowed.includes(method)) throw new Error(`the gateway does not call ${method}`);
  return target[method](...args);
}

/** @param {Tab} tab @returns {Promise<{dialog: object, value?: undefined} | undefined>} */
async function dialogOf(tab) {
  const open = await Promise.resolve().then(() => tab.getJsDialog()).catch(() => undefined); // some hosts show none
  return open && { dialog: { type: open.type, message: open.message } };
}

/** A dialog holds up the call that opened it. @template T @param {Tab} tab @param {Promise<T>} work */
async function unlessDialog(tab, work) {
  const done = work.then((value) => ({ value }));
  for (;;) {
    const outcome = (await Promise.race([done, sleep(DIALOG_POLL_MS)])) ?? (await dialogOf(tab));
    if (outcome) return /** @type {{value?: T, dialog?: object}} */ (outcome);
  }
}

/** Of each request only its method, address and status leave the REPL: no header, and no body. @param {Tab} tab @param {number} cursor */
async function requestsSince(tab, cursor) {
  const cdp = await tab.capabilities.get("cdp");
  const events = [];
  for (let more = true; more;) {
    const read = await cdp.readEvents({ methods: NETWORK_EVENTS, afterSequence: cursor, limit: 1000 });
    for (const { method, params: { requestId: id, type, request, response, redirectResponse, errorText } } of read.events) {
      events.push({ id, type, method: request?.method, url: request?.url, status: (response ?? redirectResponse)?.status, ended: method.includes(".loading"), failure: errorText });
    }
    [cursor, more] = [read.cursor, read.hasMore];
  }
  return { events, cursor };
}

/** @param {Tab} tab @returns {Promise<boolean>} whether the host shows its requests */
async function watchRequests(tab) {
  try {
    await (await tab.capabilities.get("cdp")).send("Network.enable", {});
    await requestsSince(tab, 0);
    return true;
  } catch {
    return false;
  }
}

/** @param {Browser} browser @param {string} id */
async function claim(browser, id) {
  const isIt = (/** @type {{id: unknown}} */ each) => String(each.id) === id;
  if ((await browser.tabs.list()).some(isIt)) return browser.tabs.get(id);
  const theirs = (await browser.user.openTabs()).find(isIt);
  if (!theirs) throw new Error(`there is no tab ${id}`);
  return browser.user.claimTab(theirs);
}

/** @param {Tab} tab @param {string[] | null} frames @param {{css: string, text?: string}[]} hops */
function locatorOf(tab, frames, hops) {
  const root = (frames ?? []).reduce((outer, css) => outer.frameLocator(css), tab.playwright);
  return hops.reduce((outer, { css, text }) => (text ? outer.locator(css).filter({ hasText: text }) : outer.locator(css)), root);
}

/**
 * Answers errand's requests.
 * @param {Browser} browser @returns {(request: any) => Promise<{value?: unknown, error?: string}>}
 */
export function serve(browser) {
  /** @type {Map<string, Tab>} */
  const tabs = new Map();
  const tabOf = async (/** @type {string} */ id) => tabs.get(id) ?? tabs.set(id, await browser.tabs.get(id)).get(id);
  const isGone = async (/** @type {string} */ id) => !(await browser.tabs.list()).some((/** @type {Tab} */ each) => String(each.id) === id);
  let pageScript = "";

  /** @type {Record<string, (request: any) => Promise<unknown>>} */
  const operations = {
    async take({ wish }) {
      const given = wish.id ? await claim(browser, wish.id) : wish.selected && (await browser.tabs.selected());
      if (wish.selected && !given) throw new Error("no tab is selected; give the contract a start");
      const tab = given || (await browser.tabs.new());
      return { id: String(tab.id), url: await tab.url(), own: !given, watched: await watchRequests(tab) };
    },
    list: async () => (await browser.tabs.list()).map((/** @type {any} */ { id, url, title }) => ({ id: String(id), url, title })),
    close: async ({ tab }) => (await tabOf(tab)).close(),
    screenshot: async ({ tab }) => Buffer.from(await (await tabOf(tab)).screenshot({})).toString("base64"),
    async navigate({ tab: id, ...call }) {
      const tab = await tabOf(id);
      await unlessDialog(tab, invoke(tab, NAVIGATIONS, call));
    },
    async read({ tab: id, script, request, watched, cursor }) {
      pageScript = script ?? pageScript;
      try {
        const tab = await tabOf(id);
        const before = watched ? await requestsSince(tab, cursor) : undefined;
        const { value, dialog } = (await dialogOf(tab)) ?? (await unlessDialog(tab, tab.playwright.evaluate(`(${pageScript})(${JSON.stringify(request)})`)));
        const after = before && (await requestsSince(tab, before.cursor));
        return { before: before?.events, after: after?.events, cursor: after?.cursor, dialog, page: value && JSON.parse(value) };
      } catch (error) {
        return { gone: await isGone(id), failure: String(/** @type {Error} */ (error)?.message ?? error).slice(0, 300) };
      }
    },
    async wheel({ tab, wheel }) {
      await (await tabOf(tab)).cua.scroll(wheel);
      await sleep(WHEEL_MS);
    },
    async act({ tab: id, frames, inputs, files }) {
      const tab = await tabOf(id);
      const chooser = files && tab.playwright.waitForEvent("filechooser", { timeoutMs: 5000 });
      chooser?.catch(() => {}); // it is awaited below, unless the click fails
      try {
        for (const input of inputs) {
          const sent = input.hops ? invoke(locatorOf(tab, frames, input.hops), LOCATOR_INPUTS, input) : invoke(tab.cua, POINTER_INPUTS, input);
          if ((await unlessDialog(tab, sent)).dialog) return;
        }
      } catch (error) {
        // Input that opened a dialog, or closed its tab, has arrived.
        if (!(await dialogOf(tab)) && !(await isGone(id))) throw error;
      }
      if (chooser) await (await chooser).setFiles(files, {});
    },
    async answer({ tab, accept, text }) {
      const dialog = await (await tabOf(tab)).getJsDialog();
      if (accept && dialog && !dialog.accept) throw new Error(`the host cannot accept a ${dialog.type} dialog`);
      await (accept ? dialog?.accept(text ?? undefined) : dialog?.dismiss());
    },
  };
  return async (request) => {
    try {
      return { value: await operations[request.op](request) };
    } catch (error) {
      return { error: String(/** @type {Error} */ (error)?.message ?? error).split("\n", 2).join(": ").slice(0, 300) };
    }
  };
}
