// A stand-in for the desktop app's `agent.browsers`, on Playwright. It has only declared members, and is as
// strict as the app is said to be: evaluate cannot write and keeps nothing, and calls need a tool call under way.
/* global HTMLElement, HTMLInputElement, Node, Element, Document */
import { chromium } from "playwright-core";

/** Runs first in each new world. */
function forbidWriting() {
  const refuse = (name) => () => { throw new Error(`evaluate is read-only: ${name}`); };
  const methods = [
    [EventTarget.prototype, "dispatchEvent"], [HTMLElement.prototype, "click focus blur"], [Node.prototype, "appendChild insertBefore removeChild"],
    [Element.prototype, "setAttribute removeAttribute append remove scrollIntoView scrollTo scrollBy"], [Document.prototype, "execCommand write"],
    [globalThis, "scrollTo scrollBy fetch setTimeout MutationObserver"],
  ];
  for (const [owner, names] of methods) for (const name of names.split(" ")) owner[name] = refuse(name);
  for (const [owner, name] of [[HTMLInputElement, "value"], [HTMLInputElement, "checked"], [Element, "innerHTML"], [Element, "scrollTop"], [Node, "textContent"]]) {
    Object.defineProperty(owner.prototype, name, { set: refuse(name) });
  }
  Object.defineProperty(Document.prototype, "cookie", { get: refuse("cookie") });
  Object.defineProperty(globalThis, "localStorage", { get: refuse("localStorage") });
}

const withTimeout = ({ timeoutMs = 5000, ...rest } = {}) => ({ ...rest, timeout: timeoutMs });

export async function startHost({ executablePath, cdp }) {
  const real = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update", "--disable-gpu"] });
  const context = await real.newContext({ viewport: { width: 1280, height: 720 } });
  const host = { context, inCall: false, late: [], commands: new Set(), close: () => real.close() };

  const guarded = (object) => Object.fromEntries(Object.entries(object).map(([name, member]) => [name, async (...args) => {
    if (host.inCall) return member(...args);
    host.late.push(name);
    throw new Error(`${name} was called outside a tool call`);
  }]));

  function locatorOf(found) {
    const deadline = (error) => Promise.reject(error.name === "TimeoutError" ? new Error(`Playwright selector deadline exceeded\n${found}`) : error);
    const plain = ["click", "dblclick"].map((name) => [name, (options) => found[name](withTimeout(options)).catch(deadline)]);
    const valued = ["fill", "type", "press", "selectOption"].map((name) => [name, (value, options) => found[name](value, withTimeout(options)).catch(deadline)]);
    return { ...findersOf(found), filter: (options) => locatorOf(found.filter(options)), ...guarded(Object.fromEntries([...plain, ...valued])) };
  }
  const findersOf = (root) => ({ locator: (css) => locatorOf(root.locator(css)), frameLocator: (css) => findersOf(root.frameLocator(css)) });

  let lastID = 0;
  const entries = new Map();
  context.on("page", (page) => {
    const entry = { id: String(++lastID), page, wire: context.newCDPSession(page) };
    entry.tab = tabOf(entry);
    entries.set(page, entry);
    page.on("dialog", (dialog) => (entry.dialog = dialog));
    page.on("close", () => entries.delete(page));
  });

  function tabOf(entry) {
    const { id, page, wire } = entry;
    const [events, loaded, { mouse }] = [[], { waitUntil: "domcontentloaded" }, page];
    let worlds = 0;
    const protocol = guarded({
      async send(method, params) {
        host.commands.add(method);
        if (method === "Network.enable" && !(await wire).listenerCount("Network.loadingFailed")) {
          for (const name of ["requestWillBeSent", "responseReceived", "loadingFinished", "loadingFailed"]) {
            (await wire).on(`Network.${name}`, (params) => events.push({ method: `Network.${name}`, params, sequence: events.length + 1 }));
          }
        }
        return (await wire).send(method, params);
      },
      readEvents({ afterSequence = 0, limit = 100 }) {
        const some = events.slice(afterSequence, afterSequence + limit);
        return { events: some, cursor: afterSequence + some.length, hasMore: afterSequence + limit < events.length };
      },
    });
    return {
      id,
      ...guarded({
        goto: async (url) => void (await page.goto(url, loaded)),
        back: async () => void (await page.goBack(loaded)),
        forward: async () => void (await page.goForward(loaded)),
        reload: async () => void (await page.reload(loaded)),
        close: () => page.close(),
        url: () => page.url(),
        screenshot: async () => new Uint8Array(await page.screenshot({ type: "jpeg", quality: 80, caret: "initial" })),
        getJsDialog() {
          const { dialog } = entry;
          const answer = (how) => (text) => ((entry.dialog = undefined), dialog[how](text));
          return dialog && { type: dialog.type(), message: dialog.message(), dismiss: answer("dismiss"), ...(/confirm|prompt/.test(dialog.type()) && { accept: answer("accept") }) };
        },
      }),
      capabilities: guarded({ get: (name) => (cdp && name === "cdp" ? protocol : Promise.reject(new Error(`no capability ${name}`))) }),
      playwright: {
        ...findersOf(page),
        ...guarded({
          async evaluate(source) {
            const send = (await wire).send.bind(await wire);
            const { frameTree } = await send("Page.getFrameTree");
            const { executionContextId: contextId } = await send("Page.createIsolatedWorld", { frameId: frameTree.frame.id, worldName: `read ${++worlds}` });
            const { result, exceptionDetails } = await send("Runtime.evaluate", { contextId, expression: `(${forbidWriting})(); ${source}`, returnByValue: true });
            if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
            return result.value;
          },
          async waitForEvent(event, options) {
            const chooser = await page.waitForEvent(event, withTimeout(options));
            return guarded({ setFiles: (files) => chooser.setFiles(files) });
          },
        }),
      },
      cua: guarded({
        click: ({ x, y, button = 1 }) => mouse.click(x, y, { button: ["left", "middle", "right"][button - 1] }),
        double_click: ({ x, y }) => mouse.dblclick(x, y),
        move: ({ x, y }) => mouse.move(x, y),
        scroll: ({ x, y, scrollX, scrollY }) => mouse.move(x, y).then(() => mouse.wheel(scrollX, scrollY)),
        keypress: ({ keys }) => page.keyboard.press(keys.join("+")),
        async drag({ path: [first, ...rest] }) {
          await mouse.move(first.x, first.y);
          await mouse.down();
          for (const { x, y } of rest) await mouse.move(x, y);
          await mouse.up();
        },
      }),
    };
  }

  const infos = (users) => [...entries.values()].filter((entry) => Boolean(entry.users) === users).map(({ id, page }) => ({ id, url: page.url() }));
  const byID = (id) => [...entries.values()].find((entry) => entry.id === id);
  host.browser = {
    tabs: guarded({
      new: async () => entries.get(await context.newPage()).tab,
      get: (id) => (byID(id) && !byID(id).users ? byID(id).tab : Promise.reject(new Error(`no tab ${id}`))),
      list: () => infos(false),
      selected: () => byID(infos(false).at(-1)?.id)?.tab,
    }),
    user: guarded({ openTabs: () => infos(true), claimTab: ({ id }) => Object.assign(byID(id), { users: false }).tab }),
  };
  /** Opens a tab as the person would. */
  host.openAsUser = async (url) => {
    const page = await context.newPage();
    await page.goto(url);
    return Object.assign(entries.get(page), { users: true });
  };
  return host;
}
