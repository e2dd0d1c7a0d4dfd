// What kind of thing an element is, and what state it is in.

/** @type {Record<string, string>} */
const TAG_ROLES = {
  article: "article", aside: "complementary", button: "button", dd: "definition", details: "group", dialog: "dialog", dt: "term",
  fieldset: "group", figure: "figure", footer: "contentinfo", form: "form", frame: "iframe", h1: "heading", h2: "heading", h3: "heading",
  h4: "heading", h5: "heading", h6: "heading", header: "banner", iframe: "iframe", img: "img", li: "listitem", main: "main", menu: "list",
  meter: "meter", nav: "navigation", ol: "list", option: "option", output: "status", p: "paragraph", progress: "progressbar",
  search: "search", section: "region", summary: "button", table: "table", tbody: "rowgroup", td: "cell", textarea: "textbox",
  tfoot: "rowgroup", thead: "rowgroup", tr: "row", ul: "list", body: "document", code: "code", label: "label", legend: "legend",
  caption: "caption", blockquote: "blockquote", hr: "separator", time: "time",
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button", file: "button", checkbox: "checkbox", radio: "radio",
  range: "slider", number: "spinbutton", search: "searchbox", hidden: "",
};
const CONTROL_ROLES = new Set(["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "menuitemcheckbox", "menuitemradio",
  "option", "treeitem", "combobox", "textbox", "searchbox", "spinbutton", "slider"]);
const TOGGLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const REAL_CONTROL = `a[href], button, input, select, textarea, summary, ${[...CONTROL_ROLES].map((role) => `[role=${role}]`).join()}`;
/** Above this many characters, a listener is taken for a container's, not a control's. */
const LONGEST_CONTROL = 300;

/** @param {Element} el @returns {string} */
function roleOf(el) {
  return remember("role", el, () => computeRole(el));
}

/** @param {Element} el @returns {string} */
function computeRole(el) {
  const given = el.getAttribute("role")?.trim().split(/\s+/)[0]?.toLowerCase();
  const blank = given === "none" || given === "presentation" || given === "generic";
  if (given && !blank) return given === "image" ? "img" : given;
  if (blank && !el.matches("a[href], button, input, select, textarea")) return "";
  if (el instanceof HTMLInputElement) return el.list ? "combobox" : (INPUT_ROLES[el.type] ?? "textbox");
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (el.localName === "a" || el.localName === "area") return el.hasAttribute("href") || el.hasAttribute("xlink:href") ? "link" : "";
  if (el instanceof HTMLTableElement && el.tHead && otherHalf(el)) return "rowgroup";
  if (el.localName === "th") return el.getAttribute("scope") === "row" || el.parentElement?.querySelector("td:not(:empty)") ? "rowheader" : "columnheader";
  return isRichText(el) ? "textbox" : (TAG_ROLES[el.localName] ?? "");
}

/** @param {string} role @returns {string} a selector for every element that may have the role */
function selectorFor(role) {
  const tags = Object.keys(TAG_ROLES).filter((tag) => TAG_ROLES[tag] === role);
  if (CONTROL_ROLES.has(role) || role === "listbox") tags.push("a", "area", "input", "select", "textarea", "[contenteditable]");
  if (role.endsWith("header")) tags.push("th");
  return [...tags, `[role~="${CSS.escape(role)}" i]`].join();
}

/** Whether the element is the root of editable content. @param {Element} el */
function isRichText(el) {
  if (!el.hasAttribute("contenteditable") && el !== document.body) return false;
  return /** @type {HTMLElement} */ (el).isContentEditable && (el === document.body || !el.parentElement?.isContentEditable);
}

/** A code editor draws its own text, and takes keys in a sliver of a field. @param {Element} el @returns {HTMLElement | null} its frame */
function editorAround(el) {
  const context = /** @type {any} */ (el).editContext;
  if (!context && !(el instanceof HTMLTextAreaElement)) return null;
  return remember("editor", el, () => {
    if (isUnrendered(el) || styleOf(el).visibility !== "visible" || /** @type {any} */ (el).tabIndex < 0) return null;
    if (!context && isVisible(el) && rectOf(el).width > 12 && !/, 0\)$/.test(styleOf(el).color)) return null;
    let depth = 0;
    const frame = closest(context ? el : parentOf(el), (each) => depth++ > 2 || (rectOf(each).width > 60 && rectOf(each).height > 16 && isVisible(each) && each.childElementCount > 1));
    if (!frame) return context ? /** @type {HTMLElement} */ (el) : null;
    // A field that is merely put out of sight has no frame of its own.
    const alone = entryOf(frame).fields.every((field) => field === el || !isVisible(field) || field.matches("[readonly], [aria-hidden=true]") || !field.matches("input, textarea, select"));
    return depth <= 3 && alone && styleOf(frame).position !== "static" && isVisible(frame) ? frame : null;
  });
}

/** @param {Element} el @param {string} role @returns {string} one of the FieldKind values, or nothing */
function fieldKind(el, role) {
  if (el instanceof HTMLSelectElement) return "select";
  if (editorAround(el)) return "editor";
  if (el instanceof HTMLTextAreaElement) return "text";
  if (el instanceof HTMLInputElement) {
    if (el.type === "file") return "file";
    if (el.type === "checkbox" || el.type === "radio") return "toggle";
    // What draws a slider of its own may commit a value only on real input.
    if (el.type === "range" && !isVisible(el)) return "step";
    if (/^(date|time|datetime-local|month|week|color|range)$/.test(el.type)) return "set";
    if (INPUT_ROLES[el.type] !== "button" && el.type !== "hidden") return "text";
  }
  if (isRichText(el)) return "rich";
  if (TOGGLE_ROLES.has(role) || el.hasAttribute("aria-checked") || el.hasAttribute("aria-pressed")) return "toggle";
  if (role === "slider" || role === "spinbutton") return "step";
  if (role === "group" && segmentsOf(el)) return "segmented";
  if (role === "radiogroup" || role === "listbox" || (role === "group" && el.querySelector("[type=radio], [type=checkbox], [role=radio]"))) return "group";
  return role === "combobox" || isPicker(el) ? "picker" : "";
}

/** Classes such as select-none, unselectable and selected name no list. @param {Element} el */
function isPicker(el) {
  return el.matches(PICKER) && (el.matches("[aria-haspopup]:not([aria-haspopup=false])")
    || /dropdown|(?<!(user|no|un)-?)select(?!-(none|text|all|auto)|able|ed)/i.test(el.getAttribute("class") ?? ""));
}

/** @param {Element} el */
function isControl(el) {
  return CONTROL_ROLES.has(roleOf(el)) || el instanceof HTMLSelectElement;
}

/** @param {Element} el */
function hasListener(el) {
  return remember("listens", el, () => !el.dispatchEvent(new Event(`${channel}probe`, { cancelable: true, composed: true })));
}

/** Whether a click on the element is meant to do something, though it has no role that says so. @param {Element} el @returns {boolean} */
function reacts(el) {
  return remember("reacts", el, () => {
    if (el === document.body || el === document.documentElement) return false;
    if (styleOf(el).cursor === "pointer") return true;
    if (entryOf(el).text.length > LONGEST_CONTROL || el.querySelector(REAL_CONTROL)) return false;
    const parent = parentOf(el);
    return el.getAttribute("tabindex") === "0" || el.getAttribute("draggable") === "true" || hasListener(el) || (parent !== null && reacts(parent));
  });
}

/** @param {Element} el */
function isDisabled(el) {
  return el.matches(":disabled") || closest(el, (each) => each.getAttribute("aria-disabled") === "true" || each.matches("button:disabled")) !== null;
}

/** @type {WeakMap<Element, string>} the state on which a real box and its aria-checked last agreed */
const agreedStates = new WeakMap();

/** @param {Element} el @returns {string} true, false or mixed */
function checkedOf(el) {
  const given = el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) {
    const own = el.indeterminate && el.type === "checkbox" ? "mixed" : String(el.checked);
    if (given === own) agreedStates.set(el, own);
    // A page that cancels the click and keeps the state itself leaves the box behind, so the one that has moved is right.
    return given && agreedStates.get(el) === own ? given : own;
  }
  return given === "true" || given === "mixed" ? given : "false";
}

/** @param {Element} el @param {string} kind @returns {string} */
function valueOf(el, kind) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => squeeze(option.label)).join(", ");
  switch (kind) {
    case "editor": return editorAround(el)?.innerText ?? "";
    case "rich": return /** @type {HTMLElement} */ (el).innerText.replace(/\n$/, "");
    case "step": return el instanceof HTMLInputElement ? el.value : (el.getAttribute("aria-valuenow") ?? "");
    case "file": return [.../** @type {HTMLInputElement} */ (el).files ?? []].map((file) => file.name).join(", ");
    case "text": case "set": return /** @type {HTMLInputElement} */ (el).value;
    case "segmented": return segmentedValue(el);
    case "picker": return chosenText(el);
    case "group": return [...el.querySelectorAll(":checked, [aria-checked=true], [aria-selected=true]")].map((each) => nameOf(each) || captionsOf(each)[0]).join(", ");
    default: return "";
  }
}

/** @param {Element} el @returns {string} */
function stateOf(el) {
  const kind = fieldKind(el, roleOf(el));
  return kind === "toggle" ? checkedOf(el) : valueOf(el, kind) || (kind === "text" && roleOf(el) === "combobox" && faceOf(el) ? chosenText(el) : "");
}

/** @param {Element} el @returns {string} why the page calls the value wrong */
function complaintOf(el) {
  if (el.getAttribute("aria-invalid") === "true") {
    return squeeze([...referenced(el, "aria-errormessage"), ...referenced(el, "aria-describedby")].map((each) => shownText(each)).join(" ")) || "invalid";
  }
  return el.matches(":user-invalid") ? /** @type {HTMLInputElement} */ (el).validationMessage : "";
}
