// The value that a caption stands for.

/** @typedef {{caption?: string, marked?: boolean, value?: string, values?: string[], holder?: number}} Captioned */

const LONGEST_CAPTION = 80;

/** Whether markup or a colon says that it is a caption. @param {Node} node */
function isMarkedCaption(node) {
  const marked = node instanceof Element && /^(term|rowheader|columnheader|label)$/.test(roleOf(node));
  return marked || /[:：]$/.test(textOfNode(node));
}

/** @param {Node} node */
function textOfNode(node) {
  if (node instanceof Element) return roleOf(node) === "button" || isUnrendered(node) ? "" : cellText(node);
  const parent = parentOf(node);
  return node instanceof Text && parent && isTextVisible(node, parent) ? squeeze(node.data) : "";
}

/** @param {Node} node */
function saysSomething(node) {
  return /[^\s:：|=]/.test(textOfNode(node));
}

/** @param {Element} header @returns {string[] | undefined} the cells under it */
function columnUnder(header) {
  const table = closest(header, isTable);
  const content = table ? readDrawn(table) : {};
  const x = content.head?.indexOf(headerCell(header).text) ?? -1;
  return x < 0 ? undefined : content.rows?.map((cells) => cells[x] ?? "");
}

/**
 * Some lists put each dd before its dt, to show a figure first or because they mix the two up. Either may then be the caption.
 * @param {Element} el @param {Node[]} siblings @returns {Element | undefined} the other of its pair, in such a list
 */
function partnerInReversedList(el, siblings) {
  const parts = siblings.filter((node) => node instanceof Element).filter((each) => /^d[dt]$/.test(each.localName));
  const reversed = parts.length % 2 === 0 && parts.every((part, i) => part.localName === (i % 2 ? "dt" : "dd"));
  const at = parts.indexOf(el);
  return reversed && at >= 0 ? parts[at % 2 ? at - 1 : at + 1] : undefined;
}

/** @param {Element} caption with all that only wraps it @returns {Node[]} what shows its value */
function nodesBeside(caption) {
  const siblings = [...childrenOf(parentOf(caption) ?? caption)];
  const partner = partnerInReversedList(caption, siblings);
  if (partner) return [partner];
  const after = siblings.slice(siblings.indexOf(caption) + 1);
  const alike = (/** @type {Node} */ node) => node instanceof Element && node.localName === caption.localName && node.className === caption.className
    && Number(styleOf(node).fontWeight) >= 600 && Number(styleOf(caption).fontWeight) >= 600;
  const first = after.findIndex(saysSomething);
  const next = after[first];
  // A figure often stands above its caption.
  if (!next) return siblings.filter(saysSomething).length === 2 && !isMarkedCaption(caption) && !isInline(caption) ? siblings.filter((node) => node !== caption && saysSomething(node)) : [];
  if (isMarkedCaption(next) || (alike(next) && !isCell(caption))) {
    // In a row of captions, each value stands below its own.
    const { left, bottom } = rectOf(caption);
    const level = next instanceof Element && onOneLine(rectOf(next), rectOf(caption));
    return level ? after.filter((node) => node instanceof Element && Math.abs(rectOf(node).left - left) < 2 && rectOf(node).top >= bottom - 1 && !isMarkedCaption(node) && !alike(node)).slice(0, 1) : [];
  }
  const flowing = !(next instanceof Element) || isInline(next);
  if (!flowing && !isCell(caption) && roleOf(caption) !== "term") return [next];
  const end = after.findIndex((node, i) => i > first && (isMarkedCaption(node) || alike(node) || (flowing && node instanceof Element && !isUnrendered(node) && !isInline(node))));
  return after.slice(first, end < 0 ? undefined : end);
}

/** @param {Node[]} nodes @returns {string} */
function textOfRun(nodes) {
  const piece = (/** @type {Node} */ node) => (node instanceof Text ? (textOfNode(node) ? node.data : " ") : node instanceof Element && isInline(node) ? textOfNode(node) : ` ${textOfNode(node)} `);
  return squeeze(nodes.map(piece).join("")).replace(/^[:：]\s*/, "");
}

/** @param {Element} el @returns {Captioned} */
function captioned(el) {
  if (isTable(el) || isList(el) || isControl(el) || entryOf(el).text.length > 4 * LONGEST_CONTROL) return {};
  const text = squeeze(shownText(el));
  const [, start, rest] = /^([^:：]*[\p{L})]) ?[:：](?!\/\/) ?(.+)$/u.exec(text) ?? [];
  if (start && start.length <= LONGEST_CAPTION) return { caption: start, marked: true, value: rest };
  const [lead, ...others] = [...childrenOf(el)].filter(saysSomething);
  if (lead instanceof Text && others.length === 1 && /[\p{L})]\s*$/u.test(lead.data) && /\d/.test(textOfRun(others))) return { caption: squeeze(lead.data), value: textOfRun(others) };
  if (!text || text.length > LONGEST_CAPTION || closest(el, (each) => /^(alert|status)$/.test(roleOf(each)))) return {};

  const whole = closest(el, (each) => isCell(each) || roleOf(each) === "term" || each === document.body || [...childrenOf(parentOf(each) ?? each)].filter(saysSomething).length > 1) ?? el;
  const marked = isMarkedCaption(el) || isMarkedCaption(whole);
  const values = isCell(whole) && isHeader(whole) ? columnUnder(whole) : undefined;
  if (values) return values.length === 1 ? { caption: text, marked, value: values[0] } : { caption: text, marked, values };
  const nodes = isCell(whole) && isHeader(whole) ? [] : nodesBeside(whole);
  const [only, more] = nodes.filter(saysSomething);
  const holder = only instanceof Element && !more && !entryOf(only).fields.length ? idOf(only) : undefined;
  return only || (marked && !isHeader(whole)) ? { caption: text, marked, value: textOfRun(nodes), holder } : {};
}
