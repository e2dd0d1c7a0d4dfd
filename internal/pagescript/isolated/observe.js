// Answers a query with every element that might match, and their ancestors.
// Which of them does match is decided outside the page.

/**
 * @typedef {object} Query
 * @property {string[]} [names]
 * @property {string[]} [texts]
 * @property {string} [near]
 * @property {string[]} [roles]
 * @property {string[]} [keys]
 * @property {string[]} [css]
 * @property {number[]} [ids]
 * @property {number[]} [inside]
 * @property {number[]} [twisties]
 * @property {number[]} [values]
 * @property {boolean} [controls]
 * @property {boolean} [details]
 * @property {Sort[]} [items]
 * @property {string} [attribute]
 * @property {boolean} [hints]
 * @property {number} [over]
 * @property {boolean} [lines]
 * @property {boolean} [focus]
 * @property {boolean} [gist]
 */
/** @typedef {Map<Element, {alert?: string, passage?: string, stamps?: Record<string, string>, selectors?: string[]}>} Wanted */

const KEY_ATTRIBUTES = ["id", "data-testid", "data-test-id", "data-test", "data-cy", "data-qa", "data-automation-id"];
/** With more matches than this, only those near the anchor are described. */
const CROWD = 40;
const MOST_CONTROLS = 800;
const ALERTING = /(^|[\s_-])(error|errors|errorlist|errornote|alert|flash|toast|invalid-feedback)($|[\s_A-Z-])/;

/** @type {WeakMap<Element, string>} the browser's name for the frame that each frame element shows */
const frameNames = new WeakMap();

/** @param {string} text @param {boolean} stem @returns {string[]} pieces that anything matching the text must contain */
function wordsOf(text, stem) {
  const words = (text.normalize("NFKC").match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [text]).map(fold);
  return stem ? words.map((word) => (word.length > 3 ? word.replace(/(ies|es|s|y)$/, "") : word)) : words;
}

/** @param {Entry} entry @param {string[]} words */
function mentions(entry, words) {
  return words.every((word) => entry.text.includes(word) || entry.attrs.includes(word));
}

/** @param {Entry} entry @param {string[]} words @param {number} most @returns {number} how many smallest holders it has, counting no further than `most` */
function countHolders(entry, words, most) {
  if (!mentions(entry, words)) return 0;
  let count = 0;
  for (const kid of entry.kids) if ((count += countHolders(kid, words, most - count)) > most) break;
  return count || 1;
}

/** @param {Entry} top @param {Entry[]} roots @param {string} name @param {Wanted} wanted */
function findNamed(top, roots, name, wanted) {
  const words = wordsOf(name, true);
  const length = fold(name).length;
  const want = (/** @type {Element | null | undefined} */ el) => el && !wanted.has(el) && wanted.set(el, {});
  /** @type {(entry: Entry, fieldsBefore: number) => void} */
  const visit = (entry, fieldsBefore) => {
    const { el } = entry;
    let smallest = true;
    let before = fieldsBefore + (entry.fields[0] === el ? 1 : 0);
    for (const kid of el instanceof HTMLSelectElement ? [] : entry.kids) {
      if (mentions(kid, words)) {
        smallest = false;
        visit(kid, before);
      }
      before += kid.fields.length;
    }
    const ownText = () => [...el.childNodes].some((node) => node instanceof Text && words.every((word) => fold(node.data).includes(word)));
    const direct = smallest || (entry.kids.length < 50 && ownText());
    if (direct || entry.text.length <= length + 8 || (entry.own && words.some((word) => entry.own.includes(word))) || isControl(el) || el.localName in TITLE_CHILD || roleOf(el) === "heading") want(el);
    if (el instanceof HTMLLabelElement) want(el.control);
    const after = el instanceof HTMLLabelElement && el.control?.nextElementSibling;
    if (after) entryOf(after).fields.slice(0, 60).filter(inheritedLabel).forEach(want);
    if (!direct || isUnrendered(el) || closest(el, (each) => roleOf(each) === "button" || (each instanceof HTMLLabelElement && each.control && isVisible(each.control)))) return;
    // These words may be the caption of a field near by, or the header of a column of them.
    const column = el.closest("th")?.closest("table");
    const near = column ? entryOf(column).fields : top.fields.slice(Math.max(0, fieldsBefore - 2), before + 8);
    for (const field of near) {
      if (!isUnrendered(field) && remember("captions", field, () => captionsOf(field)).some((caption) => words.every((word) => fold(caption).includes(word)))) want(field);
    }
  };
  for (const root of roots) if (mentions(root, words)) visit(root, root === top ? 0 : Math.max(0, top.fields.indexOf(root.fields[0] ?? root.el)));
  for (const el of top.special) {
    const by = referenced(el, "aria-labelledby").map((each) => entryOf(each).text + entryOf(each).attrs).join("");
    if (by && words.every((word) => by.includes(word))) want(el);
  }
}

/** A heading owns what follows it, up to the next of its rank. @param {Element[]} anchors @param {Wanted} wanted */
function findSectionEnds(anchors, wanted) {
  const headings = anchors.flatMap((el) => closest(el, levelOf) ?? []);
  if (!headings.length) return;
  const all = queryAll(selectorFor("heading"));
  for (const heading of headings) {
    const at = all.indexOf(heading);
    const peer = (/** @type {Element} */ el) => levelOf(el) <= levelOf(heading) && isVisible(el);
    for (const el of [heading, all.slice(at + 1).find(peer), all.slice(0, at).findLast(peer)]) if (el && !wanted.has(el)) wanted.set(el, {});
  }
}

/** @param {Entry} entry @param {Wanted} wanted */
function findControls(entry, wanted) {
  const { el } = entry;
  if (isUnrendered(el) && !el.matches("input, select, area")) return;
  const role = roleOf(el);
  const control = isControl(el) || entry.fields[0] === el;
  const live = (/^(alert|status)$/.test(role) || el.hasAttribute("aria-live") || ALERTING.test(`${el.getAttribute("class")} ${el.getAttribute("id")}`))
    && !control && entry.text && entry.text.length < 600 && !entry.fields.length;
  if (live && isVisible(el)) wanted.set(el, { alert: squeeze(shownText(el)) });
  else if (control || /^(heading|dialog|alertdialog|table|grid)$/.test(role) || isPlainControl(entry)) {
    if (faceOf(el) && !wanted.has(el)) wanted.set(el, {});
  }
  if (el.localName === "select" || (el.localName === "svg" && !entry.text && !entry.attrs) || isRichText(el)) return;
  for (const kid of entry.kids) findControls(kid, wanted);
}

/** @param {Entry} top @param {Wanted} wanted @returns {number} how many were left out, for being too many and out of view */
function findMostControls(top, wanted) {
  /** @type {Wanted} */
  const all = new Map();
  findControls(top, all);
  let omitted = 0;
  let seen = 0;
  for (const [el, found] of all) {
    const kept = ++seen <= MOST_CONTROLS || found.alert || (seen - omitted <= 1.5 * MOST_CONTROLS && (el.matches(FIELD) || isRoomy(intersect(rectOf(el), viewport()))));
    if (!kept && !wanted.has(el)) omitted++;
    else wanted.set(el, { ...found, ...wanted.get(el) });
  }
  return omitted;
}

/** Whether a role-less element is one clickable thing, rather than a part of one or a list of them. @param {Entry} entry @returns {boolean} */
function isPlainControl(entry) {
  const { el } = entry;
  if (entry.text.length > LONGEST_CONTROL || entry.fields.length || (!entry.text && !entry.attrs && !el.matches("svg, img, i, [id]")) || !reacts(el)) return false;
  return remember("plain", el, () => {
    const parent = parentOf(el);
    if (closest(parent, (each) => isControl(each) || each instanceof HTMLLabelElement || (reacts(each) && isPlainControl(entryOf(each))))) return false;
    const list = entry.kids.length > 1 && entry.kids.every((kid) => kid.text && !isInline(kid.el) && repeats(kid.el));
    const around = styleOf(el).cursor !== "pointer" && [...el.querySelectorAll("*")].some((each) => styleOf(each).cursor === "pointer");
    return !list && !around && !(el instanceof HTMLLabelElement && el.control) && !el.querySelector(REAL_CONTROL);
  });
}

/** Chrome's Recorder names an element by any piece of its text, which Puppeteer writes so. */
const TEXT_SELECTOR = /^::-p-text\((.+)\)$/s;

/** @param {string} selector @returns {Element[]} for a piece of text, its smallest holders; those that say no more if there are any */
function selectedBy(selector) {
  const piece = squeeze(TEXT_SELECTOR.exec(selector)?.[1]?.replace(/\\(.)/g, "$1"));
  if (!piece) return queryAll(selector);
  const written = (/** @type {Element} */ el) => squeeze(buttonText(el) || el.textContent);
  /** @type {(entry: Entry) => Element[]} */
  const holders = ({ el, text, kids }) => {
    if (!text.includes(fold(piece)) || isUnrendered(el)) return [];
    const inner = kids.flatMap(holders);
    return inner.length || !(written(el).includes(piece) && fold(shownText(el)).includes(fold(piece))) ? inner : [el];
  };
  const all = holders(index());
  const whole = all.filter((el) => written(el) === piece);
  return whole.length ? whole : all;
}

/** @param {Query} query @param {Entry} top @param {Element | null} obstacle @returns {{wanted: Wanted, partial: boolean, omitted: number}} */
function select(query, top, obstacle) {
  /** @type {Wanted} */
  const wanted = new Map();
  const want = (/** @type {Element | null} */ el) => el && !wanted.has(el) && wanted.set(el, {});
  let partial = false;
  /** @type {Element[]} */
  let anchors = [];
  for (const text of query.texts ?? []) {
    const found = findPassages(top, text, wanted);
    findSectionEnds(found, wanted);
    if (text === query.near) anchors = found;
  }
  for (const [i, name] of (query.names ?? []).entries()) {
    const words = wordsOf(name, true);
    const crowded = i === 0 && anchors.length > 0 && anchors.length <= CROWD && countHolders(top, words, CROWD) > CROWD;
    const roomy = (/** @type {Element} */ el) => countHolders(entryOf(parentOf(el) ?? el), words, CROWD) > CROWD;
    findNamed(top, crowded ? anchors.map((el) => entryOf(closest(el, roomy) ?? el)) : [top], name, wanted);
    partial ||= crowded;
  }
  for (const role of query.roles ?? []) for (const el of queryAll(selectorFor(role))) if (roleOf(el) === role) want(el);
  for (const key of query.keys ?? []) queryAll([...KEY_ATTRIBUTES, "name"].map((name) => `[${name}="${CSS.escape(key)}"]`).join()).forEach(want);
  for (const selector of query.css ?? []) {
    for (const el of selectedBy(selector)) wanted.set(el, { ...wanted.get(el), selectors: [...(wanted.get(el)?.selectors ?? []), selector] });
  }
  // A name or a selector often falls on the wrapper of the field that is meant.
  for (const el of [...wanted.keys()]) {
    const { fields, own } = entryOf(el);
    if (fields.length <= 4 && (own || query.keys || query.css || el.localName in TITLE_CHILD || el.hasAttribute("aria-labelledby"))) fields.forEach(want);
  }
  if (document.body && isRichText(document.body)) want(document.body);
  for (const id of query.ids ?? []) want(elementOf(id));
  for (const el of (query.inside ?? []).map(elementOf)) {
    if (!el) continue;
    findControls(entryOf(el), wanted);
    blankButtonsIn(el).forEach(want);
  }
  for (const el of (query.twisties ?? []).map(elementOf)) want(el && twistyOf(el));
  if (query.focus && focused() !== document.body) want(focused());
  if (obstacle) findControls(entryOf(obstacle), wanted);
  want(obstacle);
  const omitted = query.controls ? findMostControls(top, wanted) : 0;
  for (const el of top.special) if (roleOf(el) === "iframe" && isVisible(el)) want(el);
  for (const el of [...wanted.keys()]) if (!isUnrendered(el) && isFragment(el)) want(closest(el, (each) => !isFragment(each)));
  // Text inside a control stands for that control, which must then be known.
  for (const el of [...wanted.keys()]) want(closest(parentOf(el), (each) => isControl(each) || levelOf(each) || each instanceof HTMLLabelElement));
  if (query.names) for (const el of [...wanted.keys()]) want(labelledBy(el));
  return { wanted, partial, omitted };
}

/** @param {Query} query */
function observe(query) {
  const top = index();
  for (const selector of query.css ?? []) {
    try {
      if (!TEXT_SELECTOR.test(selector)) document.createDocumentFragment().querySelector(selector);
    } catch {
      return { badSelector: selector };
    }
  }
  const obstacle = query.hints ? obstacleOf(query.over ? elementOf(query.over) : null) : null;
  const { wanted, partial, omitted } = select(query, top, obstacle);
  /** @type {Set<Element>} */
  const shown = new Set();
  for (const el of wanted.keys()) closest(el, (each) => shown.has(each) || !shown.add(each));

  /** @type {object[]} */
  const nodes = [];
  /** @type {(entry: Entry, parent: number | undefined) => void} */
  const emit = (entry, parent) => {
    const found = wanted.get(entry.el);
    const id = idOf(entry.el);
    nodes.push({ id, parent, ...outline(entry), ...(found && { ...describe(entry.el, wanted.size > 1, found.passage !== undefined), ...found, hints: query.hints && hintsOf(entry.el, obstacle), detail: query.details && detailOf(entry.el) }) });
    if (found && query.items && isOfSort(entry.el, query.items) && faceOf(entry.el)) Object.assign(nodes[nodes.length - 1] ?? {}, { item: itemOf(entry.el) });
    if (found && query.attribute) Object.assign(nodes[nodes.length - 1] ?? {}, { attribute: attributeNear(entry.el, query.attribute) });
    for (const kid of entry.kids) if (shown.has(kid.el)) emit(kid, id);
  };
  emit(top, undefined);
  if (query.lines) nodes[0] = { ...nodes[0], lines: proseLines() };

  /** @type {Record<number, string>} */
  const values = {};
  for (const id of query.values ?? []) {
    const el = elementOf(id);
    if (el) values[id] = stateOf(el);
  }
  const busy = activity(shown);
  wantChange();
  return { url: location.href, title: document.title, language: document.documentElement?.lang, nodes, values, partial, omitted, ...busy, signs: signs(query.gist) };
}
