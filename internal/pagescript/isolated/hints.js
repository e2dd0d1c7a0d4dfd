// What a person would notice when a control is not simply there: what holds it folded away, what lies over it, what an icon shows.

/** What each word in an icon's class, id or file name depicts. @type {[RegExp, string][]} */
const ICONS = [
  [/^(trash(can)?|bin|delete|remove)$/, "delete"], [/^(pencil|pen|edit)$/, "edit"], [/^(close|times|xmark|cross|dismiss)$/, "close"],
  [/^(ellipsis|kebab|dots|more)$/, "more"], [/^(bars|hamburger|burger|menu)$/, "menu"], [/^(cogs?|gear|settings?|preferences)$/, "settings"],
  [/^(search|magnif\w+)$/, "search"], [/^(plus|add)$/, "add"], [/^(refresh|reload|sync)$/, "refresh"], [/^(floppy|save)$/, "save"], [/^(logout|signout)$/, "log out"],
  [/^(download|upload|filter|copy|print|share|send|home|help|info|calendar|cart|star|undo|redo|play|pause|archive|export|import|next|previous|back)$/, "$1"],
];

/** @param {Element} el @returns {string} what a control without a name depicts, if that can be told */
function iconOf(el) {
  const parts = [...el.querySelectorAll("*")].slice(0, 8);
  for (const each of [...parts, el]) {
    const file = (each.getAttribute("src") ?? (each.localName === "use" ? each.getAttribute("href") ?? each.getAttribute("xlink:href") : ""))?.split("?")[0]?.split(/[/#]/).at(-1);
    // A control's own classes say where it stands more often than what it shows.
    const classes = [...each.classList].filter((name) => each !== el || el.matches("i, svg") || /ico/i.test(name));
    const said = [each.getAttribute("data-icon"), file, ...classes, ...KEY_ATTRIBUTES.map((name) => each.getAttribute(name))].join(" ");
    const words = said.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z]+/);
    for (const [pattern, meaning] of ICONS) {
      const word = words.find((one) => pattern.test(one));
      if (word) return word.replace(pattern, meaning);
    }
  }
  return "";
}

/** @param {Element} el @returns {Element | null} the bar that it forms with up to three other controls, edge to edge */
function barOf(el) {
  const face = faceOf(el);
  const bar = face && entryOf(face).text ? closest(parentOf(face), (each) => entryOf(each).text.length > entryOf(face).text.length) : null;
  const parts = bar && entryOf(bar).kids.length <= 6 ? entryOf(bar).kids.filter((kid) => kid.text).map((kid) => kid.el) : [];
  const joined = parts.every((part, i) => {
    const before = parts[i - 1];
    return (part.matches(REAL_CONTROL) || part.querySelector(REAL_CONTROL)) && (!before || (onOneLine(rectOf(part), rectOf(before)) && Math.abs(rectOf(part).left - rectOf(before).right) <= 3));
  });
  return parts.length >= 2 && parts.length <= 4 && joined ? bar : null;
}

/** Whether the element is an unchosen one of a bar of choices that ask no question and belong to no form. @param {Element} el */
function switchesView(el) {
  const radio = roleOf(el) === "radio";
  const chosen = radio ? checkedOf(el) === "true" : el.getAttribute("aria-pressed") === "true";
  if (chosen || formOf(el) !== el || (radio ? faceOf(el) === el && el instanceof HTMLInputElement : roleOf(el) !== "button" || el.hasAttribute("aria-haspopup"))) return false;
  const bar = barOf(el);
  // Buttons that say nothing of a state may be commands, unless they stand where a page keeps its ways about.
  const placed = radio || el.hasAttribute("aria-pressed") || closest(bar, (each) => /^(navigation|complementary|banner)$/.test(roleOf(each)));
  return Boolean(bar && placed && !givenName(bar));
}

/** @param {Element} el @returns {string} the kind of thing that a click on it would open, if it says so */
function opensOf(el) {
  const role = roleOf(el);
  const popup = el.getAttribute("aria-haspopup") ?? "false";
  const expanded = el.getAttribute("aria-expanded");
  if (switchesView(el)) return "view";
  if (expanded === "true" || el.matches(FIELD)) return "";
  if (role === "tab") return el.getAttribute("aria-selected") === "true" ? "" : "tab";
  if (el.localName === "summary") return parentOf(el)?.hasAttribute("open") ? "" : "section";
  if (popup === "true" || popup === "menu" || el.hasAttribute("popovertarget")) return "menu";
  return expanded === "false" && popup === "false" ? "section" : "";
}

/** @param {Element} box @returns {Element | undefined} the visible control that says that it shows the box */
function declaredOpener(box) {
  if (box instanceof HTMLDetailsElement) return box.open ? undefined : [...box.children].find((kid) => kid.localName === "summary" && isVisible(kid));
  const id = box.id && CSS.escape(box.id);
  const pointing = id ? queryAll(`[aria-controls~="${id}"], [popovertarget="${id}"], a[href="#${id}"]`) : [];
  const naming = /^(tabpanel|menu|region)$/.test(roleOf(box)) ? referenced(box, "aria-labelledby").filter(isControl) : [];
  return [...pointing, ...naming].find((each) => isVisible(each) && !holds(box, each));
}

/** @param {Element} el a hidden element @returns {{opener: number, hover?: boolean} | undefined} how to bring it into sight */
function wayToShow(el) {
  const fold = closest(el, (each) => {
    const parent = parentOf(each);
    return parent !== null && isVisible(parent);
  });
  const around = fold && parentOf(fold);
  // What is in a closed dialog belongs to another piece of work.
  if (!fold || !around || closest(el, (each) => /dialog/.test(roleOf(each)) && holds(fold, each))) return undefined;
  const boxes = [around];
  closest(el, (each) => !boxes.splice(1, 0, each) || each === fold);
  for (const box of boxes) {
    const opener = (box !== around || box instanceof HTMLDetailsElement) && declaredOpener(box);
    if (opener) return { opener: idOf(opener) };
  }
  const beside = [around, fold.previousElementSibling, ...(fold.previousElementSibling?.querySelectorAll("[aria-expanded], [aria-haspopup]") ?? [])]
    .filter((each) => each && isVisible(each) && opensOf(each));
  if (beside[0] && beside.length <= 2) return { opener: idOf(beside[0]) };
  const row = closest(around, (each) => entryOf(each).text.length > 2000 || isItem(each) || repeats(each));
  return row && entryOf(row).text.length <= 2000 ? { opener: idOf(shownText(around).trim() ? around : row), hover: true } : undefined;
}

/** @param {Element} el @returns {Element | null} the layer that lies over its middle */
function coverOf(el) {
  const area = intersect(rectOf(faceOf(el) ?? el), viewport());
  const hit = isRoomy(area) ? elementAt((area.left + area.right) / 2, (area.top + area.bottom) / 2) : null;
  return hit && !reaches(el, hit, false) ? layerAround(hit, el) : null;
}

/** @param {Element} inner @param {Element | null} under @returns {Element | null} the dialog that it is in, or else the outermost lifted box that leaves the other out */
function layerAround(inner, under) {
  /** @type {Element | null} */
  let layer = null;
  closest(inner, (each) => {
    if (each === document.body || (under && holds(each, under))) return true;
    if (isLifted(each) || /dialog/.test(roleOf(each))) layer = each;
    return /dialog/.test(roleOf(each));
  });
  return layer;
}

/** @param {Element | null} el @returns {Element | null} what stands in the way of the element, or of the whole page */
function obstacleOf(el) {
  const layer = (el && coverOf(el)) ?? (!el || isBehind(el) ? topModal() : null);
  if (!layer || /dialog/.test(roleOf(layer))) return layer;
  // A backdrop says nothing itself; what is drawn over it does.
  const front = queryAll(REAL_CONTROL).findLast((each) => isVisible(each) && isOnTop(each) && (holds(layer, each) || (!shownText(layer).trim() && layerAround(each, el) && !isBehind(each))));
  const box = front && layerAround(front, el);
  return box && (/dialog/.test(roleOf(box)) || !holds(layer, box)) ? box : layer;
}

/** @param {Element} el @returns {string} the name of the button that shares a line with a field */
function buttonBeside(el) {
  let depth = 0;
  const box = closest(parentOf(el), (each) => depth++ > 2 || each.querySelector("button, [type=submit], [role=button]") !== null);
  const buttons = box && liveFields(box).length === 1 ? [...box.querySelectorAll("button, [type=submit], [role=button]")].filter(isVisible) : [];
  return buttons.length === 1 && buttons[0] ? nameOf(buttons[0]) || iconOf(buttons[0]) : "";
}

/** @param {Element} el @param {Element | null} obstacle @returns {object} in the form of the Go type ui.Hints */
function hintsOf(el, obstacle) {
  if (el === obstacle) return { obstacle: squeeze(shownText(el)) || " " };
  if (!faceOf(el)) return { ...wayToShow(el), words: entryOf(el).text.length <= LONGEST_CONTROL ? squeeze(el.textContent) : undefined };
  const cover = isControl(el) && !isBehind(el) && coverOf(el);
  return {
    opens: opensOf(el) || undefined,
    cover: cover ? idOf(cover) : undefined,
    wordless: (!shownText(el).trim() && !el.matches(FIELD)) || undefined,
    inBar: (isControl(el) && barOf(el) !== null) || undefined,
    headed: (/^(table|grid)$/.test(roleOf(el)) && [...el.querySelectorAll("th, [role=columnheader]")].filter((cell) => roleOf(cell) === "columnheader").length > 1) || undefined,
    beside: el.matches(FIELD) ? buttonBeside(el) : undefined,
    sends: ["name", "value", "formaction", "onclick"].map((name) => el.getAttribute(name) ?? "").join("\n"),
  };
}
