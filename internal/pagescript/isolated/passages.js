// Finds the smallest elements that show a text.

/**
 * What shows of some siblings, from one end, until there are `need` folded characters.
 * @param {Element} parent
 * @param {Node[]} nodes
 * @param {number} from
 * @param {1 | -1} step
 * @param {number} need
 * @returns {string}
 */
function shownRun(parent, nodes, from, step, need) {
  let text = "";
  for (let node; need > 0 && (node = nodes[from]); from += step) {
    let piece = node instanceof Text ? (isTextVisible(node, parent) ? node.data : " ") : "";
    if (node instanceof Element && !isUnrendered(node)) {
      const inner = isLong(node, need) ? [...childrenOf(node)] : null;
      piece = inner ? shownRun(node, inner, step > 0 ? 0 : inner.length - 1, step, need) : spacedText(node);
      if (!isInline(node) || standsApart(node)) piece = ` ${piece} `;
    }
    text = step > 0 ? text + piece : piece + text;
    need -= fold(piece).length;
  }
  return text;
}

/** Whether it holds so much more than is needed that reading all of it would be a waste. @param {Element} el @param {number} need */
function isLong(el, need) {
  return entryOf(el).text.length > 2 * need + 100 && el.localName !== "select" && !isRichText(el) && !isErased(el);
}

/** @param {string} text @param {string} word @param {number} most @returns {number[]} where the word stands, up to `most` times */
function placesOf(text, word, most) {
  const places = [];
  for (let at = text.indexOf(word); at >= 0 && places.length < most; at = text.indexOf(word, at + 1)) places.push(at);
  return places;
}

/** Whether a style sets an inline element apart, as a space would. @param {Element} el */
function standsApart(el) {
  if (!el.firstChild && rectOf(el).width > 3.5) return true; // a drawn bullet or a picture
  const { marginLeft, marginRight, paddingLeft, paddingRight } = styleOf(el);
  return Math.max(parseFloat(marginLeft) + parseFloat(paddingLeft), parseFloat(marginRight) + parseFloat(paddingRight)) > 3.5 || /icon|symbol/i.test(styleOf(el).fontFamily);
}

/** @param {Element} el @returns {string} its text, with spaces wherever a person sees a word end */
function spacedText(el) {
  return shownText(el, (each) => (each !== el && isInline(each) && (standsApart(each) || isControl(each)) ? ` ${spacedText(each)} ` : undefined));
}

/** @param {Element} el @param {1 | -1} side @returns {string} the rest of a word that the element is only a piece of, as in un<b>saved</b> */
function wordBeside(el, side) {
  const parent = parentOf(el);
  if (!parent || !isInline(el) || standsApart(el) || isControl(el)) return "";
  const next = side > 0 ? el.nextSibling : el.previousSibling;
  if (!next) return wordBeside(parent, side);
  const stressed = (/** @type {Element} */ each) => /^(b|strong|em|mark|u)$/.test(each.localName);
  const text = next instanceof Text ? next.data : next instanceof Element && isInline(next) && !standsApart(next) && stressed(next) !== stressed(el) ? shownText(next) : "";
  return (side > 0 ? /^[\p{L}\p{N}]+/u : /[\p{L}\p{N}]+$/u).exec(text)?.[0] ?? "";
}

/**
 * A text that no child shows whole lies across the edge of a child that holds its rarest word.
 * @param {Entry} entry
 * @param {string[]} words
 * @param {string} whole
 * @returns {string} the element's visible text, or of a long one only the parts that might hold the whole
 */
function passageOf({ el, text }, words, whole) {
  const need = whole.length + 8;
  if (!isLong(el, need)) return squeeze(wordBeside(el, -1) + spacedText(el) + wordBeside(el, 1));
  const places = words.map((word) => placesOf(text, word, CROWD)).reduce((a, b) => (b.length < a.length ? b : a));
  if (places.length >= CROWD) return squeeze(shownText(el));
  const nodes = [...childrenOf(el)];
  /** @type {Set<number>} */
  const edges = new Set();
  for (let i = 0, end = 0, next = 0, node; next < places.length && (node = nodes[i]); i++) {
    end += node instanceof Element ? entryOf(node).text.length : node instanceof Text ? fold(node.data).length : 0;
    for (; (places[next] ?? end) < end; next++) edges.add(i).add(i + 1);
  }
  const parts = [...edges].map((i) => squeeze(shownRun(el, nodes, i - 1, -1, need) + shownRun(el, nodes, i, 1, need)));
  return [...new Set(parts)].filter((part) => fold(part).includes(whole)).join(" … ");
}

/** @param {Element} el @param {string[]} words @returns {string} the identity of the text nodes that carry the words, unless the background wrote them */
function stampOf(el, words) {
  /** @type {(node: Node) => Node[]} */
  const carriers = (node) => {
    if (node instanceof Element) return words.some((word) => entryOf(node).text.includes(word)) ? [...childrenOf(node)].flatMap(carriers) : [];
    return node instanceof Text && words.some((word) => fold(node.data).includes(word)) ? [node] : [];
  };
  const nodes = carriers(el).slice(0, 8);
  return nodes.length && nodes.every(isAmbient) ? "ambient" : nodes.map(idOf).join();
}

/** What a read, a comparison or an exact condition needs. @param {Element} el */
function detailOf(el) {
  const text = squeeze(shownText(el));
  const files = el instanceof HTMLInputElement ? el.files?.length : undefined;
  const list = closest(parentOf(el), (each) => isTable(each) || isList(each) || (scrolls(each) && each !== document.scrollingElement));
  const series = list && seriesIn(list);
  return { windowed: series?.windowed || undefined, text, stamp: stampOf(el, wordsOf(text, false)), ...captioned(el), numbers: { scroll_top: Math.round(el.scrollTop), scroll_left: Math.round(el.scrollLeft), files } };
}

/** @param {Entry} top @param {string} text @param {Wanted} wanted @returns {Element[]} the smallest elements that show the text */
function findPassages(top, text, wanted) {
  const words = wordsOf(text, false);
  const whole = fold(text);
  /** @type {Element[]} */
  const found = [];
  /** @type {(entry: Entry) => boolean} */
  const visit = (entry) => {
    const { el } = entry;
    if (!words.every((word) => entry.text.includes(word)) || isUnrendered(el) || isRichText(el)) return false;
    let inside = false;
    for (const kid of entry.kids) inside = visit(kid) || inside;
    if (inside && (entry.kids.length > 50 || !ownTextNodes(el).some((node) => fold(node.data).includes(whole)))) return true;
    const passage = passageOf(entry, words, whole);
    if (!fold(passage).includes(whole)) return inside;
    const known = wanted.get(el);
    const joined = known?.passage && known.passage !== passage ? `${known.passage} … ${passage}` : passage;
    wanted.set(el, { ...known, passage: joined, stamps: { ...known?.stamps, [text]: stampOf(el, words) } });
    found.push(el);
    return true;
  };
  visit(top);
  for (const field of top.fields) {
    const value = /** @type {HTMLInputElement} */ (field).value ?? (field.hasAttribute("contenteditable") ? field.textContent : "");
    if (typeof value !== "string" || value.length < whole.length / 2 || !fold(value).includes(whole)) continue;
    if (!wanted.has(field)) wanted.set(field, {});
    found.push(field);
  }
  return found;
}
