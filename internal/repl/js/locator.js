// Locators. Each is a chain of links for every frame on the way; only the page script reads them.

/** @typedef {string | RegExp} Wanted */
/** @typedef {{has?: Locator, hasNot?: Locator, hasText?: Wanted, hasNotText?: Wanted, visible?: boolean}} Filter */
/** @typedef {Timed & {button?: string, modifiers?: string[], force?: boolean}} Clicking */
/** @typedef {{page: Page, chains: object[][], words: string}} Route */

/** @param {Wanted} text @param {boolean} [exact] */
function wordsOf(text, exact) {
  return text instanceof RegExp ? { source: text.source, flags: text.flags } : { text: needText("the text to match", text), exact };
}

/** @type {WeakMap<object, Route>} */
const routes = new WeakMap();

/** @param {object} finder */
function routeOf(finder) {
  const route = routes.get(finder);
  if (!route) throw new TypeError(`a locator is needed here, and not ${inspect(finder)}`);
  return route;
}

/** @param {object} finder @param {object} link @param {string} method @param {unknown[]} args @returns {Route} */
function extended(finder, link, method, args) {
  const { page, chains, words } = routeOf(finder);
  const given = args.filter((arg) => arg !== undefined).map((arg) => inspect(arg).replace(/\n\s*/g, " ")).filter((text) => text !== "{}");
  return { page, chains: [...chains.slice(0, -1), [...(chains.at(-1) ?? []), link]], words: `${words && `${words}.`}${method}(${given.join(", ")})` };
}

/** @param {object} outer @param {Locator} inner @returns {object[] | undefined} the inner one's chain, in the frame that both are in */
function chainWithin(outer, inner) {
  const [frames, innerFrames] = [outer, inner].map((each) => JSON.stringify(routeOf(each).chains.slice(0, -1)));
  if (routeOf(outer).page.id !== routeOf(inner).page.id || (innerFrames !== frames && innerFrames !== "[]")) throw new Error("the two locators must be in the same frame");
  return routeOf(inner).chains.at(-1);
}

const ROLE_STATES = ["checked", "disabled", "expanded", "includeHidden", "level", "pressed", "selected"];

/** What a page, a frame and a locator have in common. */
class Finder {
  /** @param {Route} route */
  constructor(route) {
    routes.set(this, route);
  }

  /** @param {string} selector @param {Filter} [filter] @returns {Locator} */
  locator(selector, filter = {}) {
    const found = new Locator(extended(this, { selector: needText("the selector", selector) }, "locator", [selector]));
    return Object.keys(filter).length ? found.filter(filter) : found;
  }

  /** @param {string} role @param {{name?: Wanted, exact?: boolean}} [options] */
  getByRole(role, options = {}) {
    const states = Object.fromEntries(Object.entries(options).filter(([key]) => ROLE_STATES.includes(key)));
    const name = options.name === undefined ? undefined : wordsOf(options.name, options.exact);
    return new Locator(extended(this, { role: needText("the role", role), name, states }, "getByRole", [role, options]));
  }

  /** @param {Wanted} text @param {{exact?: boolean}} [options] */
  getByText(text, options) { return new Locator(extended(this, { text: wordsOf(text, options?.exact) }, "getByText", [text, options])); }
  /** @param {Wanted} text @param {{exact?: boolean}} [options] */
  getByLabel(text, options) { return new Locator(extended(this, { label: wordsOf(text, options?.exact) }, "getByLabel", [text, options])); }
  /** @param {Wanted} text @param {{exact?: boolean}} [options] */
  getByPlaceholder(text, options) { return new Locator(extended(this, { placeholder: wordsOf(text, options?.exact) }, "getByPlaceholder", [text, options])); }
  /** @param {Wanted} id */
  getByTestId(id) { return new Locator(extended(this, { testId: wordsOf(id, true) }, "getByTestId", [id])); }

  /** @param {string} selector @returns {Finder} */
  frameLocator(selector) {
    const route = extended(this, { selector: needText("the selector", selector) }, "frameLocator", [selector]);
    return new Finder({ ...route, chains: [...route.chains, []] });
  }
}

class Locator extends Finder {
  /** @param {Filter} [filter] @returns {Locator} */
  filter(filter = {}) {
    const { has, hasNot, hasText, hasNotText, visible } = filter;
    const link = {
      has: has && chainWithin(this, has), hasNot: hasNot && chainWithin(this, hasNot), visible,
      hasText: hasText ? wordsOf(hasText) : undefined, hasNotText: hasNotText ? wordsOf(hasNotText) : undefined,
    };
    return new Locator(extended(this, link, "filter", [filter]));
  }

  /** @param {Locator} other @returns {Locator} */
  and(other) { return new Locator(extended(this, { and: chainWithin(this, other) }, "and", [other])); }
  /** @param {Locator} other @returns {Locator} */
  or(other) { return new Locator(extended(this, { or: chainWithin(this, other) }, "or", [other])); }
  /** @returns {Locator} */
  first() { return new Locator(extended(this, { nth: 0 }, "first", [])); }
  /** @returns {Locator} */
  last() { return new Locator(extended(this, { nth: -1 }, "last", [])); }

  /** @param {number} index @returns {Locator} */
  nth(index) {
    if (!Number.isInteger(index)) throw new TypeError("nth takes a whole number, from 0");
    return new Locator(extended(this, { nth: index }, "nth", [index]));
  }

  /** @returns {Promise<Locator[]>} */
  async all() { return Array.from({ length: await this.count() }, (_, i) => this.nth(i)); }

  /** @returns {Promise<number>} */
  async count() { return this.#ask("count", "read", { what: "count" }); }
  async isVisible() { return this.#ask("isVisible", "read", { what: "isVisible" }); }
  /** @param {Timed} [options] */
  async isEnabled(options) { return this.#ask("isEnabled", "read", { what: "isEnabled" }, options); }
  /** @param {Timed} [options] */
  async innerText(options) { return (await this.#ask("innerText", "read", { what: "innerText" }, options)).value; }
  /** @param {Timed} [options] */
  async textContent(options) { return (await this.#ask("textContent", "read", { what: "textContent" }, options)).value; }
  /** @param {string} name @param {Timed} [options] */
  async getAttribute(name, options) { return (await this.#ask("getAttribute", "read", { what: "attribute", name: needText("the name", name) }, options)).value; }
  /** @param {Timed} [options] */
  async allTextContents(options) { return (await this.#ask("allTextContents", "read", { what: "texts" }, options)) ?? []; }
  /** @param {Timed & {state?: string}} [options] */
  async waitFor(options) { await this.#ask("waitFor", "read", { what: "state", name: options?.state ?? "visible" }, options); }

  /** @param {Clicking} [options] */
  async click(options) { await this.#click("click", options); }
  /** @param {Clicking} [options] */
  async dblclick(options) { await this.#click("dblclick", options); }
  /** @param {string} text @param {Timed} [options] */
  async fill(text, options) { await this.#ask("fill", "act", { kind: "fill", text: needText("the text", text) }, options); }
  /** @param {string} text @param {Timed} [options] */
  async type(text, options) { await this.#ask("type", "act", { kind: "type", text: needText("the text", text) }, options); }
  /** @param {string} key @param {Timed} [options] */
  async press(key, options) { await this.#ask("press", "act", { kind: "press", text: needText("the key", key) }, options); }
  /** @param {Clicking} [options] */
  async check(options) { await this.setChecked(true, options); }
  /** @param {Clicking} [options] */
  async uncheck(options) { await this.setChecked(false, options); }

  /** @param {boolean} checked @param {Clicking} [options] */
  async setChecked(checked, options) {
    if (typeof checked !== "boolean") throw new TypeError("setChecked takes true or false");
    const method = checked ? "check" : "uncheck";
    await this.#ask(method, "act", { kind: "check", checked, force: options?.force }, options);
    await this.#ask(method, "checked", { checked }, options);
  }

  /** @param {unknown} value @param {Clicking} [options] */
  async selectOption(value, options) {
    const wishes = [value].flat().map((/** @type {any} */ each) => (typeof each === "string" ? { either: each } : { value: each?.value, label: each?.label, index: each?.index }));
    if (wishes.some((wish) => JSON.stringify(wish) === "{}")) throw new TypeError("selectOption takes a string, {value}, {label} or {index}, or a list of those");
    await this.#ask("selectOption", "act", { kind: "select", options: wishes, force: options?.force }, options);
  }

  /** @param {Timed} [options] */
  async downloadMedia(options) {
    const { page, chains } = routeOf(this);
    return page.downloadMedia({ chains }, options, this.#late("downloadMedia", options));
  }

  toString() { return routeOf(this).words; }

  /** @param {string} kind @param {Clicking} [options] */
  #click(kind, options) {
    return this.#ask(kind, "act", { kind, button: options?.button, modifiers: options?.modifiers, force: options?.force }, options);
  }

  /** @param {string} method @param {Timed} [options] @returns {(why: string) => string} */
  #late(method, options) {
    return (why) => `Playwright selector deadline exceeded\nwaiting on ${method} for selector ${this}\nafter ${timeoutOf(options, ACTION_MS)}ms: ${why}`;
  }

  /** @param {string} method @param {string} op @param {object} args @param {Timed} [options] */
  #ask(method, op, args, options) {
    const { page, chains } = routeOf(this);
    return page.ask(op, { chains, ...args }, timeoutOf(options, ACTION_MS), this.#late(method, options));
  }
}
