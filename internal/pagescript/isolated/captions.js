// The words that stand beside or above a field that no label names.

/** @typedef {{text: string, box: Area, label: boolean, heading: boolean}} Chunk */

/** @param {Element} el @returns {Element[]} the fields in it that a person can see or use */
function liveFields(el) {
  return entryOf(el).fields.filter((field) => field.matches(FIELD) && roleOf(field) !== "listbox" && !field.matches("[role=combobox] [aria-readonly=true], [aria-hidden=true][tabindex='-1']") && !isUnrendered(field) && isRoomy(rectOf(field)));
}

/**
 * A styled field is often a bare input inside a drawn frame, with chips or an icon beside it.
 * @param {Element} el
 * @returns {Element} that frame, or the element itself
 */
function widgetOf(el) {
  return remember("widget", el, () => {
    let widget = editorAround(el) ?? el;
    if (widget !== el || !/^(textbox|searchbox|combobox|spinbutton)$/.test(roleOf(el))) return widget;
    let depth = 0;
    for (let at = parentOf(el); at && at !== document.body && depth++ < 6; at = parentOf(at)) {
      if (entryOf(at).fields.length > 6 || liveFields(at).some((field) => field !== el && !holds(field, el))) break;
      if (rectOf(at).height > Math.max(3 * rectOf(el).height, 110) || /^(t[dhr]|form|fieldset|label)$/.test(at.localName) || at.querySelector("label")) break;
      const style = styleOf(at);
      const drawn = parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none" || style.cursor === "text";
      if (roleOf(at) === "combobox" || (drawn && (styleOf(el).borderBottomWidth === "0px" || (roleOf(el) === "combobox" && isErased(el))))) widget = at;
      if (widget === at && style.cursor !== "text" && roleOf(parentOf(at) ?? at) !== "combobox") break;
    }
    return widget;
  });
}

/** @param {Element} el @returns {string} what a custom list shows as chosen */
function chosenText(el) {
  const widget = widgetOf(el);
  return squeeze(shownText(widget, (each) => {
    if (each === widget) return undefined;
    if ((isLifted(each) || each.matches("[role=listbox], [role=menu]")) && isFloating(each, widget)) return "";
    // Only the style may set one choice apart from the next.
    return each.className && each.previousElementSibling?.className === each.className ? ` ${shownText(each)}` : undefined;
  }));
}

/** Whether the element hangs outside the widget's box, as an open list does. @param {Element} el @param {Element} widget */
function isFloating(el, widget) {
  return rectOf(el).bottom > rectOf(widget).bottom + 4 || rectOf(el).top < rectOf(widget).top - 4;
}

/** A word between two ways of doing something names neither. */
const CONJUNCTION = /^(or|and|oder|und|ou|et|o|y|或|または)\W*$/i;

/**
 * Gathers the runs of text in a node, in the given direction.
 * @param {Node} node
 * @param {boolean} backwards
 * @param {(Chunk | Element)[]} found text, and the fields that come between
 */
function gather(node, backwards, found) {
  if (found.length >= 24) return;
  if (node instanceof Text) {
    const parent = parentOf(node);
    if (parent && /[\p{L}\p{N}]/u.test(node.data) && isTextVisible(node, parent)) found.push({ text: squeeze(node.data), box: rangeOf(node).getBoundingClientRect(), label: false, heading: closest(parent, levelOf) !== null });
    return;
  }
  if (!(node instanceof Element) || isUnrendered(node)) return;
  if (node.matches(FIELD)) return void (isVisible(node) && found.push(node));
  if (/^(button|link|toolbar|menu|tablist|navigation)$/.test(roleOf(node))) return;
  if (node.getAttribute("aria-hidden") === "true" && /^\d+$/.test(entryOf(node).text)) return; // an editor's line numbers
  const label = node instanceof HTMLLabelElement;
  // A label in use belongs to its own field.
  if (label && node.control && isVisible(node.control)) return void found.push(node.control);
  if (!entryOf(node).fields.length && (label || ownTextNodes(node).length)) {
    const text = squeeze(shownText(node));
    if (/[\p{L}\p{N}]/u.test(text)) found.push({ text, box: rangeOf(node).getBoundingClientRect(), label, heading: closest(node, levelOf) !== null });
    return;
  }
  const children = [...childrenOf(node)];
  for (const child of backwards ? children.reverse() : children) gather(child, backwards, found);
}

/** @param {Element} el @param {boolean} backwards @returns {(Chunk | Element)[]} what stands before or after it, nearest first */
function neighbours(el, backwards) {
  /** @type {(Chunk | Element)[]} */
  const found = [];
  let depth = 0;
  for (let at = /** @type {Element | null} */ (el); at && at !== document.body && depth++ < 7; at = parentOf(at)) {
    let looked = 0;
    const step = (/** @type {Node} */ node) => (backwards ? node.previousSibling : node.nextSibling);
    for (let node = step(at); node && looked++ < 50; node = step(node)) gather(node, backwards, found);
    if (found.length >= 12) break;
  }
  return found;
}

/** @param {Chunk | Element | undefined} item @returns {item is Chunk} */
function isText(item) {
  return item !== undefined && !(item instanceof Element) && item.text.length <= 200;
}

/** @param {Area} a @param {Area} b */
function onOneLine(a, b) {
  return Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.bottom - a.top, b.bottom - b.top) / 3;
}

/** @param {Element} el @returns {string} the header of the column that it stands in */
function columnHeader(el) {
  const cell = el.closest("td");
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return header?.localName === "th" && roleOf(header) === "columnheader" ? squeeze(shownText(header)) : "";
}

/** A link is no caption, unless it is all that the cell before a field's says. @param {Element} el @returns {string} its words */
function linkedCaption(el) {
  const cell = el.closest("td")?.previousElementSibling;
  const link = cell && !cell.previousElementSibling && !entryOf(cell).fields.length && cell.querySelector("a[href]");
  return link && entryOf(link).text === entryOf(cell).text && !columnHeader(el) ? squeeze(shownText(link)) : "";
}

/** An editor is often put after the field that it replaces, which keeps the label. @param {Element} el @returns {string} that label */
function inheritedLabel(el) {
  if (!(roleOf(el) === "iframe" || isRichText(el) || editorAround(el))) return "";
  let depth = 0;
  const editor = closest(el, (each) => depth++ > 8 || (each.previousElementSibling?.localName === "textarea" && isUnrendered(each.previousElementSibling)));
  const replaced = depth <= 9 && editor?.previousElementSibling;
  return replaced ? squeeze(labelsOf(replaced).map((label) => shownText(label)).join(" ")) : "";
}

/** @param {Element} el @returns {string[]} */
function captionsOf(el) {
  if (inheritedLabel(el)) return [inheritedLabel(el)];
  if (/^(menu|menuitem|listitem|link|tab)$/.test(roleOf(el)) || (el.hasAttribute("aria-pressed") && nameOf(el))) return [];
  if (labelsOf(el).some(isVisible) || referenced(el, "aria-labelledby").some((each) => !holds(el, each) && isVisible(each))) return [];
  // A slider's caption stands by its track, wherever the thumb is.
  const widget = (roleOf(el) === "slider" && closest(el, (each) => Math.max(rectOf(each).width, rectOf(each).height) > 60)) || widgetOf(el);
  const sized = closest(widget, (each) => rectOf(each).height > 1.5) ?? widget;
  const box = rectOf(sized);

  if (/^(checkbox|radio|switch)$/.test(roleOf(el))) {
    const after = neighbours(widget, false)[0];
    const before = neighbours(widget, true)[0];
    const gap = (/** @type {Chunk} */ chunk) => Math.max(chunk.box.left - box.right, box.left - chunk.box.right);
    // Text after a box is its caption, unless the row begins with text, as in "Email [ ] Phone [ ]".
    const row = parentOf(widget);
    const leads = row !== null && liveFields(row).length > 1 && [...neighbours(liveFields(row)[0] ?? widget, true)].slice(0, 1)
      .some((item) => isText(item) && onOneLine(item.box, box) && !neighbours(liveFields(row).at(-1) ?? widget, false).slice(0, 1).some((last) => isText(last) && onOneLine(last.box, box)));
    if (isText(after) && onOneLine(after.box, box) && gap(after) < 80 && !leads) return [after.text];
    return [isText(before) && onOneLine(before.box, box) ? before.text : "", columnHeader(el)].filter(Boolean);
  }

  const before = neighbours(widget, true);
  const captions = [columnHeader(el)];
  const nearest = before[0];
  const linked = linkedCaption(el);
  if (linked && !(isText(nearest) && onOneLine(nearest.box, box))) return [linked];
  if (isText(nearest) && onOneLine(nearest.box, box)) {
    // A page's heading often shares its line with a search box at the other end.
    if (nearest.heading && box.left - nearest.box.right > 120) return captions.filter(Boolean);
    captions.unshift(nearest.text);
  } else {
    for (const item of before) {
      const area = item instanceof Element ? rectOf(item) : item.box;
      if (area.bottom > box.top + 4 || area.right <= box.left - 8 || area.left >= box.right) continue;
      if (isText(item) && box.top - area.bottom < 60) captions.unshift(item.text);
      break;
    }
  }
  // A hint or a toolbar may stand between a field and its caption: take the first words of the box that holds it alone.
  let depth = 0;
  for (let at = parentOf(widget); at && at !== document.body && depth++ < 5; at = parentOf(at)) {
    if (entryOf(at).fields.length > 12 || liveFields(at).some((field) => !holds(widget, field) && !holds(field, el))) break;
    /** @type {(Chunk | Element)[]} */
    const inside = [];
    gather(at, false, inside);
    const first = inside[0];
    if (!isText(first) || !before.some((item) => isText(item) && item.text === first.text)) continue;
    if (first.label || box.top - first.box.bottom < 80) captions.push(first.text);
    break;
  }
  return [...new Set(captions)].filter((caption) => caption && !CONJUNCTION.test(caption));
}
