// The work that a page has put off, any of which may turn out to be a write.

const SHORTEST_DEFERRAL_MS = 20;
const LONGEST_DEFERRAL_MS = 30000;
/** A worker's timers are not seen, so a message to one stands for a timer of this length. */
const WORKER_MS = 3000;

/** @type {Map<number, {step: number, since: number, delay: number, answered: boolean, due: number}>} timers by id; all but `due` is the Go type ui.Timer */
const deferred = new Map();
let handed = { step: 0, at: 0 };

/** @param {number} id @param {Cause} cause @param {number} delay */
function putOff(id, cause, delay) {
  if (delay < SHORTEST_DEFERRAL_MS || delay > LONGEST_DEFERRAL_MS) return;
  deferred.set(id, { step: cause.recurring ? 0 : cause.step, since: lastStep, delay: Math.round(delay), answered: cause.answered, due: clock() + delay });
}

/** Notes a message to a worker. @param {number} step @returns {boolean} whether it is the step's first */
function handOver(step) {
  if (handed.step === step) return false;
  handed = { step, at: clock() };
  return true;
}

/** @returns {object[]} */
function deferredWork() {
  /** @type {object[]} */
  const timers = [];
  deferred.forEach((timer) => {
    if (timers.length < 200) timers[timers.length] = timer;
  });
  if (handed.step > 0 && clock() - handed.at < WORKER_MS) timers[timers.length] = { step: handed.step, since: handed.step, delay: WORKER_MS, worker: true };
  return timers;
}

/** A timer that ran while the action was only prepared has not seen what the action did. */
function noteActed() {
  deferred.forEach((timer) => {
    if (timer.step !== lastStep && timer.since === lastStep) timer.since = lastStep - 1;
  });
}
