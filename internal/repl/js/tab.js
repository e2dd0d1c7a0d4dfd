// A tab, with its dialogs, logs, clipboard and content.

/** @param {Page} page */
function devOf(page) {
  return {
    /** @param {{levels?: string[], filter?: string, limit?: number}} [wish] */
    async logs({ levels, filter = "", limit = Infinity } = {}) {
      /** @type {{level: string, message: string}[]} */
      const lines = await page.ask("logs");
      const wanted = levels?.map((level) => (level === "warning" ? "warn" : level));
      const kept = lines.filter((line) => (!wanted?.length || wanted.includes(line.level)) && line.message.includes(filter));
      return kept.slice(Math.max(kept.length - limit, 0));
    },
  };
}

/** @typedef {{entries: {mimeType: string, text?: string, base64?: string}[]}} Clipping */

/** @param {Place} place */
function clipboardOf(place) {
  /** @type {() => Promise<Clipping[]>} */
  const read = () => ask(place, "clipboard", {});
  const write = async (/** @type {Clipping[]} */ items) => {
    if (!Array.isArray(items) || !items.length || !items.every((item) => Array.isArray(item?.entries))) throw new TypeError("write takes [{entries: [{mimeType, text or base64}]}]");
    await ask(place, "clipboard", { items });
  };
  return {
    read, write,
    readText: async () => (await read()).flatMap((item) => item.entries).find((entry) => entry.mimeType === "text/plain")?.text ?? "",
    writeText: async (/** @type {string} */ text) => write([{ entries: [{ mimeType: "text/plain", text: needText("the text", text) }] }]),
  };
}

class Tab {
  #page;
  #parts;

  /** @param {Place} place @param {string} id */
  constructor(place, id) {
    const page = new Page(place, id);
    this.id = id;
    this.#page = page;
    this.#parts = {
      playwright: new PlaywrightAPI(page), cua: cuaOf(page), dom_cua: domCuaOf(page), dev: devOf(page), clipboard: clipboardOf(place), capabilities: tabCapabilities(page),
      content: {
        export: () => page.ask("export", {}, NAVIGATION_MS),
        async exportGsuite() { throw new Error("exportGsuite is not offered by errand, which has no Google export; use the document's own File > Download with waitForEvent(\"download\")"); },
      },
    };
  }

  get playwright() { return this.#parts.playwright; }
  get cua() { return this.#parts.cua; }
  get dom_cua() { return this.#parts.dom_cua; }
  get dev() { return this.#parts.dev; }
  get clipboard() { return this.#parts.clipboard; }
  get content() { return this.#parts.content; }
  get capabilities() { return this.#parts.capabilities; }

  /** @param {string | URL} url */
  async goto(url) { await this.#page.navigate("goto", url instanceof URL ? url.href : needText("the URL", url)); }
  async back() { await this.#page.navigate("back"); }
  async forward() { await this.#page.navigate("forward"); }
  async reload() { await this.#page.navigate("reload"); }
  async close() { await this.#page.ask("close"); }
  async title() { return (await this.#now())?.title; }
  async url() { return (await this.#now())?.url; }
  async markDeliverable() { markTab(this.#page, "deliverable"); }
  async markHandoff() { markTab(this.#page, "handoff"); }

  /** @param {{fullPage?: boolean, clip?: object}} [options] */
  async screenshot(options) {
    return fromBase64(await this.#page.ask("screenshot", { fullPage: options?.fullPage, clip: options?.clip }, NAVIGATION_MS));
  }

  async getJsDialog() {
    const open = await this.#page.ask("dialog");
    /** @type {(accept: boolean, text?: string) => Promise<void>} */
    const answer = async (accept, text) => void (await this.#page.ask("answer", { accept, text }));
    return open && { ...open, dismiss: () => answer(false), accept: (/** @type {string | undefined} */ text) => answer(true, text) };
  }

  /** The page knows best; the browser answers while the page cannot. @returns {Promise<{url: string, title?: string} | undefined>} */
  async #now() {
    const load = await this.#page.load("commit", ACTION_MS).catch((error) => (error instanceof TimeoutError ? undefined : Promise.reject(error)));
    return load && !load.held ? load : (await listTabs(this.#page.place)).find((tab) => tab.id === this.id);
  }
}
