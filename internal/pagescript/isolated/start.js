// The calls that the Chrome surface makes.

/**
 * @typedef {object} Preparation
 * @property {string} device pointer, hover, keys, or none for what the script itself does
 * @property {"all" | "end" | "keep"} [focus] focus it, and select this much
 * @property {boolean} [uncovered] it must be in reach, even if the pointer is not used
 * @property {boolean} [centred]
 * @property {number} [align]
 */

const STALE = { why: "changing", stale: true };

/** @param {Choice & Preparation} wish */
async function prepare(wish) {
  if (wish.id === undefined) {
    raiseGuard(document.documentElement, {}, wish.device);
    return {};
  }
  const el = elementOf(wish.id);
  if (!el || !isUnchanged(el, wish)) return STALE;
  if (wish.device === "pointer" && (await isSliding(el))) return STALE;
  const pointing = wish.device === "pointer" || wish.device === "hover";
  const point = pointing || (wish.uncovered && !liesUnderOwnPopup(el)) ? await aim(el, { ...wish, exact: wish.device === "pointer" }) : {};
  if (!el.isConnected || !isUnchanged(el, wish)) return STALE;
  if ("why" in point) return point;
  raiseGuard(el, wish, wish.device);
  if (wish.focus && !focusOn(el, wish.focus) && wish.device === "keys") {
    guard = null;
    return el.isConnected ? { why: "not taking the focus" } : STALE;
  }
  const active = focused();
  if (wish.focus && wish.focus !== "keep" && /** @type {HTMLInputElement} */ (el).readOnly) {
    guard = null;
    return { why: "read-only" };
  }
  const blurs = active !== null && active !== el && active.matches(FIELD);
  if (guard && blurs && "x" in point) guard.follow = /** @type {Point} */ (point);
  return { ...point, blurs };
}

/**
 * Wraps a call that needs its element to be there still.
 * @template A
 * @param {(el: any, args: A) => unknown} call
 * @returns {(args: A & {id: number}) => Promise<unknown>}
 */
function onElement(call) {
  return async (args) => {
    const el = elementOf(args.id);
    return el ? ((await call(el, args)) ?? {}) : STALE;
  };
}

/** @returns {Record<string, (args: any) => unknown>} */
function calls() {
  return {
    observe, prepare, comeToRest, claimedDrag, sweep, nextFrame, lowerGuard,
    afterKey, saveStorage, restoreStorage, watchPerson, lines, prepareAt, veilFrames, unveilFrames,
    beginAction, saveFramedFiles,
    carryOut: (/** @type {{frame: string, x: number, y: number, device?: string}} */ args) => {
      const point = carryOut(args);
      if (args.device && !("why" in point)) raiseGuard(null, {}, args.device);
      return point;
    },
    aim: onElement((el, /** @type {{centred?: boolean, exact?: boolean}} */ how) => aim(el, how)),
    follow: onElement(followed),
    assign: onElement((el, /** @type {{text: string}} */ { text }) => assign(el, text)),
    choose: onElement((el, /** @type {{options: number[] | null}} */ { options }) => choose(el, options ?? [])),
    paste: onElement((el, /** @type {{text: string}} */ { text }) => paste(el, text)),
    copy: onElement((el) => ({ text: copy(el) })),
    blur: onElement((el, /** @type {{to?: number}} */ { to }) => leave(el, elementOf(to))),
    read: onElement(read),
    reveal: onElement(async (el) => {
      (faceOf(el) ?? el).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      await nextFrame();
    }),
    scroll: (/** @type {{id?: number, text: string, by: number}} */ { id, text, by }) => scrollBox(elementOf(id), text, by),
    markdown: () => `${markdown(document.body ?? document.documentElement).replace(/[ \t]+\n/g, "\n").replace(/\n{3,}/g, "\n\n").trim()}\n`,
    html: () => `<!doctype html>\n${document.documentElement.outerHTML}\n`,
    size: () => ({ width: innerWidth, height: innerHeight }),
    focusedFrame: () => {
      const el = focused();
      return el && roleOf(el) === "iframe" ? (frameNames.get(el) ?? "?") : "";
    },
  };
}

/** @param {string} name */
function start(name) {
  // A new window's first real document takes over the scripts of its blank one.
  if ("errandCall" in globalThis) return /** @type {any} */ (globalThis).errandRenew();
  channel = name;
  const methods = calls();
  /** @type {Node | null} */
  let courier = null;
  /** @type {[string, (event: any) => void][]} */
  const fromMain = [
    ["courier", (/** @type {FocusEvent} */ event) => { courier = /** @type {Node} */ (event.relatedTarget); }],
    ["root", () => {
      const shadow = courier?.getRootNode();
      if (shadow instanceof ShadowRoot) adoptRoot(shadow);
    }],
    ["timers", (/** @type {CustomEvent} */ event) => { timerOwner = event.detail; }],
    ["deferred", (/** @type {CustomEvent} */ event) => { deferredTimers = event.detail ?? []; }],
    ["idle", (/** @type {CustomEvent} */ event) => { untilTimer = Number(event.detail) || 0; }],
    ["files", () => { draggedFilesRead = true; }],
    ["deaf", () => { deafToLeaving = true; }],
    ["report", (/** @type {CustomEvent} */ event) => report({ socket: event.detail?.socket, handed: event.detail?.handed })],
  ];
  const subscribe = () => {
    listenForInput();
    for (const [topic, listener] of fromMain) addEventListener(channel + topic, listener);
  };
  subscribe();
  /** @type {Element | null} rewriting a document gives it a new one */
  let root = null;

  Object.assign(globalThis, {
    /** @type {(serial: number, method: string, args: string, step: number) => string | Promise<string>} */
    errandCall(serial, method, args, step) {
      currentStep = step;
      idBase = serial * 100_000_000;
      if (root !== document.documentElement) subscribe();
      root = document.documentElement;
      forgetLayout();
      index();
      const result = methods[method]?.(JSON.parse(args));
      return result instanceof Promise ? result.then((value) => JSON.stringify(value ?? null)) : JSON.stringify(result ?? null);
    },
    errandRenew: subscribe,
    /** Adds the REPL's calls, and lends them what they use of this script. @param {(kit: object) => object} make */
    errandExtend: (make) => void Object.assign(methods, make({
      boxOf, buttonText, checkedOf, childrenOf, closest, contentName, coverText, describe, elementAt, elementOf, fieldKind, focused, forgetLayout,
      frameNames, givenName, holds, idOf, index, intersect, isControl, isDisabled, isInline, isUnrendered, labelsOf, levelOf, nameOf, nextFrame,
      onElement, parentOf, reacts, rectOf, referenced, remember, roleOf, shownText, squeeze, styleOf, viewport, wantChange,
    })),
    errandElement: elementOf,
    errandAdopt: adoptRoot,
    /** @type {(el: Element, frame: string) => void} */
    errandNameFrame: (el, frame) => void frameNames.set(el, frame),
  });
}
