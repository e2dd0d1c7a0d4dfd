// Checks input as it arrives, before the page hears of it. Input that would land
// on anything but the chosen control is swallowed, so trying again is safe.

/**
 * @typedef {object} Choice a control, and the facts by which it was chosen
 * @property {number} [id]
 * @property {number} [print]
 * @property {number} [rowPrint]
 * @property {number} [anchor]
 * @property {number} [anchorPrint]
 * @property {boolean} [noSubmit] its key is not to send a form
 * @property {string} [last] the input's last event, after which the guard comes down unasked
 */
/**
 * @typedef {object} Guard
 * @property {Element | null} el null in a document that is to get no input
 * @property {Choice} choice
 * @property {string} device pointer, hover or keys
 * @property {number} until
 * @property {boolean} [reached]
 * @property {Element[]} edited
 * @property {[HTMLInputElement, string]} [entered] the field that got the first key, and what it held
 * @property {Point} [follow] where the press is aimed, if it may shift the layout
 */

const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "textInput", "keyup"];
const INPUT_EVENTS = [...POINTER_EVENTS, ...KEY_EVENTS, "pointermove"];
/** If errand dies with a guard up, the page is a person's again after this long. */
const GUARD_MS = 15000;

/** @type {Guard | null} */
let guard = null;

/** @param {Element} el @param {Choice} choice @returns {boolean} */
function isUnchanged(el, choice) {
  if (!el.isConnected || (choice.print !== undefined && printOf(el) !== choice.print)) return false;
  if (choice.rowPrint !== undefined && rowPrintOf(el) !== choice.rowPrint) return false;
  if (choice.anchor === undefined) return true;
  const anchor = elementOf(choice.anchor);
  return anchor !== null && printOf(anchor) === choice.anchorPrint;
}

/** @param {Element | null} el @param {Choice} choice @param {string} device */
function raiseGuard(el, choice, device) {
  guard = { el, choice, device, until: performance.now() + GUARD_MS, edited: [] };
  gathering = null;
  beginAction();
}

/** @param {Guard} raised @param {Event} event @returns {boolean} */
function isMeant({ el, choice, device }, event) {
  if (!el) return false;
  forgetLayout();
  index();
  if (device === "keys") return el === document.documentElement || (holds(el, focused()) && el.isConnected);
  const target = /** @type {Element} */ (event.composedPath()[0]);
  const { clientX, clientY } = /** @type {MouseEvent} */ (event);
  const hit = shadowOf(target) ? elementAt(clientX, clientY) : target;
  // Hovering may well change a control, and harms nothing.
  if (device === "hover") return reaches(el, hit, false);
  return reaches(el, hit) && isUnchanged(el, choice) && !isDisabled(el);
}

/** @param {Event} event */
function checkInput(event) {
  if (!event.isTrusted) return;
  if (guard && performance.now() > guard.until) guard = null;
  if (!guard) {
    if (event.type === "pointerdown" || event.type === "keydown") report({ person: true });
    return;
  }
  const device = event.type === "pointermove" ? "hover" : KEY_EVENTS.includes(event.type) ? "keys" : "pointer";
  if (device !== guard.device) return;
  if (guard.reached === undefined) {
    guard.reached = isMeant(guard, event);
    report({ reached: guard.reached });
    const field = focused();
    if (device === "keys" && field instanceof HTMLInputElement) guard.entered = [field, field.value];
  }
  if (guard.reached) answerEarly(guard, event.type);
  if (guard.reached || device === "hover") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Enter makes a field commit its text, which the page may then change. The form must not go before that has been read. @param {Event} event */
function checkSubmit(event) {
  const [field, before] = guard?.entered ?? [];
  const changed = field && guard?.edited.length === 0 && field.form === event.target && field.value !== before && field.value !== "";
  if (!guard || !(guard.choice.noSubmit || changed)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!guard.choice.noSubmit) report({ withheld: true });
}

/** Enter presses a form's first submit button before it sends the form. @param {Event} event */
function checkImplicitClick(event) {
  const target = event.composedPath()[0];
  if (!guard?.choice.noSubmit || !(target instanceof HTMLButtonElement || target instanceof HTMLInputElement) || target.type !== "submit") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Tells what the surface is about to ask, which saves it a round trip. @param {Guard} raised @param {string} type */
function answerEarly(raised, type) {
  const { el, follow } = raised;
  if (type === raised.choice.last) void lowerGuard().then((lowered) => report({ lowered }));
  if (type !== "pointerdown" || !el || !follow) return;
  void nextTask().then(() => {
    forgetLayout();
    index();
    if (guard === raised) report({ followed: followed(el, follow) });
  });
}

/** A field that loses the focus may show a message, which moves the control under the pointer. @param {Element} el @param {Point} at @returns {Point} */
function followed(el, at) {
  const face = el.isConnected && !reaches(el, elementAt(at.x, at.y)) && faceOf(el);
  return (face && pointsOn(el, face, false).find((point) => reaches(el, elementAt(point.x, point.y)))) || { x: at.x, y: at.y };
}

/** The field may be gone by the time it is read again, so its value is told now. @param {Event} event */
function noteEdit(event) {
  const el = focused();
  if (!guard || guard.device !== "keys" || !el || !event.isTrusted) return;
  if (!guard.edited.includes(el)) guard.edited.push(el);
  report({ fields: guard.edited.map(idOf), held: guard.edited.map((each) => /** @type {HTMLInputElement} */ (each).value ?? each.textContent) });
  answerEarly(guard, event.type);
}

/** Adding a listener twice does nothing, and rewriting a document drops them all. */
function listenForInput() {
  for (const type of INPUT_EVENTS) addEventListener(type, checkInput, true);
  addEventListener("input", noteEdit, true);
  addEventListener("click", checkImplicitClick, true);
  addEventListener("submit", checkSubmit, true);
  for (const type of ["dragover", "drop"]) addEventListener(type, noteDrag, true);
  addEventListener("invalid", noteInvalid, true);
  for (const type of ["input", "change", "load", "DOMContentLoaded", "popstate", "hashchange", "toggle", `${channel}tick`]) addEventListener(type, announceChange, true);
}

/** Takes the guard down, once the page has run what the input queued. */
async function lowerGuard() {
  const raised = guard;
  await nextTask();
  await nextTask();
  if (guard === raised) guard = null;
  return { reached: raised?.reached, held: raised?.edited.filter((el) => el.isConnected).map((el) => /** @type {HTMLInputElement} */ (el).value ?? el.textContent) };
}
