// Follows timers and requests back to what caused them, to tell the work of the
// last action from polling. Built-ins are taken now, as the page may replace them.

/**
 * @typedef {object} Cause
 * @property {number} action the action at the root of the chain; 0 for none
 * @property {string[]} chain the timers and requests that led here
 * @property {boolean} recurring
 */

const { apply } = Reflect;
const soon = queueMicrotask.bind(window);
const clock = performance.now.bind(performance);
const sourceOf = Function.prototype.toString;
const { then } = Promise.prototype;
const listen = EventTarget.prototype.addEventListener;

const LONGEST_TIMER_MS = 1500;
/** Work of unknown cause is put down to the last action for this long after its last sign of life. */
const AFTERMATH_MS = 250;

/** @type {Map<number, Cause>} timers by id, and animation frames by minus their id */
const pending = new Map();
/** @type {Cause | null} */
let running = null;
let lastAction = 0;
let lastSignOfLife = 0;
/** Whether a script has waited for a frame, perhaps to move something, since that was last asked. */
const frame = { wanted: false };

function beginAction() {
  lastAction++;
  running = null;
  lastSignOfLife = clock();
}

/** @param {Cause} cause */
function isOwn(cause) {
  return cause.action === lastAction && lastAction > 0 && !cause.recurring;
}

/**
 * Makes `cause` current for the rest of this task. There is no event for its
 * end, so a run of microtasks stands in, long enough for a few awaits.
 * @param {Cause} cause
 */
function enter(cause) {
  running = cause;
  if (isOwn(cause)) lastSignOfLife = clock();
  let turns = 16;
  const leave = () => {
    if (running !== cause) return;
    if (turns-- > 0) soon(leave);
    else running = null;
  };
  soon(leave);
}

/**
 * @param {string} link
 * @param {number} repeats how often the link must have come before, to be polling
 * @returns {Cause}
 */
function causeOf(link, repeats) {
  if (!running) return { action: clock() - lastSignOfLife < AFTERMATH_MS ? lastAction : 0, chain: [link], recurring: false };
  const before = running.chain.filter((each) => each === link).length;
  return { action: running.action, chain: running.chain.slice(-15).concat(link), recurring: running.recurring || before >= repeats };
}

/**
 * Replaces a method, so that it still looks native.
 * @param {any} owner
 * @param {string} name
 * @param {(native: Function, self: any, args: any[]) => any} wrapper
 */
function wrap(owner, name, wrapper) {
  if (typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply: wrapper });
}

/** @param {() => void} onTimerEnd */
function followTimers(onTimerEnd) {
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
    const sign = name === "requestAnimationFrame" ? -1 : 1;
    wrap(window, name, (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== "function") return apply(native, self, args);
      const delay = Number(args[1]) || 0;
      const source = apply(sourceOf, callback, []);
      // Every promise's resolve has the same source, so one repeat of it shows nothing.
      const distinct = delay >= 50 && !source.includes("[native code]");
      let cause = causeOf(`${delay} ${source.length}`, distinct ? 1 : 2);
      // Even its first tick, which may come just as the first action is prepared, is not that action's.
      if (name === "setInterval" && lastAction === 0) cause.recurring = true;
      args[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
        enter(cause);
        if (name === "setInterval") cause = { action: cause.action, chain: cause.chain, recurring: true };
        if (pending.delete(sign * id)) onTimerEnd();
        return apply(callback, this, given);
      };
      const id = apply(native, self, args);
      if (sign < 0) frame.wanted = true;
      if (name !== "setInterval" && delay <= LONGEST_TIMER_MS && !cause.recurring) pending.set(sign * id, cause);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    wrap(window, name, (native, self, args) => {
      if (pending.delete((name === "cancelAnimationFrame" ? -1 : 1) * Number(args[0]))) onTimerEnd();
      return apply(native, self, args);
    });
  }
}

/**
 * Its name shows in the stack that the browser reports for a request.
 * @param {Function} native
 * @param {unknown} self
 * @param {unknown[]} args
 */
function errandPolling(native, self, args) {
  return apply(native, self, args);
}

/**
 * @param {unknown} url
 * @param {unknown} body
 * @param {Function} native
 * @param {unknown} self
 * @param {unknown[]} args
 * @returns {[Cause, any]}
 */
function sendRequest(url, body, native, self, args) {
  // Without a known address and body, two requests cannot be called the same.
  const known = typeof url === "string" && (body == null || typeof body === "string");
  const cause = causeOf(known ? `${url} ${body}` : "", known ? 2 : Infinity);
  // When in doubt a request is the action's own: it is then awaited and checked.
  const background = running !== null && (cause.recurring || (cause.action !== lastAction && !running.chain.includes("?")));
  if (!running && cause.action !== lastAction) cause.chain.push("?");
  return [cause, background ? errandPolling(native, self, args) : apply(native, self, args)];
}

function followRequests() {
  /** @type {WeakMap<object, any>} a response's cause, or an XMLHttpRequest's address */
  const noted = new WeakMap();
  /** @type {(promise: Promise<any>, cause: Cause) => Promise<any>} */
  const resume = (promise, cause) => apply(then, promise, [
    (/** @type {any} */ value) => {
      if (value && typeof value === "object") noted.set(value, cause);
      enter(cause);
      return value;
    },
    (/** @type {unknown} */ error) => {
      enter(cause);
      throw error;
    },
  ]);
  wrap(window, "fetch", (native, self, args) => {
    const [cause, promise] = sendRequest(args[0], args[1]?.body, native, self, args);
    return resume(promise, cause);
  });
  for (const name of ["json", "text"]) {
    wrap(Response.prototype, name, (native, self, args) =>
      noted.has(self) ? resume(apply(native, self, args), noted.get(self)) : apply(native, self, args));
  }
  wrap(XMLHttpRequest.prototype, "open", (native, self, args) => {
    const result = apply(native, self, args);
    noted.set(self, args[2] === false ? null : String(args[1]));
    return result;
  });
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const url = noted.get(self);
    const [cause] = sendRequest(url, args[0], native, self, args);
    if (url === null) return;
    const arrive = () => {
      if (self.readyState !== 4) return;
      running = cause;
      if (isOwn(cause)) lastSignOfLife = clock();
    };
    apply(listen, self, ["readystatechange", arrive, true]);
    apply(listen, self, ["loadend", () => {
      self.removeEventListener("readystatechange", arrive, true);
      enter(cause);
    }, { once: true }]);
  });
}

/** @returns {"own" | "other" | ""} whose timers are outstanding */
function outstandingTimers() {
  /** @type {"own" | "other" | ""} */
  let whose = "";
  pending.forEach((cause) => {
    if (whose !== "own") whose = isOwn(cause) ? "own" : "other";
  });
  return whose;
}
