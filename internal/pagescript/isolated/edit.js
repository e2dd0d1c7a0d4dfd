// Focus, and the ways of setting a value that the keyboard does not offer.

/** @param {HTMLElement} el @param {"all" | "end" | "keep"} [selection] @returns {boolean} whether it took the focus */
function focusOn(el, selection = "keep") {
  if (focused() !== el || !document.hasFocus()) {
    window.focus();
    el.focus({ preventScroll: true });
  }
  if (!holds(el, focused())) return false;
  if (selection === "keep" || editorAround(el)) return true;
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) el.select();
  else getSelection()?.selectAllChildren(el);
  // Email and number fields have no selection range, but they follow the document's.
  if (selection === "end") getSelection()?.modify("move", "forward", "documentboundary");
  return true;
}

/** Pages ask where the focus went, to tell their own buttons from elsewhere. @param {HTMLElement} el @param {HTMLElement | null} to */
function leave(el, to) {
  if (to && focused() === el) closest(to, isControl)?.focus({ preventScroll: true });
  el.blur();
}

/** @param {Element} el */
function announceEdit(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {HTMLInputElement} el @param {string} text */
function assign(el, text) {
  const before = el.value;
  el.value = el.type === "datetime-local" ? text.replace(" ", "T") : text;
  // The browser empties or rounds what it cannot take; the page is not told of that.
  if (text !== "" && (el.value === "" || (el.type === "range" && Number(el.value) !== Number(text)))) el.value = before;
  else announceEdit(el);
}

/** @param {HTMLSelectElement} el @param {number[]} chosen */
function choose(el, chosen) {
  if (el.multiple) [...el.options].forEach((option, i) => { option.selected = chosen.includes(i); });
  else el.selectedIndex = chosen[0] ?? -1;
  announceEdit(el);
}

/** Editors take a paste as it is, where they would indent or complete what is typed. @param {Element} el @param {string} text */
function paste(el, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const unhandled = el.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
  if (unhandled) document.execCommand("insertText", false, text);
}

/** @param {Element} el @returns {string | null} the selection, as the editor itself would copy it */
function copy(el) {
  const clipboardData = new DataTransfer();
  el.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }));
  if (clipboardData.types.includes("text/plain")) return clipboardData.getData("text/plain");
  return el instanceof HTMLTextAreaElement ? el.value : null;
}

/** @returns {Promise<{editable: boolean, value: string}>} where the next key would go, once the page has dealt with the last */
async function afterKey() {
  await nextTask();
  const full = /** @type {HTMLInputElement | null} */ (focused());
  // A box of a code hands the focus on when it is full, often a moment later.
  for (let frames = 0; frames < 12 && full && focused() === full && full.maxLength > 0 && full.value.length >= full.maxLength; frames++) await nextFrame();
  forgetLayout();
  const el = focused();
  const kind = el ? fieldKind(el, roleOf(el)) : "";
  return { editable: /^(text|rich|editor|set|picker)$/.test(kind), value: el ? valueOf(el, kind) : "" };
}
