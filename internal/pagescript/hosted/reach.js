// Works out, without touching the page, how the host can reach a control.

/** @typedef {{css: string, text?: string}} Hop one link of a locator; `text` must be inside it */
/** @typedef {{x: number, y: number, scrollX: number, scrollY: number}} Wheel */
/**
 * @typedef {object} Reach
 * @property {string} [why] it cannot be reached
 * @property {boolean} [stale]
 * @property {Hop[]} [control] a locator of the control itself
 * @property {Hop[]} [face] one of what a person would click
 * @property {Point} [point] where the pointer reaches it, if it is in view
 * @property {boolean} [central] the middle of its face does
 * @property {Wheel} [wheel] what would bring it nearer to the middle
 * @property {string} [leads] the address that pressing it would ask for
 * @property {string} [submits] the address of its form
 */

/** @param {Element} el @param {Element | null} from @returns {string} */
function cssPath(el, from) {
  const parent = el.parentNode instanceof ShadowRoot ? el.parentNode.host : el.parentElement;
  if (el === from) return ":scope";
  if (!parent) return ":root";
  return `${cssPath(parent, from)} > ${CSS.escape(el.localName)}:nth-child(${[...(el.parentNode?.children ?? [])].indexOf(el) + 1})`;
}

/** @param {Element} el @returns {string | undefined} the longest piece of text in it */
function longestText(el) {
  /** @type {(node: Node) => string[]} */
  const texts = (node) => (node instanceof Text ? [squeeze(node.data)] : node instanceof Element && !UNSPOKEN.has(node.localName) && !node.matches(FIELD) ? [...node.childNodes].flatMap(texts) : []);
  return texts(el).reduce((best, text) => (text.length > best.length ? text : best), "").slice(0, 100) || undefined;
}

/**
 * The host finds the element again as it acts, so the locator names the words that it was chosen by.
 * @param {Element} el @param {Element | null} witness its anchor, or its row @returns {Hop[]}
 */
function hopsTo(el, witness) {
  let around = witness;
  while (around && !around.contains(el)) around = around.parentElement;
  const text = entryOf(el).text.length > LONGEST_CONTROL ? undefined : longestText(el);
  if (!witness || !around || around === el) return [{ css: cssPath(el, null), text }];
  return [{ css: cssPath(around, null), text: longestText(witness) }, { css: cssPath(el, around), text }];
}

/** @param {Element} box @returns {Point | undefined} a spot where the wheel turns this box, and none inside it */
function wheelSpot(box) {
  const area = box === document.scrollingElement ? viewport() : intersect(rectOf(box), viewport());
  const spots = [0.5, 0.1, 0.9, 0.01].flatMap((x) => [0.5, 0.1, 0.9].map((y) => ({ x: area.left + x * (area.right - area.left), y: area.top + y * (area.bottom - area.top) })));
  return spots.find(({ x, y }) => {
    const hit = elementAt(x, y);
    return hit && roleOf(hit) !== "iframe" && (closest(hit, scrolls) ?? document.scrollingElement) === box;
  });
}

/** @param {Element} box @param {number} by @returns {Wheel | undefined} nothing if the box can go no further */
function wheelOf(box, by) {
  const height = box === document.scrollingElement ? innerHeight : box.clientHeight;
  const reversed = styleOf(box).flexDirection === "column-reverse";
  const scrollY = Math.round(reversed ? by : Math.max(-box.scrollTop, Math.min(by, box.scrollHeight - height - box.scrollTop)));
  const spot = Math.abs(scrollY) >= 2 && wheelSpot(box);
  return spot ? { ...spot, scrollX: 0, scrollY } : undefined;
}

/** @param {Element} el @returns {Wheel | undefined} for the innermost box around it that is in view and can move */
function wheelToward(el) {
  const middle = (/** @type {{top: number, bottom: number}} */ area) => (area.top + area.bottom) / 2;
  const root = document.scrollingElement;
  for (let inner = el, box = closest(parentOf(el), scrolls); box; inner = box, box = closest(parentOf(box), scrolls)) {
    const wheel = wheelOf(box, middle(rectOf(inner)) - middle(box === root ? viewport() : rectOf(box)));
    if (wheel) return wheel;
  }
  return undefined;
}

/** @param {Element | null} within @param {string} direction @param {number} by @returns {Wheel | undefined} */
function wheelIn(within, direction, by) {
  const root = document.scrollingElement ?? document.documentElement;
  const box = within
    ? (scrolls(within) ? within : (scrollersIn(within)[0] ?? closest(within, scrolls) ?? root))
    : (scrolls(root) && !topModal() ? root : (scrollersIn(document.documentElement)[0] ?? root));
  return wheelOf(box, { up: -(by || pageOf(box)), down: by || pageOf(box), top: -box.scrollHeight }[direction] ?? box.scrollHeight);
}

/** @param {Element} el @returns {{leads?: string, submits?: string}} */
function destinationsOf(el) {
  const link = /** @type {HTMLAnchorElement | null} */ (closest(el, (each) => each.matches("a[href], area[href]")));
  const form = /** @type {HTMLInputElement} */ (el).form;
  const action = form && form.getAttribute("method") !== "dialog" ? (el.getAttribute("formaction") ?? form.getAttribute("action") ?? "") : undefined;
  const submits = action !== undefined && URL.canParse(action, document.baseURI) ? new URL(action, document.baseURI).href : undefined;
  return { submits, leads: typeof link?.href === "string" ? link.href : /^(submit|image)$/.test(/** @type {HTMLInputElement} */ (el).type) ? submits : undefined };
}

/** @param {Choice & {exact?: boolean}} choice @returns {Reach} */
function reachOf(choice) {
  const el = choice.id === undefined ? (focused() ?? document.documentElement) : elementOf(choice.id);
  if (!el || !isUnchanged(el, choice)) return STALE;
  const face = faceOf(el);
  const witness = elementOf(choice.anchor) ?? (choice.rowPrint ? rowAround(el) : null);
  const found = { control: hopsTo(el, witness), ...destinationsOf(el) };
  if (!face) return { ...found, why: "no longer visible" };
  if (isDisabled(el) && choice.exact) return { ...found, why: "disabled" };

  const reached = (/** @type {Point} */ { x, y }) => reaches(el, elementAt(x, y), choice.exact ?? false);
  const points = pointsOn(el, face, false);
  const area = intersect(face.getClientRects()[0] ?? rectOf(face), viewport());
  const middle = { x: (area.left + area.right) / 2, y: (area.top + area.bottom) / 2 };
  const point = points.find(reached);
  const cover = points.map(({ x, y }) => elementAt(x, y)).find((hit) => hit && !holds(hit, el));
  const why = point ? undefined : isBehind(face) ? coverText(cover ?? topModal()) : cover ? coverText(cover) : undefined;
  return {
    ...found, why, point, face: hopsTo(face, witness), wheel: isBehind(face) ? undefined : wheelToward(face),
    central: reached(middle) && holds(face, elementAt(middle.x, middle.y)),
  };
}
