// What a field shows besides its text: its popup, its suggestions, its country code.

/** @param {Element} el a field that has the focus @returns {Element | null} the list or the calendar that it has opened */
function popupOf(el) {
  const widget = widgetOf(el);
  const box = rectOf(widget);
  const hanging = (/** @type {Element | null} */ inner) => {
    let outermost = null;
    for (let at = inner; at && !holds(at, el); at = parentOf(at)) if (isLifted(at) && isRoomy(rectOf(at)) && rectOf(at).height < 0.98 * innerHeight) outermost = at;
    return outermost;
  };
  const owned = [el, widget].flatMap((each) => [...referenced(each, "aria-controls"), ...referenced(each, "aria-owns")]);
  const named = owned.map((each) => hanging(each) ?? each).find((each) => /^(listbox|menu|tree|dialog)$/.test(roleOf(owned[0] ?? each)) && isVisible(each));
  if (named) return named;
  const touches = (/** @type {Area} */ area) => area.bottom - area.top > 18 && Math.min(Math.abs(area.top - box.bottom), Math.abs(area.bottom - box.top), Math.abs(area.left - box.left) + (area.top < box.top && area.bottom > box.bottom ? 0 : 24)) < 24 && area.right - area.left < Math.max(0.95 * innerWidth, box.width + 2);
  const across = [box.left + Math.min(30, box.width / 2), (box.left + box.right) / 2];
  return [box.bottom + 18, box.top - 18].flatMap((y) => across.map((x) => hanging(elementAt(x, y))))
    .find((each) => each && entryOf(each).text && roleOf(each) !== "tooltip" && touches(rectOf(each)) && isVisible(each) && offersChoices(each)) ?? null;
}

/** Some pickers take the focus from their read-only field as they open. @param {Element} el */
function isPicking(el) {
  return /** @type {HTMLInputElement} */ (el).readOnly && closest(focused(), (each) => isLifted(each) && !holds(each, el)) !== null;
}

/** @param {Element} box @returns {Element[]} what only the style draws and makes a button of, as many calendars' arrows are */
function blankButtonsIn(box) {
  const points = (/** @type {Element | null} */ el) => el !== null && styleOf(el).cursor === "pointer";
  const drawn = (/** @type {Element} */ el) => el.childElementCount > 0 || styleOf(el).backgroundImage !== "none" || ["::before", "::after"].some((part) => getComputedStyle(el, part).content !== "none");
  return [...box.querySelectorAll("*")].slice(0, 1000).filter((el) => !entryOf(el).text && points(el) && !points(parentOf(el)) && isVisible(el) && drawn(el));
}

/** Where there is no room beside it, a field's calendar opens over it. @param {Element} el */
function liesUnderOwnPopup(el) {
  if (el !== focused() || !(el instanceof HTMLInputElement) || isOnTop(el) || isBehind(el)) return false;
  return popupOf(el) !== null;
}

/** A bar that merely lies next to a field has no entries that are built alike. @param {Element} el */
function offersChoices(el) {
  return el.querySelector("li, td, [role=option], [role=gridcell], [type=number], [type=range]") !== null || [...el.querySelectorAll("*")].slice(0, 200).some((each) => styleOf(each).cursor === "pointer" && (repeats(each) || styleOf(el).position === "absolute"));
}

/** @param {HTMLInputElement} el @returns {string | undefined} the country code that a phone field keeps beside its text */
function dialCodeOf(el) {
  const around = [parentOf(el), parentOf(parentOf(el) ?? el)].filter((each) => each && liveFields(each).filter((field) => field.matches("input")).length === 1);
  const words = around.flatMap((each) => (each ? [shownText(each), ...[...each.querySelectorAll("button, [role=combobox], select")].filter(isVisible).map((button) => `${nameOf(button)} ${button.getAttribute("title")} ${valueOf(button, "")}`)] : []));
  return /\+\d{1,4}(?![\d ]*\d)/.exec(words.join(" | "))?.[0];
}

/** @param {Element} item of a tree @returns {Element | null} the small wordless thing before its words, which folds it */
function twistyOf(item) {
  const small = (/** @type {Element} */ el) => !/\p{L}/u.test(entryOf(el).text) && rectOf(el).width > 4 && rectOf(el).width < 48 && rectOf(el).height > 4;
  const parts = partsOf(item, small, (el) => el.matches("[role=group], [role=checkbox], label"));
  return parts.find((el) => !el.matches("input, [role=checkbox]") && !el.querySelector("input") && (el.matches("svg, i, img, button") || el.querySelector("svg, i, img") || hasListener(el) || entryOf(el).text)) ?? null;
}
