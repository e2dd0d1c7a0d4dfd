// Tables and lists that draw only what is in view, and how all of their lines are gathered.

/**
 * @typedef {object} Series a table, a list, or a box of things that are built alike
 * @property {Element} el
 * @property {Element | null} down what scrolls its lines
 * @property {Element | null} across what scrolls its columns, if only some of them are drawn
 * @property {boolean} windowed only some of its lines are drawn
 * @property {boolean} own nothing else is in what scrolls it, so more may come at its end
 * @property {number} stated how many lines it says it has, or 0
 */
/** @typedef {{el: Element, lines: Line[], home: [number, number], growths: number, end: number, waits: number}} Gathering */

/** A list that has grown at its end this often is taken for endless. */
const MOST_GROWTHS = 30;

/** @type {Gathering | null} any action ends it */
let gathering = null;

/** @param {Element} el @returns {Element[]} its rows or entries, as far as they are drawn */
function membersOf(el) {
  if (isTable(el)) return rowsOf(el);
  if (!isList(el)) return entryOf(el).kids.map((kid) => kid.el).filter((kid) => entryOf(kid).text && isVisible(kid));
  const isEntry = (/** @type {Element} */ each) => each.localName === "li" || /^(listitem|option|menuitem.*|treeitem|tab|article)$/.test(roleOf(each));
  return partsOf(el, isEntry, () => false).filter(isVisible);
}

/** @param {Element} el @returns {Area} the part of the screen that its content takes, were it all in view */
function extentOf(el) {
  const { left, top } = el === document.scrollingElement ? { left: 0, top: 0 } : rectOf(el);
  return { left: left - el.scrollLeft, top: top - el.scrollTop, right: left - el.scrollLeft + el.scrollWidth, bottom: top - el.scrollTop + el.scrollHeight };
}

/** @param {Element} el @returns {Series} */
function seriesOf(el) {
  const members = membersOf(el);
  const filled = members.filter((each) => entryOf(each).text);
  const inner = filled[Math.floor(filled.length / 2)] ?? el;
  const down = closest(parentOf(inner), (each) => scrolls(each) || (holds(el, each) && each.scrollHeight > 2 * each.clientHeight + 2 && styleOf(each).overflowY === "hidden"));
  const own = down !== null && down !== document.scrollingElement && (holds(el, down) || entryOf(down).text.length === entryOf(el).text.length);
  const stated = Math.max(0, Number(el.ariaRowCount ?? members[0]?.ariaSetSize) || 0);
  // The room that is kept for lines which are not drawn gives them away.
  const boxes = filled.filter((each) => down && holds(down, each)).map(boxOfRow);
  const drawn = boxes.reduce((most, box) => Math.max(most, box.bottom), -Infinity) - boxes.reduce((least, box) => Math.min(least, box.top), Infinity);
  const room = down && own ? down.scrollHeight : rectOf(el).height;
  const spare = own ? Math.max(100, 3 * boxOfRow(inner).height) : innerHeight;
  const windowed = down !== null && boxes.length > 0 && (room - drawn > spare || (own && stated > members.length && room - drawn > boxOfRow(inner).height));
  return { el, down, own, stated, windowed, across: isTable(el) ? columnWindow(el, inner) : null };
}

/** @param {Element} table @param {Element} row @returns {Element | null} */
function columnWindow(table, row) {
  const box = closest(row, (each) => each.scrollWidth > each.clientWidth + 2 && /auto|scroll/.test(styleOf(each).overflowX));
  if (!box || entryOf(box).text.length > entryOf(table).text.length) return null;
  const drawn = partsOf(row, isCell, isTable).reduce((sum, cell) => sum + (entryOf(cell).text || rectOf(cell).width < 200 ? rectOf(cell).width : 0), 0);
  return box.scrollWidth - drawn > 60 && drawn > box.clientWidth / 2 && (row.localName !== "tr" || Number(table.ariaColCount) > row.children.length) ? box : null;
}

/** @param {Element} el @returns {Series | null} what it is, or a list in it that is only partly drawn */
function seriesIn(el) {
  if (isTable(el) || isList(el)) return seriesOf(el);
  if (el.matches(FIELD)) return null;
  for (const box of scrollersIn(el)) {
    let holder = box;
    for (let inner = membersOf(holder); inner.length === 1 && !isTable(holder) && !isList(holder); inner = membersOf(holder)) holder = inner[0] ?? holder;
    const series = seriesOf(closest(holder, (each) => holds(el, each) && isTable(each)) ?? holder);
    if (series.windowed && membersOf(series.el).filter(repeats).length > 2) return series;
  }
  return null;
}

/** @param {Element} el @param {Series} series @returns {Line} */
function lineOf(el, { down }) {
  const { top, height } = boxOfRow(el);
  // What stands outside the box that scrolls comes before or after all that is in it.
  const y = !down ? top : holds(down, el) ? top - extentOf(down).top : top < rectOf(down).top + 1 ? top - 1e9 : top + 1e9;
  return { el, y: Math.round(y), height, index: Number(el.ariaRowIndex ?? el.ariaPosInSet) || 0, cells: new Map() };
}

/** @param {Line} line */
function isBlank(line) {
  return [...line.cells.values()].every((cell) => !cell.text);
}

/** @param {Series} series @returns {Line[]} in the screen's order */
function drawnLines(series) {
  const table = isTable(series.el);
  const lines = table ? tableLines(series) : membersOf(series.el).map((el) => ({ ...lineOf(el, series), cells: new Map([[0, { text: cellText(el) }]]) }));
  // Entries that stand side by side or in columns keep the document's order.
  const first = lines[0] && boxOfRow(lines[0].el);
  const stacked = table || lines.every(({ el }) => first && boxOfRow(el).left < first.right && boxOfRow(el).right > first.left);
  return stacked ? lines.sort(byPlace) : lines;
}

/** @param {Line} a @param {Line} b */
function byPlace(a, b) {
  return Number(b.head ?? false) - Number(a.head ?? false) || (a.head ? 0 : a.y - b.y);
}

/** @param {Series} series @param {Line[]} lines @returns {string} why these are not all that it says it has */
function whyShort({ el, stated }, lines) {
  const hidden = el.querySelectorAll("tr, [role=row], li, [role=listitem], [role=option]").length - membersOf(el).length;
  // Rows on other pages are not this page's.
  let depth = 0;
  const paged = closest(el, (each) => depth++ > 4 || [...each.querySelectorAll(PAGER)].some((pager) => /\d|next/i.test(entryOf(pager).text + entryOf(pager).attrs))) && depth <= 5;
  return stated > lines.length + hidden && !paged ? `showing only ${lines.length} of its ${stated} rows` : "";
}

/** Adds what is drawn now to what was drawn before. @param {Line[]} known @param {Line[]} drawn */
function mergeLines(known, drawn) {
  const before = [...known.slice(0, 10), ...known.slice(-(3 * drawn.length + 50))];
  const says = (/** @type {Line} */ a, /** @type {Line} */ b) => [...a.cells].every(([x, cell]) => (b.cells.get(x)?.text ?? cell.text) === cell.text);
  const heads = known.filter((line) => line.head);
  const body = before.filter((old) => !old.head);
  for (const line of drawn) {
    const same = line.head ? heads.shift()
      : line.index ? body.find((old) => old.index === line.index)
        : (body.find((old) => Math.abs(old.y - line.y) < line.height / 2) ?? body.find((old) => old.el === line.el && says(old, line) && styleOf(line.el).position !== "absolute"));
    if (same) Object.assign(same, line, { cells: new Map([...same.cells, ...line.cells]) });
    else known.push(line);
  }
}

/** @param {Element} el @returns {Area} the part of it that is on the screen */
function portOf(el) {
  return el === document.scrollingElement ? viewport() : rectOf(el);
}

/** Whether lines with text fill the window, as they do once the page has caught up with the scrolling. @param {Series} series @param {Line[]} drawn */
function isFilled({ el, down, own, windowed }, drawn) {
  if (!down || !windowed) return true;
  const port = own ? portOf(down) : intersect(portOf(down), rectOf(el));
  const boxes = drawn.filter((line) => !line.head && !isBlank(line)).map((line) => boxOfRow(line.el));
  const slack = 2 * Math.max(30, ...boxes.map((box) => box.height));
  return boxes.some((box) => box.top < port.top + slack) && boxes.some((box) => box.bottom > port.bottom - slack);
}

/** @param {Element} el @param {ScrollToOptions} to @returns {boolean} whether it moved */
function scrolled(el, to) {
  const before = el.scrollTop + el.scrollLeft;
  el.scrollTo({ ...to, behavior: "instant" });
  return Math.abs(el.scrollTop + el.scrollLeft - before) >= 1;
}

/** @param {Series} series @returns {boolean} whether there was a further piece to scroll to */
function scrollOn({ el, down, across, own, windowed }) {
  if (across && scrolled(across, { left: across.scrollLeft + (styleOf(across).direction === "rtl" ? -0.6 : 0.6) * across.clientWidth })) return true;
  if (!down || !(own || windowed) || (!own && rectOf(el).bottom <= portOf(down).bottom)) return false;
  if (!scrolled(down, { top: windowed || across ? down.scrollTop + pageOf(down) : down.scrollHeight })) return false;
  if (across) scrolled(across, { left: 0 });
  return true;
}

/** @param {number} count @returns {Promise<{why: string, stale: boolean}>} */
async function afterScrolling(count) {
  beginAction();
  await nextFrame();
  await nextTask();
  await nextFrame();
  return { why: `still being scrolled through, after ${count} rows`, stale: true };
}

/** Takes in what is drawn, and scrolls on by one piece. @param {Element} el @param {Series} series @returns {Promise<{lines?: Line[], why?: string, stale?: boolean}>} */
async function gatherLines(el, series) {
  const { down, across, own } = series;
  if (gathering?.el !== el) {
    gathering = { el, lines: [], home: [across?.scrollLeft ?? 0, down?.scrollTop ?? 0], growths: 0, end: 0, waits: 0 };
    const moved = [across && scrolled(across, { left: 0 }), down && series.windowed && scrolled(down, { top: own ? -down.scrollHeight : rectOf(series.el).top - extentOf(down).top })];
    if (moved.some(Boolean)) return afterScrolling(0);
  }
  const state = gathering;
  const drawn = drawnLines(series);
  if (!isFilled(series, drawn) && state.waits++ < 30) return afterScrolling(state.lines.length);
  state.waits = 0;
  if (series.windowed || across) mergeLines(state.lines, drawn.filter((line) => line.head || !isBlank(line)));
  else state.lines = drawn;
  if (down && state.end && down.scrollHeight > state.end + down.clientHeight / 2) state.growths++;
  state.end = down?.scrollHeight ?? 0;
  if (state.growths <= MOST_GROWTHS && scrollOn(series)) return afterScrolling(state.lines.length);

  gathering = null;
  if (across) scrolled(across, { left: state.home[0] });
  if (down) scrolled(down, { top: state.home[1] });
  const lines = series.windowed ? state.lines.sort(byPlace) : state.lines;
  const body = lines.filter((line) => !line.head);
  const gap = series.windowed && body.some((line, i) => i > 0 && Math.abs(line.y) < 1e8 && line.y - (body[i - 1]?.y ?? 0) > (body[i - 1]?.height ?? 0) + (down?.clientHeight ?? 0) / 2);
  const why = state.growths > MOST_GROWTHS ? `growing without end, past ${lines.length} rows` : gap ? "missing rows that the page did not draw" : whyShort(series, lines);
  return why ? { why } : { lines };
}
