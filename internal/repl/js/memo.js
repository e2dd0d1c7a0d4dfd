// What the client knows of its browsers. Go keeps it, so that it outlasts a reset as the tabs do.

/** @typedef {{url: string, title?: string, dateVisited: string, place: string, load: string}} Visit */
/** @typedef {{visits: Visit[], marks: Record<string, string>, names: Record<string, string>, hidden: Record<string, boolean>}} Notes */

const MOST_VISITS = 200;

/** @type {Notes | undefined} */
let knownNotes;

/** @returns {Notes} */
function memo() {
  return (knownNotes ??= /** @type {Notes | null} */ (host("memo")) ?? { visits: [], marks: {}, names: {}, hidden: {} });
}

/** @param {(notes: Notes) => unknown} change */
function remember(change) {
  change(memo());
  host("memo", { args: memo() });
}

/** @param {Place} place */
function keyOf(place) {
  return "task" in place ? `task:${place.task}` : `session:${place.session}`;
}

/** @param {Page} page @param {string} status */
function markTab(page, status) {
  remember((notes) => (notes.marks[`${keyOf(page.place)} ${page.id}`] = status));
}

/** @param {Page} page @param {Load} load */
function noteVisit(page, { serial, url, title, failure }) {
  const [place, load] = [keyOf(page.place), `${page.id} ${serial}`];
  if (failure || !url.startsWith("http") || memo().visits.some((visit) => visit.place === place && visit.load === load && visit.url === url)) return;
  remember((notes) => (notes.visits = [{ url, title, dateVisited: new Date().toISOString(), place, load }, ...notes.visits].slice(0, MOST_VISITS)));
}
