// A date or time that is entered in pieces: a group of boxes for day, month and year, or hour and minute.

/** @type {[string, RegExp][]} */
const UNIT_WORDS = [
  ["period", /am\/pm|meridiem|dayperiod|午前|上午/],
  ["year", /\b(year|yyyy|jahr|año|année|năm)(?![a-z])|^年$/],
  ["month", /\b(month|monat|mes|mois|tháng)\b|^月$/],
  ["day", /\b(day|dd|tag|día|jour|ngày)\b|^日$/],
  ["hour", /\b(hours?|stunden?|horas?|heures?|giờ)(?![a-z])|^(時|小?时)$/],
  ["minute", /\b(minutes?|minuten|minutos?|phút)\b|^分钟?$/],
  ["second", /\b(seconds?|sekunden?|segundos?|secondes?|giây)\b|^秒$/],
];

/** @param {Element} el @returns {string} the unit that a box takes, or nothing */
function unitOf(el) {
  if (roleOf(el) !== "spinbutton" && !(el instanceof HTMLInputElement && /^(text|tel)$/.test(el.type))) return "";
  // A name such as "month, Day of travel" goes on with the group's.
  const words = [el.getAttribute("data-type"), nameOf(el).split(/[,、]/)[0]].map((text) => squeeze(text).toLowerCase());
  return words.flatMap((text) => UNIT_WORDS.find(([, pattern]) => pattern.test(text))?.[0] ?? [])[0] ?? "";
}

/** @param {Element} group @returns {Record<string, Element> | null} its boxes by unit, if it holds a date or a time and no other field */
function segmentsOf(group) {
  return remember("segments", group, () => {
    const { fields } = entryOf(group);
    if (fields.length < 2 || fields.length > 10) return null;
    const boxes = fields.filter((el) => el.matches(FIELD) && !isUnrendered(el) && !el.closest("[aria-hidden=true]"));
    const units = Object.fromEntries(boxes.map((el) => [unitOf(el), el]));
    const [date, time] = [["year", "month", "day"], ["hour", "minute"]].map((whole) => whole.filter((unit) => unit in units).length / whole.length);
    const complete = (date === 1 || time === 1) && Number.isInteger(date) && Number.isInteger(time);
    return complete && !("" in units) && Object.keys(units).length === boxes.length ? units : null;
  });
}

/** @param {Element} el */
function segmentText(el) {
  return el instanceof HTMLInputElement ? el.value : (el.textContent ?? "");
}

/** @param {Element} group @returns {string} in ISO form, or nothing while a box is empty */
function segmentedValue(group) {
  const units = segmentsOf(group) ?? {};
  /** @type {Record<string, number>} */
  const held = {};
  for (const [unit, el] of Object.entries(units)) {
    const named = unit === "month" && !el.hasAttribute("data-placeholder") ? el.getAttribute("aria-valuenow") : null;
    held[unit] = Number(/\d+/.exec(segmentText(el))?.[0] ?? named ?? NaN);
  }
  if (units.period) {
    const half = segmentText(units.period);
    held.period = /p|午後|下午/i.test(half) ? 12 : /a\.? ?m|午前|上午/i.test(half) ? 0 : NaN;
    held.hour = ((held.hour ?? NaN) % 12) + held.period;
  }
  if (Object.values(held).some(Number.isNaN)) return "";
  const join = (/** @type {string[]} */ names, /** @type {string} */ by) => names.filter((unit) => unit in held).map((unit) => String(held[unit]).padStart(2, "0")).join(by);
  return [join(["year", "month", "day"], "-"), join(["hour", "minute", "second"], ":")].filter(Boolean).join("T");
}
