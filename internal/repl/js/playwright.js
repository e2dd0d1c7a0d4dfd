// tab.playwright

/** @typedef {{x: number, y: number}} Point */

/** @param {any} given @returns {Point} */
function pointOf(given) {
  if (!Number.isFinite(given?.x) || !Number.isFinite(given?.y)) throw new TypeError(`x and y must be numbers, in ${inspect(given)}`);
  return { x: given.x, y: given.y };
}

/** @param {string} number one that JSON cannot hold */
function revivedNumber(number) {
  return number.endsWith("n") ? BigInt(number.slice(0, -1)) : Number(number);
}

class PlaywrightAPI extends Finder {
  #page;

  /** @param {Page} page */
  constructor(page) {
    super({ page, chains: [[]], words: "" });
    this.#page = page;
  }

  async domSnapshot() { return this.#page.ask("snapshot", {}, NAVIGATION_MS); }

  /** @param {string | Function} code @param {unknown} [arg] @param {Timed} [options] */
  async evaluate(code, arg, options) {
    const source = typeof code === "function" || /^\s*(async\s+)?function\b/.test(needText("the code", code)) ? `(${code}\n)` : code;
    const value = await this.#page.ask("evaluate", { source, arg }, timeoutOf(options, NAVIGATION_MS));
    return typeof value?.$number === "string" ? revivedNumber(value.$number) : value;
  }

  /** @param {string | (Timed & {state?: string})} [options] */
  async waitForLoadState(options = {}) {
    const wish = typeof options === "string" ? { state: options } : options;
    await this.#page.load(wish.state ?? "load", timeoutOf(wish, NAVIGATION_MS));
  }

  /** @param {Address} url @param {Timed & {waitUntil?: string}} [options] */
  async waitForURL(url, options) { await this.#page.arrive(`the URL ${url}`, (load) => fitsAddress(load.url, url), options); }

  /** @param {number} ms */
  async waitForTimeout(ms) { await sleep(ms); }

  /** @template T @param {() => T} action @param {Timed & {url?: Address, waitUntil?: string}} [options] */
  async expectNavigation(action, options) {
    if (typeof action !== "function") throw new TypeError("expectNavigation takes the action as a function: () => locator.click()");
    const before = await this.#page.load("commit", timeoutOf(options, NAVIGATION_MS));
    const result = await action();
    const fits = (/** @type {Load} */ load) => (load.serial > before.serial || load.url !== before.url) && (!options?.url || fitsAddress(load.url, options.url));
    await this.#page.arrive(`a navigation${options?.url ? ` to ${options.url}` : ""}`, fits, options);
    return result;
  }

  /** @param {string} event @param {Timed} [options] */
  async waitForEvent(event, options) {
    if (event !== "download" && event !== "filechooser") throw new TypeError(`waitForEvent takes "download" or "filechooser", and not ${inspect(event)}`);
    const [page, ms] = [this.#page, timeoutOf(options, NAVIGATION_MS)];
    await page.expect(event);
    if (event === "download") return page.download(ms);
    const multiple = await page.ask("chooser", {}, ms).catch(async (error) => {
      await page.ask("expect", { event, off: true }).catch(() => {}); // the first error says more
      throw error;
    });
    return {
      isMultiple: () => multiple,
      setFiles: async (/** @type {string | string[]} */ paths, /** @type {Timed} */ timed) => void (await page.ask("setFiles", { files: [paths].flat() }, timeoutOf(timed, ACTION_MS))),
    };
  }

  /** @param {Point & {includeNonInteractable?: boolean}} at */
  async elementInfo(at) { return this.#page.ask("elements", { ...pointOf(at), all: at.includeNonInteractable }); }

  /** @param {Point & {includeNonInteractable?: boolean}} at */
  async elementScreenshot(at) {
    return fromBase64(await this.#page.ask("screenshot", { mark: { ...pointOf(at), all: at.includeNonInteractable } }, NAVIGATION_MS));
  }
}
