// What a person could see, after scrolling.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */

/** @type {Area} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };

/** Answers that hold until the page next runs; each call from outside starts afresh. */
let memo = /** @type {Map<string, Map<unknown, any>>} */ (new Map());

/** @type {Range | undefined} */
let range;

function forgetLayout() {
  memo = new Map();
}

/**
 * @template T
 * @param {string} topic
 * @param {unknown} key
 * @param {() => T} compute
 * @returns {T}
 */
function remember(topic, key, compute) {
  let table = memo.get(topic);
  if (!table) memo.set(topic, (table = new Map()));
  let known = table.get(key);
  if (known === undefined) table.set(key, (known = compute()));
  return known;
}

/** @param {Element} el */
function styleOf(el) {
  return remember("style", el, () => getComputedStyle(el));
}

/** @param {Element} el */
function rectOf(el) {
  return remember("rect", el, () => el.getBoundingClientRect());
}

/** Every range slows each change to the document until it is collected, so there is only one. @param {Node} node */
function rangeOf(node) {
  range ??= document.createRange();
  range.selectNodeContents(node);
  return range;
}

/** @param {Area} a @param {Area} b @returns {Area} */
function intersect(a, b) {
  return { left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/** One pixel is how text for screen readers is put away. @param {Area} area */
function isRoomy(area) {
  return area.right - area.left > 1.5 && area.bottom - area.top > 1.5;
}

/** @returns {Area} */
function viewport() {
  return remember("viewport", null, () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight }));
}

/** @param {Element} el */
function inTopLayer(el) {
  return (el.localName === "dialog" || el.hasAttribute("popover") ) && el.matches(":modal, :popover-open");
}

/** Whether the element and all inside it are left out of the layout. @param {Element} el @returns {boolean} */
function isUnrendered(el) {
  return remember("unrendered", el, () => {
    if (UNSPOKEN.has(el.localName)) return true;
    const { display } = styleOf(el);
    if (display === "none" || display === "") return true;
    const parent = parentOf(el);
    return parent !== null && (isUnrendered(parent) || (foldsAway(parent) && el.localName !== "summary"));
  });
}

/** @param {Element} el */
function foldsAway(el) {
  return el instanceof HTMLDetailsElement ? !el.open : remember("folds", el, () => styleOf(el).contentVisibility === "hidden");
}

/** Whether the element and all inside it are transparent or cut away. @param {Element} el @returns {boolean} */
function isErased(el) {
  return remember("erased", el, () => {
    const style = styleOf(el);
    if (Number(style.opacity) < 0.02) return true;
    if (/^rect\((\d)px, [01]px, [01]px, \1px\)$/.test(style.clip) && /absolute|fixed/.test(style.position)) return true;
    if (/^(inset\((50|100)%|circle\(0)/.test(style.clipPath)) return true;
    const parent = parentOf(el);
    return parent !== null && !inTopLayer(el) && isErased(parent);
  });
}

/** @returns {Area} all of the document that can be scrolled to */
function canvas() {
  return remember("canvas", null, () => {
    const root = document.scrollingElement ?? document.documentElement;
    const styles = [document.documentElement, document.body].flatMap((el) => (el ? styleOf(el) : []));
    const width = styles.some((style) => /hidden|clip/.test(style.overflowX)) ? innerWidth : Math.max(root.scrollWidth, innerWidth);
    const left = styles.at(-1)?.direction === "rtl" ? innerWidth - width - scrollX : -scrollX;
    return { left, top: -scrollY, right: left + width, bottom: Math.max(root.scrollHeight, innerHeight) - scrollY };
  });
}

/** @param {Element} el @returns {Area} where the element's own box can be seen */
function areaAround(el) {
  const { position } = styleOf(el);
  let parent = inTopLayer(el) ? null : parentOf(el);
  if (position === "fixed" || position === "absolute") {
    parent = closest(parent, (each) => {
      const style = styleOf(each);
      return style.transform !== "none" || (position === "absolute" && style.position !== "static");
    });
  }
  if (parent) return areaInside(parent);
  return position === "fixed" ? viewport() : canvas();
}

/** @param {Element} el @returns {Area} where the element's content can be seen */
function areaInside(el) {
  return remember("inside", el, () => {
    const around = areaAround(el);
    const { overflowX, overflowY, display, direction } = styleOf(el);
    if (overflowX === "visible" && overflowY === "visible") return around;
    if (el === document.documentElement || display === "inline" || display === "contents") return around;
    if (el === document.body && styleOf(document.documentElement).overflow === "visible") return around;
    const box = rectOf(el);
    const area = { ...around };
    if (overflowX !== "visible") Object.assign(area, { left: Math.max(around.left, box.left), right: Math.min(around.right, box.right) });
    if (overflowY !== "visible") Object.assign(area, { top: Math.max(around.top, box.top), bottom: Math.min(around.bottom, box.bottom) });
    if (!isRoomy(area)) return NOWHERE;
    // A box that is itself scrolled out of sight takes its content with it, so the other axis stays as it is.
    if (/auto|scroll/.test(overflowY)) {
      const top = box.top - el.scrollTop - (el.scrollTop < 0 || styleOf(el).flexDirection === "column-reverse" ? el.scrollHeight : 0);
      Object.assign(area, { top, bottom: box.top - el.scrollTop + el.scrollHeight + el.clientTop });
    }
    if (/auto|scroll/.test(overflowX)) {
      const left = (direction === "rtl" ? box.right - el.scrollWidth : box.left) - el.scrollLeft;
      Object.assign(area, { left, right: left + el.scrollWidth + el.clientLeft });
    }
    return area;
  });
}

/** @param {Element} el @returns {boolean} */
function isVisible(el) {
  return remember("visible", el, () => {
    if (isUnrendered(el) || isErased(el)) return false;
    if (styleOf(el).visibility === "visible" && isRoomy(intersect(rectOf(el), areaAround(el)))) return true;
    // A box with no size of its own may still show what it holds.
    if (styleOf(el).visibility !== "visible" || isRoomy(rectOf(el))) return false;
    return [...childrenOf(el)].some((node) => (node instanceof Element ? isVisible(node) : node instanceof Text && isTextVisible(node, el)));
  });
}

/** @param {Text} node @param {Element} parent */
function isTextVisible(node, parent) {
  return remember("textVisible", node, () => {
    if (!/\S/.test(node.data) || styleOf(parent).visibility !== "visible" || foldsAway(parent)) return false;
    if (/^rgba\(.*, 0\)$/.test(styleOf(parent).color) && !closest(parent, (el) => styleOf(el).backgroundClip === "text")) return false;
    return isRoomy(intersect(rangeOf(node).getBoundingClientRect(), areaInside(parent)));
  });
}

/** @param {Element} el */
function isInline(el) {
  return el.localName !== "br" && /^(inline|contents|ruby)$/.test(styleOf(el).display);
}

/** @param {Element} el @returns {string} the words on an input that is a button */
function buttonText(el) {
  if (!(el instanceof HTMLInputElement) || !/^(submit|reset|button)$/.test(el.type)) return "";
  return el.getAttribute("value") ?? { submit: "Submit", reset: "Reset" }[el.type] ?? "";
}

/**
 * The text that shows in an element, without what was entered in fields.
 * @param {Element} el
 * @param {(el: Element) => string | undefined} [replace] gives other text for an element
 * @returns {string}
 */
function shownText(el, replace) {
  const compute = () => {
    if (isUnrendered(el) || isErased(el)) return "";
    const other = replace?.(el);
    if (other !== undefined) return other;
    if (el.localName === "input") return isVisible(el) ? buttonText(el) : "";
    if (/^(textarea|select|iframe)$/.test(el.localName) || isRichText(el)) return "";
    let text = "";
    for (const node of childrenOf(el)) {
      if (node instanceof Text) text += isTextVisible(node, el) ? node.data : " ";
      else if (node instanceof Element && !isUnrendered(node)) text += isInline(node) ? shownText(node, replace) : ` ${shownText(node, replace)} `;
    }
    return text;
  };
  return replace ? compute() : remember("text", el, compute);
}

/** @param {Element} el @returns {Text[]} its own visible text nodes */
function ownTextNodes(el) {
  return /** @type {Text[]} */ ([...childrenOf(el)].filter((node) => node instanceof Text && isTextVisible(node, el)));
}
