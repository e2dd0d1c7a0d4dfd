// What a drag has to wait for, and whether a page takes a drop.

/** A drag may start only after the pointer has been held, and rows that make room take a moment; neither takes longer. */
const LONGEST_HOLD_MS = 1100;

/** @type {Event | null} */
let lastDragEvent = null;
/** Whether the page has asked for the files that this event carries. */
let draggedFilesRead = false;

/** Waits for the timers and the animations that the pointer set going. */
async function comeToRest() {
  const end = performance.now() + LONGEST_HOLD_MS;
  do {
    await nextFrame();
    tellMain("ask");
  } while (performance.now() < end && (timerOwner === "own" || animated().length > 0));
}

/** @param {Event} event */
function noteDrag(event) {
  lastDragEvent = event;
  draggedFilesRead = false;
}

/** @param {{type: string}} wanted @returns {Promise<boolean>} whether the page claimed that event of a drag, as it must to take a drop */
async function claimedDrag({ type }) {
  await nextTask();
  // Many pages cancel every drop, only so that a stray file is not opened in their place.
  return lastDragEvent?.type === type && lastDragEvent.defaultPrevented && (type !== "drop" || draggedFilesRead);
}
