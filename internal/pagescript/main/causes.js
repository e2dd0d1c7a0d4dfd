// Follows timers back to what caused them, to tell the work of the
// last action from polling. Built-ins are taken now, as the page may replace them.

/**
 * @typedef {object} Cause
 * @property {number} action the action at the root of the chain; 0 for none
 * @property {number} step that action's step, as the surface counts them
 * @property {boolean} answered whether a request's answer is on the chain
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
let lastStep = 0;
let lastSignOfLife = 0;
/** Whether a script has waited for a frame, perhaps to move something, since that was last asked. */
const frame = { wanted: false };

/** @param {Event} event */
function beginAction(event) {
  lastStep = Number(/** @type {CustomEvent} */ (event).detail);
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
  if (!running) {
    const recent = clock() - lastSignOfLife < AFTERMATH_MS;
    return { action: recent ? lastAction : 0, step: recent ? lastStep : 0, answered: false, chain: [link], recurring: false };
  }
  const before = running.chain.filter((each) => each === link).length;
  return { ...running, chain: running.chain.slice(-15).concat(link), recurring: running.recurring || before >= repeats };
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
      if (typeof callback !== "function") {
        outlook.hasUnseenTimers = true;
        return apply(native, self, args);
      }
      const delay = Number(args[1]) || 0;
      const source = apply(sourceOf, callback, []);
      // Every promise's resolve has the same source, so one repeat of it shows nothing.
      const distinct = delay >= 50 && !source.includes("[native code]");
      let cause = causeOf(`${delay} ${source.length}`, distinct ? 1 : 2);
      // Even its first tick, which may come just as the first action is prepared, is not that action's.
      if (name === "setInterval" && lastAction === 0) cause.recurring = true;
      args[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
        enter(cause);
        outlook.timerRan = true;
        if (name === "setInterval") putOff(id, (cause = { ...cause, recurring: true }), delay);
        else if (sign > 0) deferred.delete(id);
        if (pending.delete(sign * id)) onTimerEnd();
        return apply(callback, this, given);
      };
      const id = apply(native, self, args);
      if (sign < 0) frame.wanted = true;
      else putOff(id, cause, delay);
      if (name !== "setInterval" && delay <= LONGEST_TIMER_MS && !cause.recurring) pending.set(sign * id, cause);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    wrap(window, name, (native, self, args) => {
      if (name !== "cancelAnimationFrame") deferred.delete(Number(args[0]));
      if (pending.delete((name === "cancelAnimationFrame" ? -1 : 1) * Number(args[0]))) onTimerEnd();
      return apply(native, self, args);
    });
  }
}

/** Whether the code that is running now is known to be no part of the last action's work. */
function isBackground() {
  return running !== null && !isOwn(running) && !running.chain.includes("?");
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
