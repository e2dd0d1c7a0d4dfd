// One element's facts, in the form of the Go type ui.Node.

/** @param {Entry} entry @returns {object} what is told of every ancestor */
function outline({ el, text }) {
  const small = text.length < 20000;
  return {
    role: roleOf(el) || undefined,
    level: levelOf(el) || undefined,
    row: Number(el.ariaRowIndex) || undefined,
    size: text.length,
    shape: small ? shapeOf(el) : undefined,
    repeats: (small && repeats(el)) || undefined,
  };
}

/** @param {Element} el @returns {Element} the form that it belongs to, or what serves as one */
function formOf(el) {
  return /** @type {HTMLInputElement} */ (el).form ?? closest(el, (each) => /^(form|search|dialog|alertdialog)$/.test(roleOf(each))) ?? el;
}

/** @param {Element} el @param {boolean} withText @returns {number[]} its box; a frame's is that of its content */
function boxOf(el, withText) {
  const box = rectOf(el);
  const text = withText ? rangeOf(el).getBoundingClientRect() : box;
  const [left, top] = isRoomy(text) ? [Math.min(box.left, text.left), Math.min(box.top, text.top)] : [box.left, box.top];
  const inset = roleOf(el) === "iframe" ? [el.clientLeft + parseFloat(styleOf(el).paddingLeft), el.clientTop + parseFloat(styleOf(el).paddingTop)] : [];
  return [left + (inset[0] ?? 0), top + (inset[1] ?? 0), Math.max(box.right, text.right) - left, Math.max(box.bottom, text.bottom) - top].map(Math.round);
}

/** @param {Element | null} el */
function idOrNone(el) {
  return el ? idOf(el) : undefined;
}

/** @param {Element} el @param {string} kind @param {Element} face @returns {object} */
function describeField(el, kind, face) {
  const input = /** @type {HTMLInputElement} */ (el);
  const list = roleOf(el) === "combobox" || el.hasAttribute("aria-autocomplete") || kind === "picker" || widgetOf(el) !== el;
  const owns = [el, widgetOf(el)].flatMap((each) => [...referenced(each, "aria-controls"), ...referenced(each, "aria-owns")]);
  return {
    field: kind,
    value: valueOf(el, kind),
    shown: list && kind !== "select" && kind !== "editor" ? chosenText(el) : undefined,
    checked: kind === "toggle" ? checkedOf(el) : undefined,
    captions: remember("captions", el, () => captionsOf(el)),
    invalid: complaintOf(el),
    multiple: input.multiple || [el, ...owns].some((each) => each.getAttribute("aria-multiselectable") === "true")
      || (list && /multi(?!line)/i.test(widgetOf(el).getAttribute("class") ?? "")),
    readOnly: input.readOnly || el.getAttribute("aria-readonly") === "true",
    password: input.type === "password",
    upright: el.getAttribute("aria-orientation") === "vertical" || undefined,
    type: el instanceof HTMLInputElement ? (el.type === "text" ? el.autocomplete.split(" ").at(-1) : el.webkitdirectory ? "folder" : el.type) : undefined,
    suggests: el.matches("[aria-autocomplete]:not([aria-autocomplete=none]), [aria-haspopup], [aria-controls], [aria-owns]") || undefined,
    keyless: el.getAttribute("inputmode") === "none" || undefined,
    oneLine: el instanceof HTMLInputElement,
    proxied: face instanceof HTMLLabelElement,
    owns: owns.map(idOf),
    segments: kind === "segmented" ? Object.fromEntries(Object.entries(segmentsOf(el) ?? {}).map(([unit, box]) => [unit, idOf(box)])) : undefined,
    options: el instanceof HTMLSelectElement
      ? [...el.options].map((option) => ({ label: squeeze(option.label), group: option.closest("optgroup")?.label, value: option.value, selected: option.selected, disabled: option.matches(":disabled") || option.hidden }))
      : [...input.list?.options ?? []].map((option) => ({ label: squeeze(option.label) || option.value, value: option.value })),
    popup: kind === "text" && (el === focused() || isPicking(el)) ? idOrNone(popupOf(el)) : undefined,
    dialCode: input.type === "tel" ? dialCodeOf(input) : undefined,
  };
}

/**
 * @param {Element} el
 * @param {boolean} rivals whether it may have to be told from others
 * @param {boolean} passage
 * @returns {object}
 */
function describe(el, rivals, passage) {
  const role = roleOf(el);
  const kind = fieldKind(el, role);
  const control = isControl(el) || (kind !== "" && kind !== "group" && kind !== "segmented");
  const face = faceOf(el);
  const keys = KEY_ATTRIBUTES.flatMap((name) => el.getAttribute(name) || []);
  const common = {
    described: true,
    name: entryOf(el).text.length > 4 * LONGEST_CONTROL && !givenName(el) ? "" : nameOf(el),
    keys: kind && el.getAttribute("name") ? [...keys, el.getAttribute("name")] : keys,
    control,
    print: printOf(el),
  };
  const submits = ((el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && el.form && /^(submit|image)$/.test(el.type)) || undefined;
  // Enter presses a form's first submit button even if that is hidden.
  if (!face) return { ...common, hidden: true, submits, form: submits && idOf(formOf(el)), href: role === "link" ? addressOf(el) : undefined, field: kind, checked: kind === "toggle" ? checkedOf(el) : undefined, value: kind === "text" ? valueOf(el, kind) : undefined };

  const form = formOf(el);
  const labelled = labelledBy(el);
  const context = contextOf(el);
  return {
    ...common,
    ...(kind && describeField(el, kind, face)),
    labels: otherNames(el, kind),
    icon: (!common.name && !entryOf(el).text && (control || reacts(el)) && (!kind || kind === "picker") && iconOf(el)) || undefined,
    piece: ownPiece(el) || undefined,
    layout: isLayout(el) || undefined,
    context,
    typed: (context && [...(rowAround(el)?.querySelectorAll("input") ?? [])].some((field) => field.value === context)) || undefined,
    rowPrint: rowPrintOf(el),
    box: boxOf(face, passage),
    href: role === "link" || role === "tab" ? addressOf(el) : undefined,
    labelFor: labelled ? idOf(labelled) : undefined,
    form: form === el ? undefined : idOf(form),
    submits,
    ...(role === "iframe" && { frame: frameNames.get(el) ?? "?", captions: captionsOf(el) }),
    toast: (passage && closest(el, (each) => each.matches("[role=status], [role=alert], [aria-live], output, [class*=toast i]") || styleOf(each).position === "fixed") !== null) || undefined,
    fragment: (!control && isFragment(el)) || undefined,
    fields: !kind && entryOf(el).fields.length <= 12 ? liveFields(el).length : 99,
    reacts: (!control && reacts(el)) || undefined,
    disabled: isDisabled(el) || undefined,
    behind: (rivals && isBehind(face)) || undefined,
    layer: layerOf(el) || undefined,
    inView: isRoomy(intersect(rectOf(face), viewport())),
    focused: el === focused() || undefined,
    selected: el.getAttribute("aria-selected") === "true" || (role === "option" && el.querySelector("input:checked") !== null) || undefined,
    branches: (/^(option|menuitem|treeitem)/.test(role) && (el.hasAttribute("aria-expanded") || /expand|has-?child|parent/i.test(el.getAttribute("class") ?? "") || el.matches(PICKER))) || undefined,
    expanded: (el.getAttribute("aria-expanded") ?? (kind && widgetOf(el).getAttribute("aria-expanded"))) === "true" || undefined,
  };
}
