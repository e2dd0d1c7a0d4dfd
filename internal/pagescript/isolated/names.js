// What a person would call an element. Names follow the accessible-name rules,
// over the flat tree, so that closed shadow roots count.

const NAMED_BY_CONTENT = new Set(["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "menuitemcheckbox", "menuitemradio",
  "option", "treeitem", "heading", "cell", "gridcell", "columnheader", "rowheader", "row", "tooltip"]);
/** @type {Record<string, string>} */
const TITLE_CHILD = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title", details: "summary" };

/** `labels` searches the whole document each time, so one table serves a look. @param {Element} el @returns {HTMLLabelElement[]} */
function labelsOf(el) {
  if (!/^(input|select|textarea|button|meter|output|progress)$|-/.test(el.localName)) return [];
  const root = /** @type {Document} */ (el.getRootNode());
  const wrapping = el.closest("label");
  const labels = wrapping && !wrapping.htmlFor && wrapping.control === el ? [wrapping] : [];
  if (!el.id || root.getElementById(el.id) !== el) return wrapping && wrapping.htmlFor === el.id ? [wrapping] : labels;
  // A few searches are cheaper than the table.
  const searches = remember("searches", root, () => ({ count: 0 }));
  if (++searches.count <= 4) return [...labels, .../** @type {NodeListOf<HTMLLabelElement>} */ (root.querySelectorAll(`label[for="${CSS.escape(el.id)}"]`))];
  const byID = remember("labels", root, () => {
    /** @type {Map<string, HTMLLabelElement[]>} */
    const table = new Map();
    for (const label of root.querySelectorAll("label")) table.set(label.htmlFor, [...(table.get(label.htmlFor) ?? []), label]);
    table.delete("");
    return table;
  });
  return [...labels, ...(byID.get(el.id) ?? [])];
}

/** @param {Element} el @returns {Element | null} the control that it is the label of */
function labelledBy(el) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  if (!el.id || isControl(el) || levelOf(el)) return null;
  const users = index().special.filter((each) => each.getAttribute("aria-labelledby") === el.id && each.getRootNode() === el.getRootNode());
  const controls = users.filter((each) => isControl(each) && !holds(each, el));
  return controls.length === 1 ? (controls[0] ?? null) : null;
}

/**
 * @param {Element} el
 * @param {Element} named the element whose name this is part of
 * @param {boolean} evenHidden
 * @returns {string}
 */
function contentName(el, named, evenHidden) {
  let text = "";
  for (const node of childrenOf(el)) {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || node === named || UNSPOKEN.has(node.localName)) continue;
    if (!evenHidden && (isUnrendered(node) || styleOf(node).visibility !== "visible" || node.getAttribute("aria-hidden") === "true")) continue;
    if (node.matches("select, textarea, input, [role=menu], [role=listbox], [role=group]")) {
      text += ` ${buttonText(node)} `;
      continue;
    }
    const given = node.getAttribute("aria-label")?.trim() || node.getAttribute("alt") || titleChild(node);
    const part = given || contentName(node, named, evenHidden);
    const words = part.trim() ? part : (node.getAttribute("title") ?? part);
    text += isInline(node) && !given ? words : ` ${words} `;
  }
  return text;
}

/** @param {Element} el */
function titleChild(el) {
  const tag = el instanceof SVGElement ? "title" : TITLE_CHILD[el.localName];
  const child = tag && [...el.children].find((each) => each.localName === tag);
  return child ? contentName(child, el, tag === "title") : "";
}

/** @param {Element} el @returns {string} the name that markup gives it, leaving out its content and hints */
function givenName(el) {
  const by = referenced(el, "aria-labelledby").map((each) => each.getAttribute("aria-label") || contentName(each, each, isUnrendered(each)));
  return squeeze(by.join(" ")) || squeeze(el.getAttribute("aria-label"))
    || squeeze(labelsOf(el).map((label) => contentName(label, el, isUnrendered(label))).join(" "))
    || squeeze(buttonText(el) || el.getAttribute("alt") || titleChild(el));
}

/** @param {Element} el @returns {string} */
function nameOf(el) {
  return remember("name", el, () => givenName(el)
    || (NAMED_BY_CONTENT.has(roleOf(el)) ? squeeze(contentName(el, el, isUnrendered(el))) : "")
    || squeeze(el.getAttribute("title") || el.getAttribute("placeholder") || el.getAttribute("aria-placeholder")));
}

/** Its own words name it too, unless what it holds continues their sentence. @param {Element} el @returns {string} those words, if it shows more */
function ownPiece(el) {
  if (entryOf(el).text.length > 4 * LONGEST_CONTROL || entryOf(el).kids.some((kid) => isRunningText(kid.el))) return "";
  const own = squeeze(ownTextNodes(el).map((node) => node.data).join(" "));
  return own === squeeze(shownText(el)) ? "" : own;
}

/** @param {Element} el @param {string} kind @returns {string[]} its other names */
function otherNames(el, kind) {
  const names = [];
  if (!/^(text|rich|editor|select|group)$/.test(kind) && entryOf(el).text.length <= 4 * LONGEST_CONTROL) {
    names.push(shownText(el), ownPiece(el));
  }
  for (const label of [...labelsOf(el), ...referenced(el, "aria-labelledby")]) {
    if (label === el) continue;
    // A label often carries a hint after its first words.
    names.push(shownText(label), firstText(label));
  }
  for (const attribute of NAMING) names.push(el.getAttribute(attribute) ?? "");
  if (kind === "rich") names.push(el.querySelector("[data-placeholder]")?.getAttribute("data-placeholder") ?? "");
  const name = nameOf(el);
  return [...new Set(names.map(squeeze))].filter((each) => each && each !== name);
}

/** Whether the element is words in a line of text, rather than an icon, a count or a block. @param {Element} el */
function isRunningText(el) {
  return /\p{L}/u.test(entryOf(el).text) && (isInline(el) || /^(b|strong|em|mark|u)$/.test(el.localName))
    && !/icon|symbol/i.test(styleOf(el).fontFamily) && el.getAttribute("aria-hidden") !== "true" && shownText(el).trim() !== "";
}

/** Whether the element is only a piece of a line, such as the part of a suggestion that is shown in bold. @param {Element} el @returns {boolean} */
function isFragment(el) {
  const parent = parentOf(el);
  if (!parent || !entryOf(el).text || isControl(el) || !(isInline(el) || isRunningText(el)) || entryOf(parent).kids.length > 50) return false;
  if (reacts(el) && !reacts(parent) && !closest(parent, isControl)) return false;
  const nodes = [...childrenOf(parent)];
  const at = nodes.indexOf(el);
  const continues = (/** @type {Node[]} */ side) => {
    const next = side.find((node) => (node instanceof Element ? node.localName === "br" || entryOf(node).text : node instanceof Text && /[\p{L}\p{N}]/u.test(node.data)));
    return next instanceof Element ? isRunningText(next) : next !== undefined;
  };
  return continues(nodes.slice(at + 1)) || continues(nodes.slice(0, at).reverse()) || isFragment(parent);
}

/** @param {Element} el @returns {string} its words up to the first line break or field */
function firstText(el) {
  let text = "";
  for (const node of childrenOf(el)) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element && !isUnrendered(node)) {
      if (isInline(node) && node.localName !== "small") text += shownText(node);
      else if (text.trim()) break;
      else text = node.matches(FIELD) ? "" : firstText(node);
    }
  }
  return text;
}

/** @param {Element} el */
function isItem(el) {
  return /^(row|listitem|article|treeitem)$/.test(roleOf(el));
}

/** @param {Element} el @returns {string} equal for siblings that are built alike */
function shapeOf(el) {
  let first = el.firstChild;
  while (first && !(first instanceof Element) && !/\S/.test(first.nodeValue ?? "")) first = first.nextSibling;
  return `${el.localName}.${el.getAttribute("class")?.match(/\S+/)?.[0] ?? ""}>${first?.nodeName ?? ""}`;
}

/** @param {Element} el */
function repeats(el) {
  const twins = [el.previousElementSibling, el.nextElementSibling].filter((each) => each?.localName === el.localName);
  return twins.some((each) => each && shapeOf(each) === shapeOf(el));
}

/** The other entries of a menu do not tell one of them apart. @param {Element} el @returns {Element} the list that it is a bare entry of, or itself */
function withSiblings(el) {
  const size = entryOf(el).text.length;
  const entry = closest(el, (each) => entryOf(each).text.length > size || each.localName === "li" || /^(menuitem|option|tab)/.test(roleOf(each)));
  return (entry && entryOf(entry).text.length === size && parentOf(entry)) || el;
}

/** @param {Element} el @returns {Element | null} the row or card that it stands in */
function rowAround(el) {
  return remember("row", el, () => findRow(el));
}

/** @param {Element} el @returns {Element | null} */
function findRow(el) {
  el = withSiblings(el);
  const size = entryOf(el).text.length;
  let depth = 0;
  const row = closest(parentOf(el), (each) => {
    const entry = entryOf(each);
    if (++depth > 8 || entry.text.length > 2000) return true;
    return entry.text.length > size && (isItem(each) || (!/^t[dh]$/.test(each.localName) && repeats(each) && contextWords(each, el) !== ""));
  });
  return row && depth <= 8 && entryOf(row).text.length <= 2000 ? row : null;
}

/** A link that the next row has too, such as Edit or Copy, names no row. @param {Element} row @param {Element} el @returns {string} */
function rowWords(row, el) {
  const beside = [row.previousElementSibling, row.nextElementSibling].filter((each) => each?.localName === row.localName);
  const common = beside.flatMap((each) => [...(each?.querySelectorAll("a[href]") ?? [])].map((link) => entryOf(link).text));
  return contextWords(row, el, common) || (common.length ? contextWords(row, el) : "");
}

/** @param {Element} box @param {Element} el @param {string[]} [common] the links to pass over @returns {string} the first words in the box that are not the element's own, nor a button's */
function contextWords(box, el, common = []) {
  if (box === el || isUnrendered(box) || isErased(box) || roleOf(box) === "button") return "";
  if (roleOf(box) === "link" && common.includes(entryOf(box).text)) return "";
  if (box instanceof HTMLLabelElement && box.control === el) return "";
  if (box instanceof HTMLInputElement) return box.type === "text" ? box.value : "";
  if (!holds(box, el) && ownTextNodes(box).length) return /[\p{L}\p{N}]/u.test(shownText(box)) ? squeeze(shownText(box)) : "";
  for (const node of childrenOf(box)) {
    const words = node instanceof Element ? contextWords(node, el, common) : node instanceof Text && isTextVisible(node, box) ? squeeze(node.data) : "";
    if (/[\p{L}\p{N}]/u.test(words)) return words;
  }
  return "";
}

/** @param {Element} el @returns {number} */
function levelOf(el) {
  return roleOf(el) === "heading" ? Number(el.getAttribute("aria-level") ?? el.localName[1]) || 2 : 0;
}

/** @param {Element} el @returns {string} the words that tell it from its twins: its row's, its group's or its heading's */
function contextOf(el) {
  const row = rowAround(el);
  const words = row && rowWords(row, withSiblings(el));
  if (words) return words;
  for (let at = el, parent = parentOf(el); parent; at = parent, parent = parentOf(at)) {
    // Bold words on a line of their own head their block.
    const lead = parent.firstElementChild;
    if (lead && lead !== at && /^(b|strong)$/.test(lead.localName) && lead.nextElementSibling?.localName === "br" && shownText(lead).trim()) return squeeze(shownText(lead));
    let looked = 0;
    for (let before = at.previousElementSibling; before && looked++ < 40; before = before.previousElementSibling) {
      const heading = levelOf(before) ? before : entryOf(before).text.length < 120 && before.querySelector("h1,h2,h3,h4,h5,h6,[role=heading]");
      if (heading && isVisible(heading)) return squeeze(shownText(heading));
    }
    const name = !isControl(parent) && roleOf(parent) !== "row" && givenName(parent);
    if (name) return name;
  }
  return "";
}

/** @param {string} text @returns {number} */
function hash(text) {
  let sum = 5381;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 33) ^ text.charCodeAt(i)) >>> 0;
  return sum;
}

/** @param {Element} el @returns {number} a hash of the words by which it was chosen */
function printOf(el) {
  const entry = entryOf(el);
  // What a field holds, and what a large box holds, may change without making it another.
  const text = el.matches(FIELD) || entry.text.length > LONGEST_CONTROL ? (el.closest("label")?.firstChild?.nodeValue ?? "") : entry.text;
  return hash(`${text} ${el.getAttribute("aria-label")} ${el.getAttribute("href")}`);
}

/** @param {Element} el */
function rowPrintOf(el) {
  const row = rowAround(el);
  return row ? hash(rowWords(row, withSiblings(el))) : 0;
}
