// Scrolling on request, and sweeping through lists that render only what is in view.

/** @typedef {{el: Element, home: number, begun: boolean, idle: number}} Lane */

/** @type {Lane[] | null} */
let lanes = null;

/** @param {Element} el */
function scrolls(el) {
  if (el === document.scrollingElement) return el.scrollHeight > innerHeight + 2;
  if (el.scrollHeight <= el.clientHeight + 2 || el === document.documentElement) return false;
  // An open list may draw a scroll bar of its own.
  return /auto|scroll/.test(styleOf(el).overflowY) || (styleOf(el).overflowY === "hidden" && layerOf(el) === 2);
}

/** @param {Element} within @returns {Element[]} the boxes in it that scroll: open lists first, then the largest */
function scrollersIn(within) {
  /** @type {Element[]} */
  const found = [];
  /** @type {(entry: Entry) => void} */
  const visit = ({ el, kids }) => {
    if (!kids.length || el.localName === "tr" || el.localName === "svg") return;
    if (el !== document.scrollingElement && scrolls(el) && isVisible(el) && !isBehind(el)) found.push(el);
    kids.forEach(visit);
  };
  visit(entryOf(within));
  return found.sort((a, b) => layerOf(b) - layerOf(a) || b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth);
}

/** @param {Element} el */
function pageOf(el) {
  return 0.85 * (el === document.scrollingElement ? innerHeight : el.clientHeight);
}

/** @param {Element | null} within @param {string} direction @param {number} by pixels, or 0 for a page */
async function scrollBox(within, direction, by) {
  const root = document.scrollingElement ?? document.documentElement;
  const el = within
    ? (scrolls(within) ? within : (scrollersIn(within)[0] ?? closest(within, scrolls) ?? root))
    : (scrolls(root) && !topModal() ? root : (scrollersIn(document.documentElement)[0] ?? root));
  const stride = by || pageOf(el);
  const top = { up: el.scrollTop - stride, down: el.scrollTop + stride, top: -el.scrollHeight }[direction] ?? el.scrollHeight;
  el.scrollTo({ top, behavior: "instant" });
  await nextFrame();
}

/** @param {{restart: boolean}} how @returns {Promise<boolean>} whether there may be more to see */
async function sweep({ restart }) {
  if (restart || !lanes) {
    const root = document.scrollingElement;
    const boxes = [...scrollersIn(index().el), ...(root && scrolls(root) && !topModal() ? [root] : [])];
    // Scrolling anything else would close an open list.
    const open = boxes.filter((el) => layerOf(el) === 2);
    lanes = (open.length ? open : boxes).map((el) => ({ el, home: el.scrollTop, begun: false, idle: 0 }));
  }
  for (let lane = lanes[0]; lane; lanes.shift(), lane = lanes[0]) {
    const { el } = lane;
    const before = { top: el.scrollTop, mutations };
    // A box that renders nothing new as it scrolls can only grow at its end.
    const top = !lane.begun && el.scrollTop > 0 ? 0 : lane.idle >= 4 ? el.scrollHeight : el.scrollTop + pageOf(el);
    lane.begun = true;
    el.scrollTo({ top, behavior: "instant" });
    if (Math.abs(el.scrollTop - before.top) < 1) {
      el.scrollTo({ top: lane.home, behavior: "instant" });
      continue;
    }
    beginAction();
    await nextFrame();
    await nextTask();
    // Intersection observers report a frame later.
    if (mutations === before.mutations) await nextFrame();
    lane.idle = mutations === before.mutations ? lane.idle + 1 : -Infinity;
    return true;
  }
  return false;
}
