// The flat tree, as it is rendered through shadow roots and slots, and an index
// of its words that follows each mutation, so that a look costs little on a large page.

/**
 * @typedef {object} Entry
 * @property {Element} el
 * @property {string} text everything written inside it, folded, visible or not
 * @property {string} attrs the naming attributes inside it, folded
 * @property {string} own its own naming attributes, folded
 * @property {Entry[]} kids
 * @property {Element[]} fields the fields and pickers inside it, in order
 * @property {Element[]} special frames, dialogs and elements labelled from elsewhere
 */

const NAMING = ["aria-label", "placeholder", "title", "alt", "aria-placeholder", "data-placeholder", "data-tooltip",
  "data-tooltip-content", "data-original-title", "data-bs-original-title", "data-bs-title", "data-tip"];
const INDEXED = new Set([...NAMING, "value", "type", "role", "slot", "name", "contenteditable", "aria-labelledby", "aria-modal", "aria-haspopup", "tabindex"]);
const UNSPOKEN = new Set(["script", "style", "template", "noscript", "head", "datalist", "desc", "defs"]);
const FIELD = `input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image]), textarea, select,
  [contenteditable]:not([contenteditable=false]), [role=textbox], [role=searchbox], [role=combobox], [role=listbox], [role=slider],
  [role=spinbutton], [role=checkbox], [role=radio], [role=switch], [role=radiogroup]`;
const PICKER = `[aria-haspopup]:not([aria-haspopup=false]), [class*=dropdown i][tabindex], [class*=select i][tabindex]`;
const SPECIAL = "iframe, frame, dialog, [aria-modal=true], [role=dialog], [role=alertdialog], [aria-labelledby], meta";
const NOTABLE = `${FIELD}, ${PICKER}, ${SPECIAL}`;
/** @type {Element[]} */
const NO_ELEMENTS = [];

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {Set<ShadowRoot>} */
const shadowRoots = new Set();
/** @type {WeakMap<Element, Entry>} */
let entries = new WeakMap();
/** @type {WeakSet<Node>} nodes that may have changed unseen, while out of the document */
const arrived = new WeakSet();
/** @type {MutationObserver | null} */
let observer = null;
/** @type {Document | null} */
let watchedDocument = null;
let mutations = 0;

/** @type {WeakMap<Node, number>} */
const ids = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const nodesByID = new Map();
let idBase = 0;
let lastID = 0;

/** @param {Node} node */
function idOf(node) {
  let id = ids.get(node);
  if (!id) {
    id = ++lastID;
    ids.set(node, id);
    nodesByID.set(id, new WeakRef(node));
  }
  return idBase + id;
}

/** @param {number | undefined} id @returns {HTMLElement | null} */
function elementOf(id) {
  const node = nodesByID.get((id ?? 0) - idBase)?.deref();
  return node?.isConnected ? /** @type {HTMLElement} */ (node) : null;
}

/** Folds away case, width, spacing and dashes; looser than any rung, so that the index misses nothing. @param {string} text */
function fold(text) {
  if (/^[ -~\n\t]*$/.test(text)) return text.replace(/[\s-]+/g, "").toLowerCase();
  return text.normalize("NFKC").toUpperCase().toLowerCase().replace(/[\s\p{Cf}\p{Pd}−]+|\uFE0F/gu, "")
    .replaceAll("ς", "σ").replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');
}

/** @param {string | null | undefined} text */
function squeeze(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/** @param {Element} el */
function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el) ?? null;
}

/** @param {Element} el @returns {Iterable<Node>} */
function childrenOf(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  const nodes = [];
  for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) nodes.push(node);
  return nodes;
}

/** @param {Node} node @returns {HTMLElement | null} */
function parentOf(node) {
  return remember("parent", node, () => flatParent(node));
}

/** @param {Node} node @returns {HTMLElement | null} */
function flatParent(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return /** @type {HTMLElement} */ (parent.host);
  if (!(parent instanceof Element)) return null;
  const closed = closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll("slot")].find((each) => each.assignedNodes().includes(node))
    : /** @type {Element} */ (node).assignedSlot;
  return slot ?? /** @type {HTMLElement} */ (parent);
}

/** @param {Element | null} el @param {(el: HTMLElement) => unknown} test @returns {HTMLElement | null} */
function closest(el, test) {
  for (let at = /** @type {HTMLElement | null} */ (el); at; at = parentOf(at)) if (test(at)) return at;
  return null;
}

/** @param {Element} outer @param {Element | null} inner */
function holds(outer, inner) {
  return closest(inner, (el) => el === outer) !== null;
}

/** @param {Element} el @param {string} attribute @returns {Element[]} the elements that an id list names */
function referenced(el, attribute) {
  const root = /** @type {Document} */ (el.getRootNode());
  return (el.getAttribute(attribute) ?? "").split(/\s+/).flatMap((id) => (id && root.getElementById(id)) || []);
}

/** @param {Node | null} node */
function invalidate(node) {
  for (let fromLight = true; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
    if (node instanceof Element) {
      entries.delete(node);
      if (fromLight) shadowOf(node)?.querySelectorAll("slot").forEach(invalidate);
    }
    fromLight = !(node instanceof ShadowRoot);
  }
}

/** @param {MutationRecord[]} records */
function absorb(records) {
  if (!records.length) return;
  mutations++;
  noteWritten(records);
  noteTimes(records);
  noteChanges(records);
  if (records.length > 5000) entries = new WeakMap();
  else {
    for (const record of records) {
      if (record.attributeName && !INDEXED.has(record.attributeName)) continue;
      record.addedNodes.forEach((node) => arrived.add(node));
      invalidate(record.target);
    }
  }
  announceChange();
}

/** @param {Node} root */
function watch(root) {
  unsearched.add(root);
  observer ??= new MutationObserver(absorb);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** @param {ShadowRoot} root */
function adoptRoot(root) {
  if (root.mode === "closed") closedRoots.set(root.host, root);
  if (!observer) return;
  invalidate(root.host);
  announceChange();
}

/** @param {Element} el */
function ownWords(el) {
  let words = "";
  if (!el.hasAttributes()) return words;
  for (const name of el.getAttributeNames()) if (NAMING.includes(name)) words += ` ${el.getAttribute(name)}`;
  return words && fold(words);
}

/** @param {Element} el @param {boolean} [anew] @returns {Entry} */
function entryOf(el, anew = false) {
  anew = arrived.delete(el) || anew;
  const known = anew ? undefined : entries.get(el);
  if (known) return known;

  const own = ownWords(el);
  /** @type {Entry} */
  const entry = { el, text: "", attrs: own, own, kids: [], fields: NO_ELEMENTS, special: NO_ELEMENTS };
  entries.set(el, entry);
  const tag = el.localName;
  if (UNSPOKEN.has(tag)) return entry;
  /** @type {Element[]} */
  const fields = [];
  /** @type {Element[]} */
  const special = [];
  if (el.matches(NOTABLE)) {
    if (el.matches(FIELD) || el.matches(PICKER)) fields.push(el);
    if (el.matches(SPECIAL)) special.push(el);
  }
  const root = shadowOf(el);
  if (root && !shadowRoots.has(root)) {
    shadowRoots.add(root);
    watch(root);
  }
  const text = [tag === "input" ? fold(buttonText(el)) : ""];
  const attrs = [own];
  for (const node of tag === "textarea" || tag === "iframe" ? [] : childrenOf(el)) {
    if (node.nodeType === Node.TEXT_NODE) text.push(fold(/** @type {Text} */ (node).data));
    if (node.nodeType !== Node.ELEMENT_NODE) continue;
    const kid = entryOf(/** @type {Element} */ (node), anew);
    entry.kids.push(kid);
    text.push(kid.text);
    if (kid.attrs) attrs.push(kid.attrs);
    for (const field of kid.fields) fields.push(field);
    for (const each of kid.special) special.push(each);
  }
  entry.text = text.join("");
  entry.attrs = attrs.join(" ").trim();
  if (fields.length) entry.fields = fields;
  if (special.length) entry.special = special;
  return entry;
}

/** Brings the index up to date. @returns {Entry} the whole document's entry */
function index() {
  if (observer) absorb(observer.takeRecords());
  if (watchedDocument !== document) watch((watchedDocument = document));
  return entryOf(document.documentElement ?? document.createElement("html"));
}

/** @param {string} selector @returns {Element[]} */
function queryAll(selector) {
  const found = [...document.querySelectorAll(selector)];
  for (const root of shadowRoots) {
    if (root.isConnected) for (const el of root.querySelectorAll(selector)) found.push(el);
    else shadowRoots.delete(root);
  }
  return found;
}

/** @returns {HTMLElement | null} */
function focused() {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return /** @type {HTMLElement | null} */ (el);
}

/** @param {number} x @param {number} y @returns {Element | null} what a click there would land on */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let root = el && shadowOf(el); el && root; root = shadowOf(el)) {
    const inner = root.elementFromPoint(x, y);
    if (inner && inner !== el && inner.getRootNode() === root) el = inner;
    // Over slotted text the answer is the host again, though the click goes through the slot.
    else return root.elementsFromPoint(x, y).find((each) => each.getRootNode() === root) ?? el;
  }
  return el;
}
