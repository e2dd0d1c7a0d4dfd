// Tells what a person does, for a recording. Each gesture is described as it
// arrives, before the page hears of it and can change.

/** A press that moves further than this before its release is a drag. */
const DRAG_PIXELS = 16;
const MOST_LINES = 600;
const PRIVATE_FIELD = "[type=password], [autocomplete*=password i], [autocomplete=one-time-code i], [autocomplete=cc-number i], [autocomplete=cc-csc i]";

/** @type {WeakSet<Element>} a password stays one when the page shows it in clear */
const privateFields = new WeakSet();
/** @type {Element | null} the field whose edits are being told */
let edited = null;
/** @type {{el: Element, x: number, y: number} | null} */
let pressed = null;
/** @type {Element[]} */
let hovered = [];

/** @returns {string[]} the text on show, block by block */
function lines() {
  /** @type {string[]} */
  const found = [];
  /** @type {(entry: Entry) => void} */
  const visit = ({ el, text, kids }) => {
    if (!text || found.length >= MOST_LINES || isUnrendered(el) || isErased(el) || isRichText(el) || el.matches("select, textarea")) return;
    if (ownTextNodes(el).length && text.length <= LONGEST_CONTROL) found.push(squeeze(shownText(el)));
    else kids.forEach(visit);
  };
  visit(index());
  return found.filter(Boolean);
}

/** @param {Element} hit @returns {Element} the control that a click on the element is meant for */
function meantBy(hit) {
  const owner = closest(hit, (el) => isControl(el) || (el instanceof HTMLLabelElement && el.control) || isPlainControl(entryOf(el)));
  if (owner instanceof HTMLLabelElement && owner.control && faceOf(owner.control)) return owner.control;
  const meant = owner ?? closest(hit, (el) => entryOf(el).text.length <= LONGEST_CONTROL && el.matches(PICKER)) ?? closest(hit, (el) => !(el instanceof SVGElement)) ?? hit;
  if (isControl(meant) || meant.localName === "canvas" || nameOf(meant) || squeeze(shownText(meant))) return meant;
  // An icon is called what the menu that it opens is.
  return closest(meant, (el) => reacts(el) && nameOf(el) !== "") ?? meant;
}

/** @param {Element} el @returns {{row: string[], leads: boolean}} */
function rowTexts(el) {
  /** @type {string[]} */
  const row = [];
  let leads = false;
  /** @type {(entry: Entry) => void} */
  const visit = ({ el: each, kids }) => {
    if (each === el) leads = entryOf(el).text !== "" && !row.some((text) => /\p{L}/u.test(text));
    else if (isUnrendered(each) || isErased(each) || roleOf(each) === "button" || each.localName === "select") return;
    else if (each instanceof HTMLInputElement) row.push(each.type === "text" && !privateFields.has(each) ? each.value : "");
    else if (holds(each, el)) {
      for (const node of childrenOf(each)) {
        if (node instanceof Element) visit(entryOf(node));
        else if (node instanceof Text && isTextVisible(node, each)) row.push(squeeze(node.data));
      }
    } else if (ownTextNodes(each).length) row.push(squeeze(shownText(each)));
    else kids.forEach(visit);
  };
  const box = rowAround(el);
  if (box) visit(entryOf(box));
  const texts = row.filter((text) => /[\p{L}\p{N}]/u.test(text) && text.length <= 80);
  // What the rows on both sides say too, such as "edit", does not tell this one.
  const beside = [box?.previousElementSibling, box?.nextElementSibling].flatMap((each) => (each && each.localName === box?.localName && !each.querySelector("th:not([scope=row])") ? each : []));
  const common = (/** @type {string} */ text) => beside.length > 0 && beside.every((each) => [...each.querySelectorAll("*")].some((part) => entryOf(part).text === fold(text)));
  const own = texts.filter((text) => !common(text));
  return { row: (own.length ? own : texts).slice(0, 6), leads };
}

/** @param {Element} el @param {object} gesture */
function tellWithScreen(el, gesture) {
  const around = rowTexts(el);
  const kind = fieldKind(el, roleOf(el));
  const names = [nameOf(el), ...otherNames(el, kind), ...(kind ? captionsOf(el) : [])].filter((name) => name && name.length <= 80);
  const uncounted = names.map((name) => name.replace(/\s*\(?\d+\)?$/, "")).filter(Boolean);
  const texts = [...around.row, contextOf(el)].filter((text) => text && text.length <= 80);
  const passed = hovered.filter((each) => each.isConnected).map(idOf);
  const keys = [...KEY_ATTRIBUTES, "name"].flatMap((name) => el.getAttribute(name) || []);
  const screen = observe({ controls: true, ids: [idOf(el), ...passed], names: [...new Set([...names, ...uncounted, ...texts])], texts, keys, roles: ["group"], css: ["html"] });
  report({ gesture: { node: idOf(el), ...around, hovered: passed, text: lines(), drawn: el.localName === "canvas", ...gesture }, screen });
  hovered = [];
  edited = null;
}

/** @param {MouseEvent} event @returns {Element | null} */
function pointedAt(event) {
  const hit = elementAt(event.clientX, event.clientY);
  return hit && hit !== document.documentElement ? meantBy(hit) : null;
}

/** @param {MouseEvent} event */
function witnessPress(event) {
  const el = pointedAt(event);
  pressed = el && { el, x: event.clientX, y: event.clientY };
  if (!el) return;
  for (const field of queryAll(PRIVATE_FIELD)) privateFields.add(field);
  tellWithScreen(el, { kind: "press", op: event.button === 2 ? "right_click" : "click", point: [event.clientX, event.clientY] });
}

/** @param {MouseEvent} event */
function witnessRelease(event) {
  const from = pressed;
  pressed = null;
  const files = [.../** @type {DragEvent} */ (event).dataTransfer?.files ?? []];
  const zone = files.length > 0 && !from && pointedAt(event);
  if (zone) tellWithScreen(zone, { kind: "edit", op: "upload", values: files.map((file) => file.name) });
  if (from && Math.hypot(event.clientX - from.x, event.clientY - from.y) > DRAG_PIXELS && (event.type === "drop" || getSelection()?.isCollapsed)) {
    // What is dragged may be drawn under the pointer.
    const under = document.elementsFromPoint(event.clientX, event.clientY).find((each) => !holds(from.el, each) || each.localName === "canvas");
    const el = under && meantBy(under);
    if (el && el !== document.documentElement && el !== document.body) tellWithScreen(el, { kind: "drop", point: [event.clientX, event.clientY] });
  }
  report({ gesture: { kind: "release" } });
}

/** @param {Element} el */
function takesText(el) {
  return /^(text|rich|editor|set|step)$/.test(fieldKind(el, roleOf(el)));
}

/** @param {KeyboardEvent} event @param {Element} el @returns {boolean} whether what the key does is told as an edit, if at all */
function onlyEdits(event, el) {
  const command = (event.ctrlKey && !event.altKey) || event.metaKey;
  const kind = fieldKind(el, roleOf(el));
  if (kind === "select" || el.matches("[type=radio], [type=checkbox]")) return !command && (event.key !== "Enter" || kind === "select");
  if (!takesText(el)) return false;
  if (event.key === "Enter") return !command && !(el instanceof HTMLInputElement) && (event.shiftKey || !isChatBox(el));
  if (/^Arrow(Up|Down)$/.test(event.key)) return !(roleOf(el) === "combobox" || el.hasAttribute("aria-autocomplete"));
  if (event.key === "Escape" || /^F\d+$/.test(event.key)) return false;
  return !command || !/^[^acvxyz]$/i.test(event.key);
}

/** @param {Element} el @returns {boolean} whether the page is likely to take Enter for sending */
function isChatBox(el) {
  return el.getAttribute("enterkeyhint") === "send" || el.getAttribute("aria-multiline") === "false";
}

/** @param {KeyboardEvent} event */
function witnessKey(event) {
  const el = focused() ?? document.body;
  if (event.isComposing || /^(Shift|Control|Alt|AltGraph|Meta|OS|\w+Lock|Dead|Process|Unidentified)$/.test(event.key)) return;
  if (el.matches(PRIVATE_FIELD)) privateFields.add(el);
  if (event.key === "Enter" && takesText(el) && onlyEdits(event, el)) return void witnessTakenEnter(event, el);
  if (!onlyEdits(event, el)) tellKey(event, el);
}

/** Enter that a page keeps from making a new line has sent something. @param {KeyboardEvent} event @param {Element} el */
function witnessTakenEnter(event, el) {
  if (!(el instanceof HTMLTextAreaElement) || editorAround(el) || !el.value) return;
  const screen = observe({ controls: true, ids: [idOf(el)], css: ["html"] });
  const gesture = { kind: "key", node: idOf(el), key: { name: "Enter" }, text: lines() };
  setTimeout(() => {
    if (!event.defaultPrevented || el.value.includes("\n")) return;
    edited = null;
    report({ gesture, screen });
  });
}

/** @param {KeyboardEvent} event @param {Element} el */
function tellKey(event, el) {
  tellWithScreen(el, { kind: "key", key: { name: event.key, control: event.ctrlKey, alt: event.altKey, meta: event.metaKey, shift: event.shiftKey } });
}

/** @param {Element} el @returns {string[]} */
function heldValues(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => squeeze(option.label));
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name);
  return [stateOf(el)];
}

/** @param {Element} el @returns {Element} the date or the time that it is a box of, or itself */
function wholeField(el) {
  return closest(el, (each) => roleOf(each) === "group" && Object.values(segmentsOf(each) ?? {}).includes(el)) ?? el;
}

/** @param {Element | null} part */
function tellEdit(part) {
  if (!part || !/^(text|rich|editor|set|step|select|toggle|file)$/.test(fieldKind(part, roleOf(part)))) return;
  const el = wholeField(part);
  if (el.matches(PRIVATE_FIELD)) privateFields.add(el);
  const gesture = { kind: "edit", node: idOf(el), values: heldValues(el), secret: privateFields.has(el) };
  if (edited === el && !el.matches("[type=file]")) report({ gesture });
  else tellWithScreen(el, gesture);
  edited = el;
}

/** @type {Record<string, (event: any) => void>} */
const WITNESSES = {
  pointerdown: witnessPress,
  pointerup: witnessRelease,
  drop: witnessRelease,
  dblclick: () => report({ gesture: { kind: "press", op: "double_click" } }),
  pointerover(/** @type {MouseEvent} */ event) {
    const el = pointedAt(event);
    if (el && el !== hovered.at(-1)) hovered = [...hovered.slice(-11), el];
  },
  keydown: witnessKey,
  // A mask rewrites what was typed, and some editors raise no input event.
  keyup(/** @type {KeyboardEvent} */ event) {
    const el = focused();
    const writes = event.key.length === 1 || /^(Backspace|Delete)$/.test(event.key);
    if (el && takesText(el) && (wholeField(el) === edited ? writes || el !== edited : (writes && editorAround(el) && !event.ctrlKey && !event.metaKey) || (fieldKind(el, roleOf(el)) === "step" && event.key !== "Tab"))) tellEdit(el);
  },
  input(/** @type {Event} */ event) {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    tellEdit(shadowOf(target) ? focused() : target);
  },
};

/** @param {Event} event */
function witness(event) {
  if (!event.isTrusted) return;
  forgetLayout();
  index();
  WITNESSES[event.type]?.(event);
}

function watchPerson() {
  for (const type of Object.keys(WITNESSES)) addEventListener(type, witness, true);
}
