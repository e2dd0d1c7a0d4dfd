// Calls on one tab, with their timeouts.

const ACTION_MS = 5000;
const NAVIGATION_MS = 30_000;
const POLL_MS = 25;
/** How the service begins the error of a call whose time ran out. */
const TIMED_OUT = "timeout: ";

/** @typedef {{session: string} | {task: string}} Place a session, or the page of a stopped task */
/** @typedef {{timeoutMs?: number, timeout?: number}} Timed */

/** Calls wait for this, so that a wait for an event is set up before the click that was written after it. */
let armed = Promise.resolve();

/** @param {Timed | undefined} options @param {number} otherwise */
function timeoutOf(options, otherwise) {
  const ms = options?.timeoutMs ?? options?.timeout ?? otherwise;
  if (typeof ms !== "number" || !(ms >= 0)) throw new TypeError("timeoutMs must be a number of milliseconds");
  return Math.min(Math.ceil(ms) || LONGEST_DELAY, LONGEST_DELAY); // as in Playwright, 0 means no limit
}

class TimeoutError extends Error {
  name = "TimeoutError";
}

/**
 * @param {Place} place @param {string} op @param {object} [args]
 * @param {{tab?: string, ms?: number, late?: (why: string) => string}} [how] `late` words a timeout
 * @returns {Promise<any>}
 */
async function ask(place, op, args, { tab, ms = ACTION_MS, late = (why) => `Timeout ${ms}ms exceeded: ${why}` } = {}) {
  await armed;
  try {
    return await later("script", { ...place, tab, op, args, timeout_ms: ms });
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw message.startsWith(TIMED_OUT) ? new TimeoutError(late(message.slice(TIMED_OUT.length))) : error;
  }
}

/** @param {string} what @param {unknown} value @returns {string} */
function needText(what, value) {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string, and not ${inspect(value)}`);
  return value;
}

/** @param {string} glob in which `*` stays within a part of the path, and `**` does not */
function globPattern(glob) {
  /** @type {Record<string, string>} */
  const special = { "**": ".*", "*": "[^/]*" };
  const plain = (/** @type {string} */ text) => text.replace(/\*\*?|[.+?^$()|[\]{}\\]/g, (mark) => special[mark] ?? `\\${mark}`);
  return new RegExp(`^${glob.split(/\{([^{}]*)\}/).map((part, i) => (i % 2 ? `(?:${part.split(",").map(plain).join("|")})` : plain(part))).join("")}$`);
}

/** @typedef {string | RegExp | ((url: URL) => boolean)} Address */

/** @param {string} url @param {Address} wanted */
function fitsAddress(url, wanted) {
  if (typeof wanted === "function") return wanted(new URL(url));
  if (wanted instanceof RegExp) return url.search(wanted) >= 0;
  return url === `${needText("the URL", wanted)}/` || globPattern(wanted).test(url);
}

/** @typedef {{serial: number, url: string, title?: string, failure?: string, held?: boolean}} Load `held`: a dialog is open */

class Page {
  /** @param {Place} place @param {string} id */
  constructor(place, id) {
    this.place = place;
    this.id = id;
  }

  /** @param {string} op @param {object} [args] @param {number} [ms] @param {(why: string) => string} [late] */
  ask(op, args, ms, late) {
    return ask(this.place, op, args, { tab: this.id, ms, late });
  }

  /** @param {string} state @param {number} ms @param {number} [after] the serial of a load that does not count @returns {Promise<Load>} */
  async load(state, ms, after) {
    const load = await this.ask("load", { state, after }, ms);
    noteVisit(this, load);
    return load;
  }

  /** @param {string} op @param {string} [url] */
  async navigate(op, url) {
    const before = await this.ask("navigate", { op, url }, NAVIGATION_MS);
    if (before === undefined) return;
    const { failure, held, serial } = await this.load("domcontentloaded", NAVIGATION_MS, before);
    if (held && serial <= before) throw new Error(`${op} waits for a dialog of the page that it leaves; answer it through tab.getJsDialog()`);
    if (failure) throw new Error(`${op} failed: ${failure}${url ? ` at ${url}` : ""}`);
  }

  /** @param {string} what @param {(load: Load) => boolean} fits @param {Timed & {waitUntil?: string}} [options] */
  async arrive(what, fits, options) {
    const ms = timeoutOf(options, NAVIGATION_MS);
    for (const end = Date.now() + ms; ; await sleep(POLL_MS)) {
      let why;
      try {
        const load = await this.load(options?.waitUntil ?? "load", Math.max(end - Date.now(), 1));
        if (fits(load)) return;
        why = load.held ? "a dialog is open" : `the page is at ${load.url}`;
      } catch (error) {
        if (!(error instanceof TimeoutError)) throw error;
        why = error.message.replace(/^.*?: /, "");
      }
      if (Date.now() >= end) throw new TimeoutError(`Timeout ${ms}ms exceeded waiting for ${what}: ${why}`);
    }
  }

  /** Claims the next download or file chooser. @param {string} event */
  async expect(event) {
    const arming = this.ask("expect", { event });
    armed = arming.then(() => {}, () => {});
    await arming;
  }

  /** @param {number} ms */
  async download(ms) {
    const ref = await this.ask("download", {}, ms);
    return {
      suggestedFilename: () => ref.name,
      path: async (/** @type {Timed} */ options) => (await this.ask("download", ref, timeoutOf(options, NAVIGATION_MS))) ?? null,
    };
  }

  /** @param {object} element @param {Timed | undefined} options @param {(why: string) => string} [late] @returns {Promise<string>} the file's path */
  async downloadMedia(element, options, late) {
    await this.expect("download");
    await this.ask("saveMedia", element, timeoutOf(options, ACTION_MS), late);
    const path = await (await this.download(timeoutOf(options, NAVIGATION_MS))).path(options ?? {});
    if (!path) throw new Error("the download failed");
    return path;
  }
}
