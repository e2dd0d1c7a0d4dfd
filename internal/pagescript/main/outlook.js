// What a page may yet do by itself, and whether it would notice a field being left.

const FOCUS_EVENTS = ["blur", "focusout", "change", "focus", "focusin"];

/** A document that was there before this script has timers and listeners of which nothing is known. */
const joinedLate = document.documentElement !== null;
const outlook = { hearsFocus: joinedLate, hasUnseenTimers: joinedLate, timerRan: false };

/** @returns {number} the milliseconds until a timer runs, or 0 if one has run since this was last asked */
function timeUntilTimer() {
  let soonest = outlook.timerRan || outlook.hasUnseenTimers || pending.size ? 0 : LONGEST_DEFERRAL_MS;
  outlook.timerRan = false;
  deferred.forEach((timer) => {
    soonest = Math.min(soonest, timer.due - clock());
  });
  return Math.max(0, Math.floor(soonest));
}

/** @returns {boolean} whether any script would hear that the focused field is left */
function hearsLeaving() {
  const field = document.activeElement;
  if (outlook.hearsFocus || !(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return true;
  for (let at = /** @type {HTMLElement | null} */ (field); at; at = at.parentElement) {
    if (at.onblur || at.onchange || at.hasAttribute("onfocusout")) return true;
  }
  return Boolean(document.onchange || window.onchange);
}
