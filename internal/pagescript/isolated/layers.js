// Modals, open menus, and what stands in for a control that is out of sight.

/** @returns {Element | null} the modal dialog or covering layer that is on top */
function topModal() {
  return remember("modal", null, () => {
    const modals = index().special.filter((el) => el.matches(":modal, [aria-modal=true]") && isVisible(el));
    const uncovered = modals.filter((el) => {
      const area = intersect(rectOf(el), viewport());
      return holds(el, elementAt((area.left + area.right) / 2, (area.top + area.bottom) / 2));
    });
    return uncovered.at(-1) ?? modals.at(-1) ?? veil();
  });
}

/** @param {Element} el */
function isLifted(el) {
  return /fixed|absolute/.test(styleOf(el).position);
}

/** @returns {Element | null} a layer that covers the window */
function veil() {
  const covers = (/** @type {Element} */ el) => {
    const area = isLifted(el) ? intersect(intersect(rectOf(el), areaAround(el)), viewport()) : NOWHERE;
    return area.right - area.left >= 0.95 * innerWidth && area.bottom - area.top >= 0.9 * innerHeight;
  };
  const hitAt = (/** @type {number} */ share) => remember("veil", share, () => elementAt(share * innerWidth, (0.25 + share / 2) * innerHeight));
  // A backdrop is no veil if the page's own content is drawn over it.
  if (!closest(hitAt(0.5), isLifted)) return null;
  return [0.03, 0.5, 0.97].map((share) => closest(hitAt(share), covers)).find((layer) => layer && layer !== document.body && layer !== document.documentElement) ?? null;
}

/** @param {Element} el @returns {boolean} whether a modal stands in front of it */
function isBehind(el) {
  if (closest(el, (each) => each.hasAttribute("inert"))) return true;
  const modal = topModal();
  if (!modal || holds(modal, el)) return false;
  // Outside the modal, only what is drawn over it counts: its dialog, or a list that it opened.
  const layer = closest(el, isLifted);
  if (!layer || holds(layer, modal)) return !holds(el, modal) && !isOnTop(el);
  return !isOnTop(layer) && !isOnTop(el);
}

/** @param {Element} el */
function isOnTop(el) {
  return remember("onTop", el, () => {
    const area = intersect(rectOf(el), viewport());
    return isRoomy(area) && holds(el, elementAt((area.left + area.right) / 2, (area.top + area.bottom) / 2));
  });
}

/** @param {Element} el @param {string} role */
function isMenu(el, role) {
  if (role === "menu" || role === "listbox") return el.localName !== "select" && !el.hasAttribute("aria-haspopup");
  return styleOf(el).position === "absolute" && /(^|[\s_-])(menu|dropdown|popover|popup|suggestions|autocomplete)($|[\s_-])/i.test(el.getAttribute("class") ?? "");
}

/** Whether a menu is drawn over the page, as an open one is; a page's own bars are positioned too. @param {Element} el */
function floats(el) {
  let depth = 0;
  const lifted = closest(el, (each) => depth++ > 2 || isLifted(each));
  if (!lifted || depth > 3 || rectOf(lifted).height >= 0.98 * innerHeight || rectOf(lifted).width >= 0.98 * innerWidth) return false;
  return [el, lifted, el.firstElementChild, parentOf(el)].some((each) => each && holds(lifted, each) && !/, 0\)$/.test(styleOf(each).backgroundColor))
    || roleOf(el) === "listbox" || roleOf(el) === "menu";
}

/** @param {Element} el @returns {number} 2 in an open menu or list, 1 in a dialog, else 0 */
function layerOf(el) {
  return remember("layer", el, () => {
    const role = roleOf(el);
    if (el.matches(":popover-open") || (isMenu(el, role) && floats(el))) return 2;
    if (role === "dialog" || role === "alertdialog") return 1;
    const parent = parentOf(el);
    return parent ? layerOf(parent) : 0;
  });
}

/**
 * @param {Element} el
 * @returns {Element | null} what a person sees and clicks for the element: itself, its label or its drawn frame
 */
function faceOf(el) {
  const editor = editorAround(el);
  if (editor) return editor;
  if (el instanceof HTMLAreaElement) return pictureOf(el);
  if (isVisible(el)) return el;
  if (!(el instanceof HTMLInputElement || el instanceof HTMLSelectElement)) return null;
  const parent = parentOf(el);
  if (!parent || isUnrendered(parent)) return null;
  // A drawn box that states its own value may leave the real one inside it behind.
  if (closest(parent, (each) => each.hasAttribute("aria-checked") && TOGGLE_ROLES.has(roleOf(each)))) return null;
  const rendered = !isUnrendered(el) && styleOf(el).visibility === "visible";
  const styled = el instanceof HTMLSelectElement || /^(checkbox|radio|file|range)$/.test(el.type);
  // A bare search box inside a drawn list may have no size, or no colour, until it is used.
  if (!styled) return rendered && roleOf(el) === "combobox" && isVisible(widgetOf(el)) ? widgetOf(el) : null;
  const label = labelsOf(el).find(isVisible);
  if (label) return label;
  // A drawn slider keeps its real one inside the thumb.
  const thumb = el.type === "range" && rendered && [parent, parentOf(parent)].find((each) => each && isVisible(each) && rectOf(each).width < 60);
  if (thumb) return thumb;
  if (isErased(parent)) return null;
  if (rendered && isRoomy(intersect(rectOf(el), areaAround(el))) && isVisible(parent)) return el;
  const beside = el.nextElementSibling;
  return beside && el.type !== "file" && !(el instanceof HTMLSelectElement) && isVisible(beside) && reacts(beside) ? beside : null;
}
