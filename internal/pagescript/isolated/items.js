// What tells one item of a list from the next, and an element's attributes.

/** @typedef {{name: string, text: string}} Fact */
/** @typedef {{roles?: string[], css?: string[]}} Sort */

/** The attributes that may hold a record's id, and those of them that hold its place or a passing token. */
const IDENTIFYING = /^(id|value|onclick|row-id|hx-\w+|data-(.*[-_])?(\w*id|key|no|number|ref|slug|name))$/;
const PASSING = /index|position|order$|row-?(no|num)|token|nonce|csrf/i;
const ADDRESS_ATTRIBUTES = /^(href|src|action|formaction|poster|cite|data)$/;
const MOST_FACTS = 12;

/** @param {Element} el @param {Sort[]} sorts */
function isOfSort(el, sorts) {
  return sorts.some(({ roles, css }) => (!roles && !css) || roles?.includes(roleOf(el)) || css?.some((selector) => el.matches(selector)));
}

/** @param {Element} table @returns {{lines: Map<Element, Line>, names: Map<number, string>}} its rows, and its columns' headers */
function gridOf(table) {
  return remember("grid", table, () => {
    const lines = tableLines(seriesOf(table));
    /** @type {Map<number, string>} */
    const names = new Map();
    for (const [x, { text }] of lines.filter((line) => line.head).flatMap((line) => [...line.cells])) {
      const words = text.replace(/[▲▼△▽↑↓⇅↕]/g, "").trim();
      if (words && !names.get(x)?.endsWith(words)) names.set(x, `${names.get(x) ?? ""} ${words}`.trim());
    }
    return { lines: new Map(lines.map((line) => [line.el, line])), names };
  });
}

/** A row across all columns heads a group, or says that there are no rows, unless all are like it. @param {Element} table @returns {boolean} */
function holdsOnlyWideRows(table) {
  return remember("wide", table, () => {
    const body = [...gridOf(table).lines.values()].filter((line) => !line.head && line.el.parentElement?.localName !== "tfoot");
    return body.every((line) => line.across) && (body.length > 1 || Boolean(body[0]?.el.querySelector("button, input")));
  });
}

/** @param {Element} row @param {Element} table @returns {{frame: boolean, cells?: Fact[], text?: string}} */
function rowFacts(row, table) {
  const { lines, names } = gridOf(table);
  const line = lines.get(row);
  const blank = line && isBlank(line) && !row.querySelector("input, select, textarea, button, a, img");
  if (!line || line.head || (line.across && !holdsOnlyWideRows(table)) || blank || row.parentElement?.localName === "tfoot" || isLayout(table)) return { frame: true };
  const shown = [...line.cells].filter(([, cell]) => !cell.carried && (!cell.bare || cell.links));
  const cells = [...line.cells].filter(([, cell]) => !cell.carried).map(([x, cell]) => ({ name: names.get(x) ?? String(x + 1), text: cell.text, kept: !cell.bare || cell.links || /\d/.test(cell.text) }));
  return { frame: false, cells: cells.filter((cell) => cell.kept), text: squeeze(shown.map(([, cell]) => cell.text).join(" ")) };
}

/** @param {Element} item @returns {Fact[]} its texts, each under the kind of element that shows it */
function piecesOf(item) {
  /** @type {Fact[]} */
  const pieces = [];
  /** @type {(el: Element) => void} */
  const visit = (el) => {
    if (isUnrendered(el) || (el !== item && roleOf(el) === "button") || el.matches("select, textarea, time") || pieces.length >= MOST_FACTS) return;
    const text = squeeze(ownTextNodes(el).map((node) => node.data).join(" ")) || (el instanceof HTMLImageElement ? el.alt : "");
    const kind = el === item ? "" : el.localName;
    if (/[\p{L}\p{N}]/u.test(text)) pieces.push({ name: `${kind} ${pieces.filter((piece) => piece.name.startsWith(`${kind} `)).length}`, text });
    for (const kid of entryOf(el).kids) visit(kid.el);
  };
  visit(item);
  return pieces;
}

/** @param {Element[]} boxes the item, and what it stands in @returns {{links: string[], marks: Fact[]}} */
function marksOf(boxes) {
  const [item] = boxes;
  /** @type {Set<string>} */
  const links = new Set();
  /** @type {Map<string, string>} */
  const marks = new Map();
  for (const el of boxes.flatMap((box) => [box, ...box.querySelectorAll("a, form, input, button, [data-id]")])) {
    const address = addressOf(el) ?? attributeOf(el, "action") ?? attributeOf(el, "formaction");
    if (address && links.size < MOST_FACTS / 2) links.add(address);
    const field = el.getAttribute("name") ?? "";
    const typed = el instanceof HTMLInputElement && !/^(hidden|checkbox|radio)$/.test(el.type);
    for (const { name, value } of el.attributes) {
      const slot = `${el === item ? "" : el.localName} ${field.replace(/\d+/g, "")} ${name}`;
      const own = name !== "value" || !typed;
      if (own && IDENTIFYING.test(name) && !PASSING.test(`${field} ${name}`) && !marks.has(slot) && marks.size < MOST_FACTS) marks.set(slot, value.slice(0, 200));
    }
  }
  return { links: [...links], marks: [...marks].map(([name, text]) => ({ name, text })) };
}

/** A control is known by its row too, as every row's says the same. @param {Element} el @returns {object} */
function ownFacts(el) {
  const around = isControl(el) ? rowAround(el) : null;
  if (!around) return { pieces: piecesOf(el), ...marksOf([el]) };
  const table = around.localName === "tr" || roleOf(around) === "row" ? closest(around, isTable) : null;
  const cells = table ? rowFacts(around, table).cells : undefined;
  return { cells, pieces: [{ name: "own", text: nameOf(el) }, ...(cells ? [] : piecesOf(around))], ...marksOf([el, around]) };
}

/** @param {Element} holder @returns {object} how the list that it is, or is in, scrolls */
function scrollFacts(holder) {
  return remember("scrolling", holder, () => {
    const list = closest(holder, (each) => isTable(each) || isList(each) || (scrolls(each) && each !== document.scrollingElement));
    const series = (list && seriesIn(list)) ?? seriesOf(holder);
    const { down, own } = series;
    const windowed = series.windowed && membersOf(series.el).length > 2;
    const below = down !== null && down.scrollTop + down.clientHeight < down.scrollHeight - 2 && (!windowed || own || rectOf(series.el).bottom > portOf(down).bottom);
    const inView = down !== null && isRoomy(intersect(portOf(down), rectOf(series.el)));
    return { offset: Math.round(down?.scrollTop ?? 0), below, windowed, lagging: windowed && inView && !isFilled(series, drawnLines(series)) };
  });
}

/** Many pagers only grey a link out. @param {Element} el */
function isDrawnOff(el) {
  const marked = (/** @type {Element | null} */ each) => each !== null && (each.hasAttribute("disabled") || /(^|[\s_-])(disabled|inactive|unavailable)($|\s)/i.test(each.getAttribute("class") ?? ""));
  return marked(el) || marked(parentOf(el)) || styleOf(el).pointerEvents === "none";
}

/** @param {Element | null} el */
function isMarkedCurrent(el) {
  return el !== null && ((el.ariaCurrent ?? "false") !== "false" || /(^|[\s_-])(active|current|selected)/i.test(el.getAttribute("class") ?? ""));
}

/** @param {Element} group @returns {string | null} whether it says that it is open */
function opennessOf(group) {
  if (group instanceof HTMLDetailsElement) return String(group.open);
  return group.querySelector(":scope > :first-child:is([aria-expanded]:not([aria-haspopup])), :scope > :first-child > [aria-expanded]:not([aria-haspopup])")?.ariaExpanded ?? null;
}

/** @param {Element} holder @returns {boolean} whether it is in an open group, beside a closed one with a list that is built alike */
function hasFoldedTwin(holder) {
  return remember("folded", holder, () => {
    const group = closest(holder, (each) => each !== holder && opennessOf(each) === "true");
    const lists = (/** @type {Element} */ other) => [...other.querySelectorAll(holder.localName)].some((list) => list.className === holder.className && list.firstElementChild?.localName === holder.firstElementChild?.localName);
    return [...(group?.parentElement?.children ?? [])].some((other) => other.localName === group?.localName && opennessOf(other) === "false" && lists(other));
  });
}

/** @param {Element} el @returns {string} */
function classSelector(el) {
  return el.localName + (el.classList[0] ? `.${CSS.escape(el.classList[0])}` : "");
}

/** @param {Element} el @param {Element} other @returns {boolean} whether two siblings are entries of one list. Rows differ in class, as odd and even ones do */
function isBuiltAlike(el, other) {
  const shape = (/** @type {Element} */ each) => [...new Set([...each.children].map((kid) => kid.localName))].join();
  return el.localName === other.localName && !el.matches(`${PAGER}, [class*=head i]:first-child`) && ([...el.classList].some((name) => other.classList.contains(name)) || shape(el) === shape(other));
}

/** @returns {string} a selector for the largest run of boxes that are built alike, and have no role */
function unmarkedEntries() {
  let best = { selector: "", size: 0 };
  for (const holder of document.querySelectorAll(":has(> :nth-child(3))")) {
    const middle = holder.children[holder.children.length >> 1] ?? holder;
    const entries = [...holder.children].filter((each) => isBuiltAlike(each, middle) && isVisible(each));
    const sizes = entries.map((each) => entryOf(each).text.length);
    const size = sizes.reduce((sum, each) => sum + each, 0);
    if (entries.length < 3 || roleOf(middle) || size <= best.size || sizes.some((each) => 2 * each > size) || holder.closest(`${PAGER}, header, footer, aside`)) continue;
    const kin = `${/^\D+$/.test(holder.id) ? `#${CSS.escape(holder.id)}` : classSelector(holder)} > ${middle.localName}`;
    const classes = [...new Set(entries.flatMap((each) => [...each.classList]))].map((name) => `.${CSS.escape(name)}`);
    // The widest that fits, since a later page may have entries of other classes.
    const selector = [kin, `${kin}:is(${classes.slice(0, MOST_FACTS).join(", ")})`].find((each) => {
      const matches = [...document.querySelectorAll(each)].filter(isVisible);
      return matches.length === entries.length && matches.every((match) => entries.includes(match));
    });
    if (selector) best = { selector, size };
  }
  return best.selector;
}

/** How many requests a browser keeps a record of by default. */
const MOST_TIMED = 250;

/** @returns {number} */
function countFetches() {
  const all = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  return all.length < MOST_TIMED ? all.filter((each) => /^(fetch|xmlhttprequest)$/.test(each.initiatorType)).length : -1;
}

/** @param {Element} el @returns {object} in the form of the Go type ui.Item */
function itemOf(el) {
  if (el === document.body) return { frame: true, entries: unmarkedEntries(), fetches: countFetches() };
  const holder = parentOf(el) ?? el;
  const table = el.localName === "tr" || roleOf(el) === "row" ? closest(holder, isTable) : null;
  const text = () => squeeze(shownText(el, (each) => (each !== el && roleOf(each) === "button" ? "" : undefined))) || squeeze(shownText(el)) || nameOf(el);
  const row = table ? rowFacts(el, table) : null;
  const columns = table ? [...gridOf(table).names.values()].slice(0, 2).map((name) => name.split(" ")[0]) : [];
  return {
    ...row,
    text: row?.text || text(),
    ...(row ? marksOf([el]) : ownFacts(el)),
    ...scrollFacts(holder),
    kind: [el, holder, parentOf(holder)].map((each) => each?.localName).concat(columns).join(" "),
    pager: closest(el, (each) => each.matches(PAGER) && entryOf(each).text.length < 300) !== null,
    off: isDrawnOff(el),
    current: isMarkedCurrent(el) || (holder.children.length === 1 && isMarkedCurrent(holder)),
    folded: hasFoldedTwin(holder),
  };
}

/** @param {Element} el @param {string} name @returns {string | undefined} an address is made absolute */
function attributeOf(el, name) {
  const value = el.getAttribute(name) ?? undefined;
  return value !== undefined && ADDRESS_ATTRIBUTES.test(name) && URL.canParse(value.trim(), el.baseURI) ? new URL(value.trim(), el.baseURI).href : value;
}

/** The words that name a link may be in it, or all round it. @param {Element} el @param {string} name @returns {string | undefined} */
function attributeNear(el, name) {
  const inside = [...el.querySelectorAll(`[${CSS.escape(name)}]`)];
  const around = closest(el, (each) => each.hasAttribute(name) && (isControl(each) || entryOf(each).text === entryOf(el).text));
  const holder = around ?? (new Set(inside.map((each) => each.getAttribute(name))).size === 1 ? inside[0] : undefined);
  return holder && !holder.matches("[type=password]") ? attributeOf(holder, name.toLowerCase()) : undefined;
}
