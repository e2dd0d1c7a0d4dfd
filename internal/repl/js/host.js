// The way to the Go side: calls that it answers at once, calls that it answers later, and timers.

/** @type {(op: string, json: string) => string} */
let hostFunction;

/** @param {string} op @param {object} [args] @returns {any} */
function host(op, args = {}) {
  try {
    return JSON.parse(hostFunction(op, JSON.stringify(args)));
  } catch (error) {
    throw new Error(/** @type {Error} */ (error).message, { cause: error });
  }
}

/** @typedef {{id: number, value?: any, error?: string}} Answer */

/** @type {Map<number, (answer: Answer) => void>} */
const awaited = new Map();
let lastID = 0;

/** @param {string} call @param {object} args @returns {Promise<any>} the service's answer */
function later(call, args) {
  const failure = new Error(); // made now, while the caller's line is on the stack
  return new Promise((resolve, reject) => {
    const id = ++lastID;
    host("call", { id, call, args });
    awaited.set(id, ({ value, error }) => (error ? reject(Object.assign(failure, { message: error })) : resolve(value)));
  });
}

/** @param {Answer} answer */
function settle(answer) {
  const react = awaited.get(answer.id);
  awaited.delete(answer.id);
  react?.(answer);
}

const LONGEST_DELAY = 2 ** 31 - 1;

/** @param {boolean} repeats @returns {(callback: Function, ms?: number, ...args: unknown[]) => number} */
function timerSetter(repeats) {
  return (callback, ms = 0, ...args) => {
    if (typeof callback !== "function") throw new TypeError("a timer's first argument must be a function");
    const id = ++lastID;
    const arm = () => {
      host("setTimer", { id, ms: Math.min(Math.max(Number(ms) || 0, 1), LONGEST_DELAY) });
      awaited.set(id, () => {
        if (repeats) arm();
        guarded(() => callback(...args));
      });
    };
    arm();
    return id;
  };
}

/** A callback's error has no caller to go to, so it is logged. @param {() => unknown} callback */
function guarded(callback) {
  new Promise((resolve) => resolve(callback())).catch((error) => {
    const text = thrownText(error);
    if (text !== "InternalError: interrupted") host("log", { text: `Uncaught ${text}` }); // Go says why it interrupted
  });
}

/** @param {number} id */
function clearTimer(id) {
  if (awaited.delete(id)) host("clearTimer", { id });
}

/** @param {number} ms @returns {Promise<void>} */
function sleep(ms) {
  return new Promise((resolve) => timerSetter(false)(resolve, ms));
}
