// The rows and columns of a table, as they stand on the screen.

/**
 * @typedef {object} Cell
 * @property {string} text
 * @property {boolean} [bare] it shows nothing but controls
 * @property {boolean} [links] one of which is a link
 * @property {boolean} [unseen] its text is not on the screen
 * @property {boolean} [carried] it is the one before it, spanning on
 */
/**
 * @typedef {object} Line a row, or an entry of a list
 * @property {Element} el
 * @property {Map<number, Cell>} cells by column
 * @property {number} index the place that it says it has, or 0
 * @property {number} y its place in what scrolls
 * @property {number} height
 * @property {boolean} [head]
 * @property {boolean} [across] it is one cell, across all columns
 */

const PAGER = "nav, [role=navigation], [class*=pagin i], [class*=paging i], [class*=pager i]";

/** @param {Element} el @param {(el: Element) => boolean} test @param {(el: Element) => boolean} stop @returns {Element[]} the visible, outermost descendants that pass */
function partsOf(el, test, stop) {
  return entryOf(el).kids.flatMap(({ el: kid }) => {
    if (isUnrendered(kid) || isErased(kid)) return [];
    if (test(kid)) return styleOf(kid).visibility === "visible" ? [kid] : [];
    return stop(kid) ? [] : partsOf(kid, test, stop);
  });
}

/** @param {Element} el */
function isTable(el) {
  return el.localName === "table" || /^(table|grid|treegrid)$/.test(roleOf(el));
}

/** To keep a header in view, pages draw it as a table of its own, above one with only the rows. @param {HTMLTableElement} table @returns {Element | null} */
function otherHalf(table) {
  if (table.tHead && table.tBodies[0]?.firstElementChild) return null;
  let depth = 0;
  const box = closest(parentOf(table), (el) => depth++ > 5 || el.getElementsByTagName("table").length > 1);
  const [head, body, third] = box?.getElementsByTagName("table") ?? [];
  const halves = head?.tHead && head.rows.length === head.tHead.rows.length && body && !body.tHead && !third
    && head.rows[head.rows.length - 1]?.cells.length === body.rows[0]?.cells.length;
  return halves ? (table === head ? body : head) : null;
}

/** @param {Element} cell @returns {string} */
function cellText(cell) {
  const text = squeeze(shownText(cell, (el) => {
    const kind = el.matches("input, select, textarea") ? fieldKind(el, roleOf(el)) : "";
    return /^(text|set|select)$/.test(kind) && isVisible(el) && !el.matches("[type=password]") ? valueOf(el, kind) : undefined;
  }));
  if (/[^\p{Co}\s]/u.test(text)) return text;
  const box = cell.querySelector("[type=checkbox], [role=checkbox], [role=switch]");
  return nameOf(cell).replace(/\p{Co}/gu, "").trim() || (box ? (nameOf(box) || checkedOf(box)) : "");
}

/** @param {Element} el */
function isCell(el) {
  return /^t[dh]$/.test(el.localName) || /^(cell|gridcell|columnheader|rowheader)$/.test(roleOf(el));
}

/** @param {Element} el */
function isHeader(el) {
  return roleOf(el) === "columnheader" || el.parentElement?.parentElement?.localName === "thead";
}

/** @param {Element} el @returns {boolean} whether it is a table that only places other tables */
function isLayout(el) {
  return el instanceof HTMLTableElement && el.querySelector("table") !== null && ![...el.rows[0]?.cells ?? []].some(isHeader);
}

/** @param {Element} table @returns {Element[]} */
function rowsOf(table) {
  const isRow = (/** @type {Element} */ el) => el.localName === "tr" || roleOf(el) === "row";
  // A grid may lay itself out with tables of no role, and measure its columns with rows that are not data.
  const aside = (/** @type {Element} */ el) => /^(table|grid|treegrid)$/.test(roleOf(el)) || el.matches("tbody[aria-hidden=true]");
  const head = table instanceof HTMLTableElement && !table.tHead && otherHalf(table);
  return [...(head ? [head] : []), table].flatMap((el) => partsOf(el, isRow, aside));
}

/** A row may have no box of its own. @param {Element} row */
function boxOfRow(row) {
  return rectOf(styleOf(row).display === "contents" ? (row.firstElementChild ?? row) : row);
}

/**
 * A grid keeps its pinned columns in boxes of their own, so that one row on the screen is several in the document.
 * @param {Element[]} rows
 * @returns {{row: Element, cells: Element[]}[]} each row on the screen, with its cells in the screen's order
 */
function joinedRows(rows) {
  /** @type {{row: Element, cells: Element[]}[]} */
  const joined = [];
  /** @type {Map<number, {row: Element, cells: Element[]}>} */
  const byTop = new Map();
  for (const row of rows) {
    const cells = partsOf(row, isCell, isTable);
    const top = Math.round(boxOfRow(row).top);
    const other = byTop.get(top);
    const beside = other && other.row.parentNode !== row.parentNode && other.row.ariaRowIndex === row.ariaRowIndex && Math.abs(boxOfRow(other.row).left - boxOfRow(row).left) > 1;
    if (beside) other.cells.push(...cells);
    else if (cells.length) {
      const line = { row, cells };
      joined.push(line);
      byTop.set(top, line);
    }
  }
  for (const { row, cells } of joined) {
    const sign = styleOf(row).direction === "rtl" ? -1 : 1;
    const level = styleOf(row).display !== "table-row" && cells.every((cell) => onOneLine(rectOf(cell), rectOf(cells[0] ?? cell)));
    if (level) cells.sort((a, b) => sign * (rectOf(a).left - rectOf(b).left));
  }
  return joined;
}

/** A header's sort arrow is not part of its name, and a row of filters is no header. @param {Element} cell @returns {Cell} */
function headerCell(cell) {
  const text = squeeze(shownText(cell, (el) => (roleOf(el) === "button" && !/[\p{L}\p{N}]/u.test(entryOf(el).text) ? "" : undefined)));
  return text || cell.querySelector("input, select") ? { text } : { text: cellText(cell), unseen: !cell.querySelector("img, svg, i") };
}

/** @param {Element} cell @returns {Cell} */
function bodyCell(cell) {
  const controls = cell.firstElementChild ? partsOf(cell, isControl, () => false) : [];
  const bare = controls.length > 0 && controls.every((el) => /^(button|link|checkbox|radio)$/.test(roleOf(el)))
    && !/[\p{L}\p{N}]/u.test(shownText(cell, (el) => (controls.includes(el) ? "" : undefined)));
  return { text: cellText(cell), bare, links: bare && controls.some((el) => roleOf(el) === "link" && /\p{L}/u.test(shownText(el))) };
}

/** @param {Element} cell one that spans its row @returns {boolean} whether it only leads to other pages of rows */
function isPaging(cell) {
  const text = shownText(cell);
  const numbered = /\d/.test(text) && (cell.querySelector("table") !== null || cell.querySelectorAll(REAL_CONTROL).length > 1);
  return cell.matches(PAGER) || cell.querySelector(PAGER) !== null || bodyCell(cell).bare || (numbered && text.length < 120 && !cell.closest("tr")?.nextElementSibling);
}

/** @param {Series} series @returns {Line[]} the rows that are drawn, in the document's order */
function tableLines(series) {
  const rows = joinedRows(rowsOf(series.el));
  const lines = rows.map(({ row }) => lineOf(row, series));
  let heading = true;
  rows.forEach(({ cells }, y) => {
    const line = /** @type {Line} */ (lines[y]);
    heading &&= cells.some(isHeader) && cells.every((cell) => isHeader(cell) || !cellText(cell));
    // One cell under the columns' headers heads the first group of rows.
    heading &&= cells.length > 1 || line.cells.size > 0 || (rows[y - 1]?.cells.length ?? 0) < 2 || line.el.parentElement?.localName === "thead";
    line.head = heading;
    const stated = cells.map((cell) => Number(cell.ariaColIndex));
    const ordered = stated.every((index, i) => index > (stated[i - 1] ?? 0));
    let x = 0;
    cells.forEach((el, i) => {
      while (line.cells.has(x)) x++;
      // Where only some columns are drawn, their number in the row says nothing.
      if (ordered || series.across) x = stated[i] ? stated[i] - 1 : Math.round((rectOf(el).left + (series.across?.scrollLeft ?? 0)) / 4);
      const { colSpan = Number(el.ariaColSpan) || 1, rowSpan = 1 } = /** @type {Partial<HTMLTableCellElement>} */ (el);
      const cell = heading ? headerCell(el) : bodyCell(el);
      for (const each of lines.slice(y, y + (rowSpan || 1))) for (let dx = 0; dx < colSpan; dx++) each.cells.set(x + dx, dx && !heading ? { text: "", carried: true } : cell);
      line.across = cells.length === 1 && line.cells.size === colSpan && colSpan > 1;
      x += colSpan;
    });
  });
  // A long table may repeat its header at its foot, or between its rows.
  const says = (/** @type {Element[]} */ cells) => cells.map((cell) => headerCell(cell).text).join("\n");
  const heads = rows.filter((_, y) => lines[y]?.head).map(({ cells }) => says(cells));
  const repeatsHead = (/** @type {Element[]} */ cells) => cells.filter((cell) => cell.localName === "th" || isHeader(cell)).length > 1 && heads.includes(says(cells));
  return lines.filter((line, y) => line.head || !(line.across ? isPaging(rows[y]?.cells[0] ?? line.el) : repeatsHead(rows[y]?.cells ?? [])));
}

/** @param {Cell[]} heads @param {Cell[]} cells @returns {boolean} whether a column has no header, and only controls that say the same in each row */
function isBareColumn(heads, cells) {
  const used = cells.filter((cell) => cell.bare || cell.text);
  const links = used.filter((cell) => cell.links).map((cell) => cell.text);
  const alike = links.length === 0 || new Set(links).size < links.length;
  return heads.length > 0 && heads.every((cell) => !cell.text || cell.unseen) && used.length > 0 && used.every((cell) => cell.bare) && alike;
}

/** @param {Line[]} lines @returns {{head: string[], rows: string[][]}} */
function tableOf(lines) {
  const heads = lines.filter((line) => line.head);
  // A lone line across a table says that it is empty, and a tall blank one stands for rows that are not drawn.
  let body = lines.filter((line) => !line.head && !(isBlank(line) && (line.across || line.cells.size < (heads[0]?.cells.size ?? 0) || line.height > 200 || line.height < 1)));
  if (heads.length && body.length === 1 && body[0]?.across) body = [];
  const column = (/** @type {Line[]} */ some, /** @type {number} */ x) => some.flatMap((line) => line.cells.get(x) ?? []);
  const shown = new Set([...heads, ...body].flatMap((line) => [...line.cells].flatMap(([x, cell]) => (cell.carried ? [] : x))));
  const columns = [...shown].sort((a, b) => a - b).filter((x) => !isBareColumn(column(heads, x), column(body.filter((line) => !line.across), x)));
  return {
    head: columns.map((x) => [...new Set(column(heads, x))].map((cell) => cell.text).filter(Boolean).join(" ")),
    rows: body.map((line) => columns.map((x) => line.cells.get(x)?.text ?? "")),
  };
}
