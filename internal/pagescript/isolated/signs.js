// What a page tells of an action's outcome, in the form of the Go type ui.Signs.

const LIVE = "[role=alert], [role=status], [aria-live], output";
const NOTICE = `${LIVE}, [aria-invalid=true], input[type=password], [class*=error i], [id*=error i], [class*=invalid i], [class*=danger i],
  [class*=negative i], [class*=fail i], [class*=alert i], [class*=toast i], [class*=flash i], [class*=snack i], [class*=notif i]`;
const MESSAGE_WORD = /\b(alert|toast|flash|snack|snackbar|notice|notification|message|banner|feedback|help)\b/;
const LONGEST_NOTICE = 400;
const MOST_NOTICES = 100;

/** @type {Set<Element>} the elements that may be notices, kept up to date so that a large page is searched only once */
const noticeable = new Set();
/** @type {Set<Node>} */
const unsearched = new Set();
/** @type {WeakMap<Node, boolean>} whether it was the background that last wrote a node */
const writtenByBackground = new WeakMap();
/** @type {WeakSet<Node>} the elements in which the background writes, as a clock's */
const ticking = new WeakSet();
/** A document that was there before this script has timers whose work cannot be told from an action's. */
const joinedLate = document.documentElement !== null;
/** In the form of the Go type ui.Changes. */
let changes = { own: false, background: false, restyled: false };
/** What was written between a gist and the action that follows it is none of that action's doing. */
let writtenSinceGist = false;
/** @type {HTMLInputElement[]} the fields that validation has turned down since the last action */
let turnedDown = [];

function forgetSigns() {
  changes = { own: false, background: writtenSinceGist, restyled: false };
  turnedDown = [];
}

/** @param {Event} event */
function noteInvalid(event) {
  if (event.isTrusted && turnedDown.length < MOST_NOTICES) turnedDown.push(/** @type {HTMLInputElement} */ (event.target));
  announceChange();
}

/** It runs in the task that made the changes, so the main script knows whose they are. @param {MutationRecord[]} records */
function noteChanges(records) {
  const background = !dispatchEvent(new Event(`${channel}background`, { cancelable: true }));
  changes.restyled ||= !background;
  for (const record of records) {
    if (record.type !== "attributes") noteText(record, background);
    if (record.type === "characterData" && (background || writtenByBackground.has(record.target))) writtenByBackground.set(record.target, background);
    if (record.type === "attributes" && /^(class|id|role|type|aria-live|aria-invalid)$/.test(record.attributeName ?? "")) consider(/** @type {Element} */ (record.target));
    for (const node of record.addedNodes) {
      writtenByBackground.set(node, background);
      if (node.nodeType === Node.ELEMENT_NODE && unsearched.size <= MOST_NOTICES) unsearched.add(node);
    }
  }
}

/** @param {MutationRecord} record @param {boolean} background */
function noteText(record, background) {
  const edited = record.type === "characterData";
  const holder = (edited && record.target.parentNode) || record.target;
  if (background) ticking.add(holder);
  const whose = joinedLate || ticking.has(holder) ? "background" : "own";
  const isSpoken = (/** @type {Node} */ node) => !UNSPOKEN.has(/** @type {Element} */ (node).localName);
  if ((changes[whose] && writtenSinceGist) || !isSpoken(holder)) return;
  if (edited || [...record.addedNodes, ...record.removedNodes].some((node) => isSpoken(node) && node.textContent)) changes[whose] = writtenSinceGist = true;
}

/** @param {Element} el */
function consider(el) {
  if (el.matches(NOTICE)) noticeable.add(el);
}

/** @param {Node} node */
function isAmbient(node) {
  for (let at = /** @type {Node | null} */ (node); at; at = at.parentNode) if (writtenByBackground.has(at)) return writtenByBackground.get(at);
  return false;
}

/** @returns {Element[]} the latest of the visible ones */
function possibleNotices() {
  if (unsearched.size > MOST_NOTICES) for (const el of queryAll(NOTICE)) noticeable.add(el);
  else {
    for (const root of /** @type {Set<Element>} */ (unsearched)) {
      if (root instanceof Element) consider(root);
      for (const el of root.querySelectorAll(NOTICE)) noticeable.add(el);
    }
  }
  unsearched.clear();
  const found = [];
  for (const el of [...noticeable].reverse()) {
    if (!el.isConnected) noticeable.delete(el);
    else if (found.length < MOST_NOTICES && (entryOf(el).text || el.matches(FIELD)) && isVisible(el)) found.push(el);
  }
  return found;
}

/** @param {Element | null} el @returns {string} the words of its id and classes, less those that wait for a state or deny one */
function styleWords(el) {
  const names = `${el?.getAttribute("id") ?? ""} ${el?.getAttribute("class") ?? ""}`.split(/\s+/).filter((name) => !/:|^no[-_A-Z]/.test(name));
  return names.join(" ").replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ").toLowerCase();
}

/** @param {Element} el @returns {"red" | "green" | ""} */
function hueOf(el) {
  for (const colour of [styleOf(el).backgroundColor, styleOf(el).color]) {
    const [r = 0, g = 0, b = 0, alpha = 1] = colour.startsWith("rgb") ? (colour.match(/[\d.]+/g) ?? []).map(Number) : [];
    if (alpha > 0 && r - g > 90 && g - b < 35 && b - g < 50) return "red";
    if (alpha > 0 && g - r > 50 && g - b > 20) return "green";
  }
  return "";
}

/** @param {Element} el @returns {Element | undefined} the one field that a message stands beside */
function fieldBeside(el) {
  for (let box = parentOf(el), steps = 0; box && steps < 3 && box !== document.body; box = parentOf(box), steps++) {
    const { fields } = entryOf(box);
    if (fields.length) return fields.length === 1 ? fields[0] : undefined;
  }
  return undefined;
}

/** @param {Element} field @param {string} text */
function fieldNotice(field, text) {
  return { text, field: nameOf(field) || captionsOf(field)[0] || "a field", bad: true, empty: stateOf(field) === "" };
}

/** @param {Element} el @returns {object[]} the notice that it is, if it is one */
function noticeOf(el) {
  if (el.matches(FIELD)) return el.getAttribute("aria-invalid") === "true" ? [fieldNotice(el, complaintOf(el))] : [];
  const entry = entryOf(el);
  if (entry.text.length > LONGEST_NOTICE || entry.fields.length) return [];
  // Data may be marked as failed, and a control as dangerous.
  if (closest(el, (each) => isControl(each) || each.matches("pre, code, label[for]") || (roleOf(each) === "row" && !entryOf(each).fields.some((field) => field.matches("input:not([type=checkbox]), select, textarea"))))) return [];
  const live = el.matches(LIVE);
  const style = `${styleWords(el)} ${live ? styleWords(parentOf(el)) : ""}`;
  const message = live || MESSAGE_WORD.test(style);
  const good = /\b(success|positive)\b/.test(style) || hueOf(el) === "green";
  const alert = el.matches("[role=alert], [aria-live=assertive]");
  const warning = /\b(warn|warning|info)\b/.test(style);
  const bad = !good && (/\b(errors?|errorlist|errornote|invalid)\b/.test(style) || (message && !warning && (/\b(danger|negative|failed|failure)\b/.test(style) || hueOf(el) === "red")));
  const text = squeeze(shownText(el));
  const field = fieldBeside(el);
  return (message || bad) && /\p{L}/u.test(text) ? [{ text, alert: alert && !warning, bad, good, mild: warning, empty: field && stateOf(field) === "" }] : [];
}

/** One password that is not a new one, with little else to fill in. @param {Element} el */
function isSignIn(el) {
  if (!el.matches("input[type=password]:not([autocomplete=new-password])")) return false;
  const typed = liveFields(/** @type {HTMLInputElement} */ (el).form ?? document.documentElement).filter((field) => !field.matches("[type=checkbox], select"));
  return typed.length <= 3 && typed.filter((field) => field.matches("[type=password]")).length === 1;
}

/** The browser gives the focus to the first field that held a form back, if it can. A script's own checks do not. */
function heldBack() {
  const field = turnedDown.find((each) => each.form && !each.validity.valid && (each === focused() || (!each.form.noValidate && !isVisible(each))));
  return field ? [{ ...fieldNotice(field, field.validationMessage), unsent: true }] : [];
}

function gist() {
  const top = document.documentElement;
  const all = `${location.href} ${document.title} ${squeeze(shownText(top))} ${entryOf(top).fields.filter(isVisible).map(stateOf).join()}`
    + queryAll("[aria-pressed=true], [aria-checked=true], [aria-selected=true], [aria-expanded=true], :disabled, img").length + entryOf(top).attrs;
  return { all: hash(all), words: hash(all.replace(/\d+/g, "")) };
}

/** @param {boolean} [withGist] */
function signs(withGist) {
  const found = possibleNotices();
  const unheard = deafToLeaving && document.activeElement ? idOf(document.activeElement) : 0;
  if (withGist) writtenSinceGist = false;
  return { timers: deferredTimers, notices: [...heldBack(), ...found.flatMap(noticeOf)], signIn: found.some(isSignIn), unheard, changes: { ...changes, known: channel !== "" }, gist: withGist ? gist() : undefined };
}
