// All that a document says, line by line, with where each line stands and when it came.

/** @typedef {{text: string, at: number, prose: boolean, aside: boolean, layer: number, behind: boolean}} ProseLine */

const MOST_PROSE = 1500;
const LONGEST_LINE = 2000;
/** A change to one of these may have shown a message that was there all along. */
const SHOWING = new Set(["hidden", "open", "style", "class"]);
const LONGEST_MESSAGE = 300;

/** @type {WeakMap<Node, number>} */
const writtenTimes = new WeakMap();
/** @type {WeakMap<Node, number>} */
const restyledTimes = new WeakMap();

/** @param {MutationRecord[]} records */
function noteTimes(records) {
  const now = Date.now();
  for (const record of records) {
    if (record.type === "characterData") writtenTimes.set(record.target, now);
    else if (SHOWING.has(record.attributeName ?? "")) restyledTimes.set(record.target, now);
    for (const node of record.addedNodes) writtenTimes.set(node, now);
  }
}

/** @param {Node} node @returns {number} when it was last put in or shown, leaving its ancestors aside */
function cameAt(node) {
  const message = node instanceof Element && restyledTimes.has(node) && entryOf(node).text.length <= LONGEST_MESSAGE && !entryOf(node).fields.length;
  return Math.max(writtenTimes.get(node) ?? 0, (message && restyledTimes.get(node)) || 0);
}

/** @param {Element} el @returns {boolean} whether it frames the page's content */
function isFrill(el) {
  const role = roleOf(el);
  return role === "navigation" || (/^(banner|contentinfo)$/.test(role) && !closest(el, (each) => /^(main|article|region|form|dialog|alertdialog)$/.test(roleOf(each))));
}

/** @returns {ProseLine[]} */
function proseLines() {
  /** @type {ProseLine[]} */
  const found = [];
  /** @type {ProseLine | null} */
  let line = null;
  /** @type {(text: string, el: Element, at: number, place: {aside: boolean, named: boolean}) => void} */
  const add = (text, el, at, { aside, named }) => {
    if (!line) found.push((line = { text: "", at, prose: false, aside, layer: layerOf(el), behind: isBehind(el) }));
    line.text += text;
    line.at = Math.max(line.at, at);
    line.prose ||= !named && /[\p{L}\p{N}]/u.test(text);
  };
  /** @type {(el: Element, at: number, place: {aside: boolean, named: boolean, row: boolean}) => void} */
  const visit = (el, at, place) => {
    if (!entryOf(el).text || isUnrendered(el) || isErased(el) || el.matches("select, textarea") || isRichText(el)) return;
    if (found.length > MOST_PROSE && !entryOf(el).special.length && !layerOf(el)) return;
    const row = roleOf(el) === "row" && entryOf(el).text.length <= LONGEST_MESSAGE;
    const inside = { aside: place.aside || isFrill(el), named: place.named || isControl(el) || Boolean(el instanceof HTMLLabelElement && el.control), row: place.row || row };
    const breaks = !place.row && !styleOf(el).display.startsWith("inline") && !isInline(el);
    const part = () => {
      if (breaks) line = null;
      else if (line && (!isInline(el) || standsApart(el))) line.text += " ";
    };
    at = Math.max(at, cameAt(el));
    part();
    for (const node of childrenOf(el)) {
      if (node instanceof Text && isTextVisible(node, el)) add(node.data, el, Math.max(at, cameAt(node)), inside);
      else if (line && (node instanceof Text || node instanceof HTMLBRElement)) line.text += " ";
      else if (node instanceof Element) visit(node, at, inside);
    }
    part();
  };
  if (document.body) visit(document.body, Math.round(performance.timeOrigin), { aside: false, named: false, row: false });
  return found.map((each) => ({ ...each, text: squeeze(each.text).slice(0, LONGEST_LINE) }));
}
