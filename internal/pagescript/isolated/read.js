// An element's content as data, and the page as Markdown.

/** @typedef {{text?: string, items?: string[], head?: string[], rows?: string[][], why?: string, stale?: boolean}} Content */

/** Text that has changed this often, and this lately, may still be arriving word by word. */
const TRICKLE = { changes: 3, withinMS: 1500, quietMS: 500 };

/** @type {{el: Element, size: number, idle: number} | null} how long a trickling text was when it was last looked at */
let trickle = null;

/** @param {Element} el */
function isList(el) {
  return /^(list|listbox|menu|tree|tablist|feed)$/.test(roleOf(el)) && el.localName !== "select";
}

/** @param {Element} el @param {Series | null} series @param {Line[]} lines those of the series @returns {Content} */
function contentOf(el, series, lines) {
  const role = roleOf(el);
  const kind = fieldKind(el, role);
  const texts = () => lines.map((line) => [...line.cells.values()].map((cell) => cell.text).join(" "));
  if (el instanceof HTMLSelectElement && el.multiple) return { items: [...el.selectedOptions].map((option) => squeeze(option.label)) };
  if (isTable(el)) return tableOf(lines);
  if (isList(el)) return { items: texts() };
  if (kind === "toggle" && role !== "button") return { text: checkedOf(el) };
  if (kind && kind !== "toggle") return { text: valueOf(el, kind) || (role === "combobox" && kind === "text" ? chosenText(el) : "") };
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return { text: String(el.value) };
  if (series) return { text: squeeze(shownText(el, (each) => (each === series.el ? texts().join(" ") : undefined))) };
  return { text: squeeze(shownText(el)) || nameOf(el) };
}

/** @param {Element} el @returns {string} why its content is not all there yet */
function whyUnfinished(el) {
  if (document.readyState === "loading") return "in a document that is still arriving";
  const busy = queryAll("[aria-busy=true]").some((each) => holds(each, el) || (holds(el, each) && isVisible(each)));
  return busy ? "marked as busy" : "";
}

/**
 * Whether the element's text keeps growing. One that only changes, as a clock does, is as whole as it gets.
 * @param {Element} el
 * @param {boolean} pushed the server has just sent a message unasked, so that one change may be the first of many
 */
function isTrickling(el, pushed) {
  const times = writtenAt(el).filter((at) => performance.now() - at < TRICKLE.withinMS);
  if (times.length < (pushed ? 1 : TRICKLE.changes) || performance.now() - Math.max(...times) > TRICKLE.quietMS) return false;
  const size = entryOf(el).text.length;
  trickle = { el, size, idle: trickle?.el === el && size <= trickle.size ? trickle.idle + 1 : 0 };
  return trickle.idle < 20;
}

/** Reads without scrolling. @param {Element} el @returns {Content} */
function readDrawn(el) {
  const series = seriesIn(el);
  const lines = series ? drawnLines(series) : [];
  const why = whyUnfinished(el) || (series && (series.windowed || series.across ? "drawn only where it is in view, and cannot be scrolled through in this browser" : whyShort(series, lines)));
  return why ? { why } : contentOf(el, series, lines);
}

/**
 * Gives the whole content, or why not yet. A list that is drawn piece by piece takes one call for each piece.
 * @param {Element} el
 * @param {{pushed: boolean}} how
 * @returns {Promise<Content>}
 */
async function read(el, { pushed }) {
  const why = whyUnfinished(el) || (gathering?.el !== el && isTrickling(el, pushed) ? "still being written" : "");
  if (why) return { why };
  const series = seriesIn(el);
  const { lines, ...trouble } = series ? await gatherLines(el, series) : { lines: [] };
  return lines ? contentOf(el, series, lines) : trouble;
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
    const { head, rows } = tableOf(drawnLines(seriesOf(node)));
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
