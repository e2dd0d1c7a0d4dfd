// CSS as Playwright reads it: through open shadow roots, and with its text and visibility pseudo-classes.

/** @typedef {{combinator: string, test: (el: Element) => boolean}} Compound */

const OWN_PSEUDO = /:(has-text|text-is|text-matches|text)\(|:(visible|scope)(?![\w-])/;

/**
 * Splits where the separator stands outside all quotes and brackets, and keeps what it matched.
 * @param {string} text @param {RegExp} separator a sticky expression @returns {string[]} parts and separators in turn
 */
function splitOutside(text, separator) {
  const parts = [];
  let [from, depth, quote] = [0, 0, ""];
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    separator.lastIndex = at;
    const found = !quote && depth === 0 && separator.exec(text)?.[0];
    if (found) {
      parts.push(text.slice(from, at), found);
      from = at + found.length;
      at = from - 1;
    } else if (char === "\\") at++;
    else if (quote) quote = char === quote ? "" : quote;
    else if (char === '"' || (char === "'" && !/\w/.test(text.charAt(at - 1)))) quote = char;
    else if ("([".includes(char)) depth++;
    else if (")]".includes(char)) depth--;
  }
  return [...parts, text.slice(from)];
}

/** @param {string} text @param {RegExp} separator */
function partsBetween(text, separator) {
  return splitOutside(text, separator).filter((_, i) => i % 2 === 0).map((part) => part.trim());
}

/** @param {string} text */
function unquote(text) {
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1).replace(/\\(.)/g, "$1") : text;
}

/** @param {Node} node @returns {Node | null} */
function holderOf(node) {
  return node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentNode;
}

/** @param {Element | Document} root @param {Element[]} [found] @returns {Element[]} in document order */
function descendants(root, found = []) {
  for (const parent of root instanceof Element && root.shadowRoot ? [root.shadowRoot, root] : [root]) {
    for (let el = parent.firstElementChild; el; el = el.nextElementSibling) {
      found.push(el);
      descendants(el, found);
    }
  }
  return found;
}

/** Playwright's "visible": it has a box, though it may be transparent or out of sight. @param {Element} el @returns {boolean} */
function hasBox(el) {
  if (styleOf(el).display === "contents") return [...el.childNodes].some((node) => (node instanceof Element ? hasBox(node) : /\S/.test(node.nodeValue ?? "")));
  return !isUnrendered(el) && styleOf(el).visibility === "visible" && rectOf(el).width > 0 && rectOf(el).height > 0;
}

/** @param {string} piece one pseudo-class, and whatever plain CSS follows it @param {Element | Document} scope @returns {(el: Element) => boolean} */
function pseudoTest(piece, scope) {
  const [, name, argument = "", rest] = /^:([\w-]+)(?:\((.*)\))?([.#[][^]*)?$/s.exec(piece) ?? [];
  const [text = "", flags] = partsBetween(argument, /,/y).map(unquote);
  /** @type {Record<string, (el: Element) => boolean>} */
  const tests = {
    visible: hasBox,
    scope: (el) => el === scope || (scope === document && el === document.documentElement),
    "has-text": (el) => fitsText(textIn(el), { text }),
    text: (el) => isSmallestWith(el, { text }),
    "text-is": (el) => isSmallestWith(el, { text, exact: true }),
    "text-matches": (el) => isSmallestWith(el, { source: text, flags }),
    has: (el) => byCSS(el, argument).length > 0,
    is: (el) => remember(piece, scope, () => new Set(byCSS(document, argument))).has(el),
    not: (el) => !tests.is?.(el),
  };
  const test = OWN_PSEUDO.test(piece) && tests[name ?? ""];
  return test ? (el) => test(el) && (!rest || el.matches(rest)) : (el) => el.matches(piece);
}

/** @param {string} text @param {Element | Document} scope @returns {Compound["test"]} */
function compoundTest(text, scope) {
  if (!OWN_PSEUDO.test(text)) return (el) => el.matches(text);
  const [head, ...pseudos] = partsBetween(text, /:/y);
  const tests = pseudos.map((piece) => pseudoTest(`:${piece}`, scope));
  return (el) => (!head || el.matches(head)) && tests.every((test) => test(el));
}

/** @param {string} selector one with no commas @param {Element | Document} scope @returns {(el: Element) => boolean} */
function complexTest(selector, scope) {
  const parts = splitOutside(selector, /\s*[>+~]\s*|\s+/y);
  if (parts[0] === "") parts[0] = ":scope";
  /** @type {Compound[]} */
  const compounds = parts.flatMap((part, i) => (i % 2 ? [] : { combinator: parts[i - 1]?.trim() ?? "", test: compoundTest(part, scope) }));
  const anchored = parts[0]?.includes(":scope");
  /** @type {(el: Node | null, at: number) => boolean} */
  const fits = (el, at) => {
    const compound = compounds[at];
    if (!(el instanceof Element) || !compound || (el === scope && !anchored) || !compound.test(el)) return false;
    if (at === 0) return true;
    const sideways = /[+~]/.test(compound.combinator);
    const step = (/** @type {Node} */ node) => (sideways ? /** @type {Element} */ (node).previousElementSibling : node === scope ? null : holderOf(node));
    for (let other = step(el); other; other = /[>+]/.test(compound.combinator) ? null : step(other)) if (fits(other, at - 1)) return true;
    return false;
  };
  return (el) => fits(el, compounds.length - 1);
}

/** @param {Element | Document} scope @param {string} selector @returns {Element[]} */
function byCSS(scope, selector) {
  const list = partsBetween(selector, /,/y);
  // A mistake must show even where nothing is there to be tested.
  if (!OWN_PSEUDO.test(selector)) for (const each of list) document.documentElement.matches(each.replace(/^[>+~]/, "*$&"));
  const tests = list.map((each) => complexTest(each, scope));
  const around = /(^|,|:scope)\s*[+~]|:scope[^\s>]*$/.test(selector) && scope instanceof Element ? /** @type {Element} */ (holderOf(scope)) : scope;
  return descendants(around).filter((el) => tests.some((test) => test(el)));
}
