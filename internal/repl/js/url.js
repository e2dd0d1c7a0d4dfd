// URL and URLSearchParams. Go splits the address.

class URLSearchParams {
  /** @type {[string, string][]} */
  #pairs;
  #changed;

  /** @param {string | Iterable<[string, string]> | Record<string, string>} [given] @param {(query: string) => void} [changed] */
  constructor(given = "", changed) {
    const decode = (/** @type {string} */ text) => text.replaceAll("+", " ").replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
    const pairs = typeof given === "string"
      ? given.replace(/^\?/, "").split("&").filter(Boolean).map((pair) => pair.split(/=(.*)/s, 2).map(decode))
      : Symbol.iterator in given ? [...given] : Object.entries(given);
    this.#pairs = pairs.map(([name, value = ""]) => [String(name), String(value)]);
    this.#changed = changed;
  }

  /** @param {string} name */
  getAll(name) { return this.#pairs.filter(([key]) => key === name).map(([, value]) => value); }
  /** @param {string} name */
  get(name) { return this.getAll(name)[0] ?? null; }
  /** @param {string} name */
  has(name) { return this.get(name) !== null; }
  /** @param {string} name @param {unknown} value */
  append(name, value) { this.#replace([...this.#pairs, [name, String(value)]]); }
  /** @param {string} name */
  delete(name) { this.#replace(this.#pairs.filter(([key]) => key !== name)); }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    const at = this.#pairs.findIndex(([key]) => key === name);
    this.#replace(this.#pairs.filter(([key]) => key !== name).toSpliced(at < 0 ? Infinity : at, 0, [name, String(value)]));
  }

  /** @param {[string, string][]} pairs */
  #replace(pairs) {
    this.#pairs = pairs;
    this.#changed?.(String(this));
  }

  entries() { return this.#pairs.values(); }
  keys() { return this.#pairs.map(([key]) => key).values(); }
  values() { return this.#pairs.map(([, value]) => value).values(); }
  [Symbol.iterator]() { return this.entries(); }
  toString() { return this.#pairs.map((pair) => pair.map((text) => encodeURIComponent(text).replaceAll("%20", "+")).join("=")).join("&"); }
}

class URL {
  protocol = "";
  username = "";
  password = "";
  hostname = "";
  port = "";
  pathname = "";
  hash = "";
  #query = "";

  /** @param {unknown} address @param {unknown} [base] */
  constructor(address, base = "") {
    Object.assign(this, host("url", { text: String(address), base: String(base) }));
  }

  get search() { return this.#query && `?${this.#query}`; }
  set search(text) { this.#query = text.replace(/^\?/, ""); }
  get searchParams() { return new URLSearchParams(this.#query, (query) => (this.#query = query)); }
  get host() { return this.hostname + (this.port && `:${this.port}`); }
  get origin() { return this.hostname ? `${this.protocol}//${this.host}` : "null"; }

  get href() {
    const user = this.username && `${this.username}${this.password && `:${this.password}`}@`;
    return `${this.protocol}${this.hostname || this.protocol === "file:" ? `//${user}${this.host}` : ""}${this.pathname}${this.search}${this.hash}`;
  }

  toString() { return this.href; }
  toJSON() { return this.href; }
}
