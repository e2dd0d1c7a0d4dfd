// Ids that need no memory: each is a hash of what most likely stays true of its node.

/** @param {string} text @param {number} seed @returns {number} 52 bits, never zero */
function wideHash(text, seed) {
  let [low, high] = [seed >>> 0, Math.floor(seed / 2 ** 32) ^ 0x2545f491];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x9e3779b1) ^ (high >>> 15);
    high = Math.imul(high ^ low, 0x85ebca6b) ^ (low >>> 13);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) || 1;
}

/**
 * Text goes by its words, so that a message which merely moves is not taken for a new one.
 * @param {Element} el @param {boolean} edited it is in a field @returns {string} empty if only its place tells it
 */
function lastingKey(el, edited) {
  if (el.getAttribute("id")) return `#${el.getAttribute("id")}`;
  if (el.matches(FIELD)) return el.hasAttribute("name") ? `${el.localName} named ${el.getAttribute("name")}` : "";
  const own = edited || el === document.body || el.matches(PICKER) ? "" : squeeze([...el.childNodes].map((node) => (node instanceof Text ? node.data : "")).join(""));
  return own && `${el.localName} saying ${own.slice(0, 200)}`;
}

/** Gives every node its id, before the isolated script would number them. @param {number} seed */
function identifyAll(seed) {
  /** @type {Map<string, number>} */
  const met = new Map();
  /** @type {(counts: Map<string, number>, key: string) => string} */
  const counted = (counts, key) => `${key} ${counts.set(key, (counts.get(key) ?? 0) + 1).get(key)}`;
  /** @type {(parent: ParentNode, parentID: number, edited: boolean) => void} */
  const visit = (parent, parentID, edited) => {
    const siblings = new Map();
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) ids.set(node, wideHash(node.data, seed));
      if (!(node instanceof Element)) continue;
      const key = UNSPOKEN.has(node.localName) ? "" : lastingKey(node, edited);
      const id = key ? wideHash(counted(met, key), seed) : wideHash(counted(siblings, node.localName), parentID);
      const el = node;
      ids.set(el, id);
      nodesByID.set(id, /** @type {WeakRef<Node>} */ (/** @type {unknown} */ ({ deref: () => el })));
      remember("listens", el, () => el.hasAttribute("onclick")); // asking the page would take an event
      if (el.shadowRoot) visit(el.shadowRoot, id + 1, edited);
      visit(el, id, edited || el.hasAttribute("contenteditable"));
    }
  };
  visit(document, seed, false);
}
