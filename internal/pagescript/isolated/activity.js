// What the page is still busy with, and word to the outside when something changes.

/** Animating these moves nothing and hides nothing. */
const PAINT_ONLY = /color|shadow|background|outline|fill|stroke|decoration|filter|^(offset|computedOffset|easing|composite)$/i;
/** Pages often wire their controls on load, but a slow picture must not hold a task up. */
const LOAD_GRACE_MS = 500;
const REFRESH = "meta[http-equiv=refresh i]";

let channel = "";
/** The step under way, as the surface counts them. */
let currentStep = 0;
let changeWanted = false;
/** @type {string} the main script's latest answer */
let timerOwner = "";
/** @type {object[]} */
let deferredTimers = [];
let untilTimer = 0;
let deafToLeaving = false;

/** @type {{at: number, nodes: Node[]}[]} where text was written lately */
const written = [];

/** @param {MutationRecord[]} records */
function noteWritten(records) {
  const nodes = records.slice(0, 20).flatMap((record) => (record.attributeName ? [] : record.target));
  const last = written.at(-1);
  // What comes in one burst is one change.
  if (last && performance.now() - last.at < 15) last.nodes = [...nodes, ...last.nodes].slice(0, 40);
  else if (nodes.length && written.push({ at: performance.now(), nodes }) > 30) written.shift();
}

/** @param {Element} el @returns {number[]} when text in it was written */
function writtenAt(el) {
  return written.filter(({ nodes }) => nodes.some((node) => el.contains(node))).map(({ at }) => at);
}

/** @param {object} message */
function report(message) {
  /** @type {any} */ (globalThis).errandReport?.(JSON.stringify(message));
}

function wantChange() {
  changeWanted = true;
}

function announceChange() {
  if (!changeWanted) return;
  changeWanted = false;
  report({ changed: true });
}

/** @param {string} topic */
function tellMain(topic) {
  dispatchEvent(new CustomEvent(channel + topic, { detail: currentStep }));
}

function beginAction() {
  changeWanted = false; // a look follows anyway
  forgetSigns();
  tellMain("action");
}

/** @returns {Animation[]} */
function animations() {
  return [document, ...shadowRoots].flatMap((root) => (root.isConnected ? root.getAnimations() : []));
}

/** @returns {Element[]} what finite animations are moving, showing or hiding */
function animated() {
  return animations().flatMap((animation) => {
    const effect = animation.effect;
    if (animation.playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target || animation.timeline !== document.timeline) return [];
    const left = Number(effect.getComputedTiming().endTime) - Number(animation.currentTime);
    if (!(left < 10000) || effect.pseudoElement || effect.getKeyframes().every((frame) => Object.keys(frame).every((name) => PAINT_ONLY.test(name)))) return [];
    animation.addEventListener("finish", announceChange);
    animation.addEventListener("cancel", announceChange);
    return [effect.target];
  });
}

function timing() {
  return /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);
}

function isLoading() {
  if (document.readyState === "complete") return false;
  const parsedAt = timing()?.domContentLoadedEventEnd;
  return !parsedAt || performance.now() - parsedAt < LOAD_GRACE_MS;
}

/** @returns {boolean} whether an animation or a recording is on its way to an end, which the page may be waiting for */
function isPlaying() {
  const ends = (/** @type {Animation} */ each) => each.playState === "running" && Number.isFinite(each.effect?.getComputedTiming().endTime);
  return animations().some(ends) || queryAll("video, audio").some((el) => !(/** @type {HTMLMediaElement} */ (el).paused));
}

/** It comes before the look's `wantChange`. @param {Set<Element>} observed @returns {{loading: boolean, timers: boolean, other: boolean, idle: number}} */
function activity(observed) {
  timerOwner = "";
  deferredTimers = [];
  untilTimer = 0;
  deafToLeaving = false;
  tellMain("ask");
  const moving = animated();
  const refresh = (document.head?.querySelector(REFRESH) ?? index().special.find((el) => el.matches(REFRESH)))?.getAttribute("content");
  const leaving = refresh && parseFloat(refresh) <= 1.5 && performance.now() - (timing()?.loadEventEnd || Infinity) < 2500;
  return {
    loading: Boolean(leaving) || isLoading(),
    timers: timerOwner === "own" || moving.some((el) => observed.has(el)),
    other: timerOwner !== "" || moving.length > 0,
    idle: changeWanted && untilTimer && !refresh && !isPlaying() ? untilTimer : 0,
  };
}

/** Lets the tasks that are already queued run. @returns {Promise<void>} */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** A tab in the background draws no frames, so a timer stands by; on a busy machine a visible one draws them late. @returns {Promise<void>} */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, document.hidden ? 100 : 600);
  });
}
