// Finds a point at which the pointer reaches a control, scrolling if need be.

/** @typedef {{x: number, y: number}} Point */

/** @type {[ScrollLogicalPosition, number][]} where to scroll to, and how much of the window further, until the control is clear of sticky bars */
const ALIGNMENTS = [["center", 0], ["end", 0], ["start", 0], ["center", 0.14], ["center", -0.14], ["center", 0.3], ["center", -0.3]];

/**
 * @param {Element} el
 * @param {Element | null} hit
 * @param {boolean} [exact] false when the pointer is not going to be used
 * @returns {boolean} whether a click on `hit` is a click on `el`
 */
function reaches(el, hit, exact = true) {
  if (!hit || el instanceof HTMLAreaElement) return hit === el;
  if (labelsShape(el, hit)) return true;
  const owner = closest(hit, (each) => each === el || (each instanceof HTMLLabelElement && each.control === el) || each === faceOf(el) || (exact && isControl(each)));
  if (owner === el || (owner && (owner === faceOf(el) || (owner instanceof HTMLLabelElement && owner.control === el)))) return true;
  // A wrapper that is nothing but one control is clicked through that control.
  if (owner && holds(el, owner) && ((!isControl(el) && entryOf(owner).text === entryOf(el).text) || widgetOf(owner) === el || owner.matches("[aria-readonly=true]") || nameOf(owner) === nameOf(el))) return true;
  // A transparent file input needs no clicks, so its own button may lie over it.
  if (!exact && el.matches("input[type=file]") && holds(parentOf(el) ?? el, hit) && !isBehind(el)) return true;
  // One is also laid over a drawn button to take its clicks.
  if (hit.matches("input[type=file]") && isErased(hit) && !el.matches(FIELD) && rectOf(hit).height < rectOf(el).height + 200) return true;
  // What lets the pointer through hands its clicks to the control around it.
  if (styleOf(el).pointerEvents === "none" && !isControl(el) && holds(hit, el) && (isControl(hit) || reacts(hit))) return true;
  if (!el.matches(FIELD) || (exact && owner && !holds(owner, el))) return false;
  // A field's own placeholder, floating label or drawn box may lie over it.
  const parent = parentOf(el);
  const snug = parent && parent !== document.body && rectOf(parent).height < rectOf(el).height + 30 && liveFields(parent).length <= 1;
  return holds(widgetOf(el), hit) || Boolean(snug && holds(parent, hit) && rectOf(hit).height <= rectOf(parent).height + 2);
}

/** @param {Element} el @param {Element} face @param {boolean} centred @returns {Point[]} where to try, the best first */
function pointsOn(el, face, centred) {
  const text = centred || isControl(el) ? [] : ownTextNodes(face).flatMap((node) => [...rangeOf(node).getClientRects()]);
  const boxes = [...text.slice(0, 2), ...(face === el || (!isVisible(el) && roleOf(el) !== "combobox") ? [] : el.getClientRects()), ...face.getClientRects(), rangeOf(face).getBoundingClientRect()];
  const areas = boxes.map((box) => intersect(box, viewport())).filter(isRoomy).slice(0, 5);
  /** @type {[number, number][]} */
  const spots = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.5]];
  return spots.flatMap(([x, y]) => areas.map((area) => ({ x: area.left + x * (area.right - area.left), y: area.top + y * (area.bottom - area.top) })));
}

/** @param {Element | null} hit @returns {string} */
function coverText(hit) {
  if (!hit) return "outside the window";
  const layer = closest(hit, (el) => /dialog/.test(roleOf(el)) || /fixed|absolute|sticky/.test(styleOf(el).position)) ?? hit;
  const words = givenName(layer) || squeeze(shownText(layer));
  const kind = roleOf(layer) || `<${layer.localName}${layer.id ? ` id=${layer.id}` : ""}>`;
  return words ? `covered by ${kind} “${words.length > 300 ? `${words.slice(0, 300)}…` : words}”` : `covered by an empty ${kind}`;
}

/**
 * @param {Element} el
 * @param {{exact?: boolean, centred?: boolean, align?: number}} how `align` forces a scroll, for a frame that is itself out of reach
 * @returns {Promise<Point | {why: string}>}
 */
async function aim(el, { exact = true, centred = false, align = 0 }) {
  /** @type {Element | null} */
  let cover = null;
  for (let turn = align; turn <= ALIGNMENTS.length; turn++) {
    let face = faceOf(el);
    if (!face) return { why: "no longer visible" };
    if (turn > 0) {
      const before = rectOf(face);
      const [block, further] = ALIGNMENTS[turn - 1] ?? ["center", 0];
      if (further && !closest(cover, (each) => /fixed|sticky/.test(styleOf(each).position))) break;
      face.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      if (further) closest(face, scrolls)?.scrollBy({ top: further * innerHeight, behavior: "instant" });
      const after = face.getBoundingClientRect();
      // Scroll listeners run with the next frame, and may close what a click opens before it.
      if (align > 0 || before.top !== after.top || before.left !== after.left) await nextFrame();
      forgetLayout();
      index();
      if (!(face = el.isConnected ? faceOf(el) : null)) return { why: "no longer visible" };
    }
    for (const point of [...pointsOn(el, face, centred), ...pointsOnShape(el, face)]) {
      const hit = elementAt(point.x, point.y);
      if (reaches(el, hit, exact)) return point;
      if (hit && !holds(hit, el) && (turn <= 1 || !cover)) cover = hit;
    }
    // No scrolling gets a control out from behind a modal.
    if (turn > 0 && topModal() && isBehind(face)) return { why: coverText(cover ?? topModal()) };
  }
  if (!cover && styleOf(el).pointerEvents === "none") return { why: "ignoring the pointer" };
  return { why: coverText(cover) };
}

/** @type {WeakMap<Element, number>} another try does not wait for a frame, in which its row's text might change again */
const steadyUntil = new WeakMap();

/** A control that a script slides along could slip away between the press and the release. @param {Element} el @returns {Promise<boolean>} */
async function isSliding(el) {
  if (performance.now() < (steadyUntil.get(el) ?? 0) || dispatchEvent(new Event(`${channel}drawing`, { cancelable: true }))) return false;
  const before = el.getBoundingClientRect();
  await nextFrame();
  forgetLayout();
  index();
  const after = el.getBoundingClientRect();
  const sliding = Math.abs(after.top - before.top) > before.height / 8 || Math.abs(after.left - before.left) > before.width / 8;
  if (!sliding) steadyUntil.set(el, performance.now() + 1000);
  return sliding;
}

/**
 * Carries a point out of a frame into this document.
 * @param {{frame: string, x: number, y: number}} inner
 * @returns {Point | {why: string}}
 */
function carryOut({ frame, x, y }) {
  const el = /** @type {HTMLElement | undefined} */ (index().special.find((each) => frameNames.get(each) === frame));
  if (!el) return { why: "in a frame that is gone" };
  const box = rectOf(el);
  const scale = el.offsetWidth ? box.width / el.offsetWidth : 1;
  const point = {
    x: box.left + (el.clientLeft + parseFloat(styleOf(el).paddingLeft) + x) * scale,
    y: box.top + (el.clientTop + parseFloat(styleOf(el).paddingTop) + y) * scale,
  };
  const hit = elementAt(point.x, point.y);
  return hit === el ? point : { why: coverText(hit) };
}
