// The page as an outline of roles and names, in the form of Playwright's ARIA snapshots.

/** @typedef {string | {head: string, name: string, value: string, kids: Spoken[]}} Spoken text, or an element with a role */

/** @param {Element} el @returns {Spoken[]} what it holds, with neighbouring texts joined */
function spokenInside(el) {
  /** @type {Spoken[]} */
  const all = [];
  for (const each of [...childrenOf(el)].flatMap((node) => spoken(node, el))) {
    if (typeof each === "string" && typeof all.at(-1) === "string") all[all.length - 1] += each;
    else all.push(each);
  }
  return all;
}

/** @param {Node} node @param {Element} parent @returns {Spoken[]} */
function spoken(node, parent) {
  if (node instanceof Text) return styleOf(parent).visibility === "visible" && !parent.matches("details:not([open])") ? [node.data] : [];
  if (!(node instanceof Element) || node.getAttribute("aria-hidden") === "true" || (node.localName !== "option" && isUnrendered(node))) return [];
  const role = isUnspoken(node) ? "" : ariaRole(node);
  if (!role) return isInline(node) ? spokenInside(node) : [" ", ...spokenInside(node), " "];
  const name = nameOf(node);
  const states = Object.entries(statesOf(node)).filter(([, value]) => value).map(([state, value]) => (value === true ? ` [${state}]` : ` [${state}=${value}]`));
  const field = (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) && /^(text|set|editor)$/.test(fieldKind(node, roleOf(node)));
  const kids = field || /^(svg|iframe)$/.test(node.localName) ? [] : spokenInside(node).map((kid) => (typeof kid === "string" ? squeeze(kid) : kid)).filter(Boolean);
  return [{
    head: role + (name && ` ${JSON.stringify(name)}`) + states.join(""),
    name,
    value: field && node.type !== "password" ? squeeze(node.value) : "",
    kids: [
      ...(role === "link" && node.hasAttribute("href") ? [{ head: "/url", name: "", value: node.getAttribute("href") ?? "", kids: [] }] : []),
      ...(kids.length === 1 && kids[0] === name ? [] : kids),
    ],
  }];
}

/** @param {Spoken[]} items @param {string} indent @returns {string[]} */
function spokenLines(items, indent) {
  return items.flatMap((item) => {
    if (typeof item === "string") return squeeze(item) ? `${indent}- text: ${squeeze(item)}` : [];
    const [only] = item.kids;
    const value = item.kids.length === 1 && typeof only === "string" ? only : item.value;
    if (value || !only) return `${indent}- ${item.head}${value && `: ${value}`}`;
    return [`${indent}- ${item.head}:`, ...spokenLines(item.kids, `${indent}  `)];
  });
}

/** @returns {{text: string, frames: string[]}} the outline, and the frames that it shows */
function ariaOutline() {
  const frames = index().special.filter((el) => roleOf(el) === "iframe" && hasBox(el)).flatMap((el) => frameNames.get(el) ?? []);
  return { text: spokenLines(spokenInside(document.body ?? document.documentElement), "").join("\n"), frames };
}
