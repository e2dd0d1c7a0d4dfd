// Values as text, in the manner of Node's inspect.

const DEEPEST = 6;
const MOST_ITEMS = 100;
const LINE_WIDTH = 72;

/** @param {string} text */
function quoted(text) {
  const escaped = JSON.stringify(text);
  return text.includes("'") ? escaped : `'${escaped.slice(1, -1).replaceAll('\\"', '"')}'`;
}

/** @param {any} value @param {unknown[]} [around] the objects that it is inside @returns {string} */
function inspect(value, around = []) {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return value.name ? `[Function: ${value.name}]` : "[Function (anonymous)]";
  if (typeof value !== "object" || value === null || value instanceof RegExp) return Object.is(value, -0) ? "-0" : String(value);
  if (value instanceof Error) return thrownText(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
  if (value instanceof Locator || value instanceof URL) return String(value);
  if (around.includes(value)) return "[Circular]";
  const kind = value.constructor?.name ?? "Object";
  if (around.length > DEEPEST) return `[${kind}]`;

  const inner = (/** @type {unknown} */ each) => inspect(each, [...around, value]);
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView))) {
    const list = /** @type {unknown[]} */ (value);
    const items = Array.from(list.slice(0, MOST_ITEMS), inner);
    if (list.length > MOST_ITEMS) items.push(`... ${list.length - MOST_ITEMS} more items`);
    return bracketed(kind === "Array" ? "[" : `${kind}(${list.length}) [`, items, "]");
  }
  if (value instanceof Map) return bracketed(`Map(${value.size}) {`, [...value].map(([key, each]) => `${inner(key)} => ${inner(each)}`), "}");
  if (value instanceof Set) return bracketed(`Set(${value.size}) {`, [...value].map(inner), "}");
  const entries = Object.entries(value).map(([key, each]) => `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : quoted(key)}: ${inner(each)}`);
  return bracketed(kind === "Object" ? "{" : `${kind} {`, entries, "}");
}

/** @param {string} open @param {string[]} items @param {string} close */
function bracketed(open, items, close) {
  const line = items.join(", ");
  if (!items.length) return open + close;
  if (line.length <= LINE_WIDTH && !line.includes("\n")) return `${open} ${line} ${close}`;
  return `${open}\n  ${items.join(",\n").replaceAll("\n", "\n  ")}\n${close}`;
}
