// An element's content as data, and the page as Markdown.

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

/** @param {Element} table @returns {{head: string[], rows: string[][]}} */
function readTable(table) {
  const isCell = (/** @type {Element} */ el) => /^t[dh]$/.test(el.localName) || /^(cell|gridcell|columnheader|rowheader)$/.test(roleOf(el));
  const isRow = (/** @type {Element} */ el) => el.localName === "tr" || roleOf(el) === "row";
  // A grid may lay itself out with tables of no role, and measure its columns with rows that are not data.
  const aside = (/** @type {Element} */ el) => /^(table|grid|treegrid)$/.test(roleOf(el)) || el.matches("tbody[aria-hidden=true]");
  const head = table instanceof HTMLTableElement && !table.tHead && otherHalf(table);
  const rows = [...(head ? [head] : []), table].flatMap((el) => partsOf(el, isRow, aside));
  /** @type {(Element | undefined)[][]} */
  const grid = rows.map(() => []);
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of partsOf(row, isCell, isTable)) {
      while (grid[y]?.[x]) x++;
      const { colSpan = 1, rowSpan = 1 } = /** @type {Partial<HTMLTableCellElement>} */ (cell);
      for (const line of grid.slice(y, y + (rowSpan || 1))) for (let dx = 0; dx < colSpan; dx++) line[x + dx] = cell;
      x += colSpan;
    }
  });
  const isHead = (/** @type {(Element | undefined)[]} */ line) =>
    line.some((cell) => cell && (roleOf(cell) === "columnheader" || cell.closest("thead"))) && line.every((cell) => !cell || cell.closest("thead") || roleOf(cell) === "columnheader" || !cellText(cell));
  const firstBody = grid.findIndex((line) => line.length > 0 && !isHead(line));
  const heads = firstBody < 0 ? grid : grid.slice(0, firstBody);
  const body = grid.slice(heads.length).filter((line) => line.length > 0);
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  const columns = Array.from({ length: width }, (_, x) => x);
  // A header's sort arrow is not part of its name, and a row of filters is no header.
  const headText = (/** @type {Element | undefined} */ cell) => (cell ? squeeze(shownText(cell, (el) => (roleOf(el) === "button" && !/[\p{L}\p{N}]/u.test(entryOf(el).text) ? "" : undefined))) || (cell.querySelector("input, select") ? "" : cellText(cell)) : "");
  return {
    head: columns.map((x) => [...new Set(heads.map((line) => line[x]))].map(headText).filter(Boolean).join(" ")),
    rows: body.map((line) => columns.map((x) => (line[x] && line[x] !== line[x - 1] ? cellText(line[x]) : ""))),
  };
}

/** @param {Element} el @returns {{text?: string, items?: string[], head?: string[], rows?: string[][]}} */
function read(el) {
  const role = roleOf(el);
  const kind = fieldKind(el, role);
  if (el instanceof HTMLSelectElement && el.multiple) return { items: [...el.selectedOptions].map((option) => squeeze(option.label)) };
  if (isTable(el)) return readTable(el);
  if (/^(list|listbox|menu|tree|tablist|feed)$/.test(role) && kind !== "select") {
    const isEntry = (/** @type {Element} */ each) => each.localName === "li" || /^(listitem|option|menuitem.*|treeitem|tab|article)$/.test(roleOf(each));
    return { items: partsOf(el, isEntry, () => false).filter(isVisible).map(cellText) };
  }
  if (kind === "toggle" && role !== "button") return { text: checkedOf(el) };
  if (kind && kind !== "toggle") return { text: valueOf(el, kind) || (role === "combobox" && kind === "text" ? chosenText(el) : "") };
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return { text: String(el.value) };
  return { text: squeeze(shownText(el)) || nameOf(el) };
}

/** @param {Node} node @returns {string} */
function markdown(node) {
  if (node instanceof Text) {
    const parent = parentOf(node);
    return parent && isTextVisible(node, parent) ? node.data.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#|]/g, "\\$&") : " ";
  }
  if (!(node instanceof Element) || isUnrendered(node) || isErased(node) || node.matches("select, textarea")) return "";
  const block = (/** @type {string} */ text) => (text.trim() ? `\n\n${text.trim()}\n\n` : "");
  if (isTable(node)) {
    const { head, rows } = readTable(node);
    const line = (/** @type {string[]} */ cells) => `| ${cells.map((cell) => cell.replace(/[\\|<[]/g, "\\$&")).join(" | ")} |`;
    return block([line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n"));
  }
  if (node instanceof HTMLPreElement) {
    const fence = "`".repeat(Math.max(2, ...(node.innerText.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    return block(`${fence}\n${node.innerText.trimEnd()}\n${fence}`);
  }
  const inner = [...childrenOf(node)].map(markdown).join("");
  if (levelOf(node)) return block(`${"#".repeat(Math.min(6, levelOf(node)))} ${squeeze(inner)}`);
  if (node instanceof HTMLAnchorElement && /^https?:/.test(node.href) && inner.trim()) return `[${squeeze(inner)}](<${node.href}>)`;
  if (node.localName === "li") return `\n${node.parentElement?.localName === "ol" ? "1." : "-"} ${inner.trim().replace(/\n+/g, "\n   ")}`;
  if (/^(b|strong)$/.test(node.localName) && inner.trim()) return `**${inner.trim()}**${inner.endsWith(" ") ? " " : ""}`;
  if (node.localName === "br") return "\n";
  return isInline(node) ? inner : styleOf(node).display.startsWith("inline") ? ` ${inner} ` : block(inner);
}
