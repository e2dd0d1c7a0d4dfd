// Finds what a locator stands for, by Playwright's rules and not by the ladder's.

/** @typedef {{text?: string, exact?: boolean, source?: string, flags?: string}} Words text, or a regular expression */
/**
 * @typedef {object} Link one link of a locator's chain
 * @property {string} [selector]
 * @property {string} [role]
 * @property {Words} [name]
 * @property {Record<string, boolean | number>} [states]
 * @property {Words} [text]
 * @property {Words} [label]
 * @property {Words} [placeholder]
 * @property {Words} [testId]
 * @property {Words} [hasText]
 * @property {Words} [hasNotText]
 * @property {Link[]} [has]
 * @property {Link[]} [hasNot]
 * @property {Link[]} [and]
 * @property {Link[]} [or]
 * @property {boolean} [visible]
 * @property {number} [nth]
 * @property {number} [id]
 */
/** @typedef {Element | Document} Scope */

/** @param {string | null} text @param {Words} words */
function fitsText(text, words) {
  if (text === null) return false;
  if (words.source !== undefined) return [text, squeeze(text)].some((form) => new RegExp(words.source ?? "", words.flags).test(form));
  return words.exact ? squeeze(text) === squeeze(words.text) : squeeze(text).toLowerCase().includes(squeeze(words.text).toLowerCase());
}

/** @param {Node} node @returns {string} all that is written in it, shown or not */
function textIn(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches("script, style, noscript, head, head *")) return "";
  return remember("written", node, () => buttonText(node) || [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].map(textIn).join(""));
}

/** @param {Element} el @param {Words} words */
function isSmallestWith(el, words) {
  const fits = (/** @type {Element} */ each) => fitsText(textIn(each) || null, words);
  return fits(el) && ![...el.children, ...(el.shadowRoot?.children ?? [])].some(fits);
}

/** @param {Element} el @returns {string} its role in ARIA's own terms, where errand has a few more */
function ariaRole(el) {
  const role = roleOf(el);
  if (el.hasAttribute("role")) return role;
  if (/^(label|legend|document)$/.test(role) || el.localName === "summary" || (role === "img" && el.getAttribute("alt") === "")) return "";
  if (/^(region|form)$/.test(role) && !givenName(el)) return "";
  if (/^(banner|contentinfo)$/.test(role) && el.parentElement?.closest("article, aside, main, nav, section")) return "";
  return el.localName === "svg" ? "img" : role;
}

/** Whether assistive technology is told nothing of it. @param {Element} el @returns {boolean} */
function isUnspoken(el) {
  const list = el.localName === "option" && el.closest("select");
  if (list) return isUnspoken(list);
  return isUnrendered(el) || styleOf(el).visibility !== "visible" || closest(el, (each) => each.getAttribute("aria-hidden") === "true") !== null;
}

/** @param {Element} el @returns {Record<string, boolean | number | string>} */
function statesOf(el) {
  const is = (/** @type {string} */ state) => el.getAttribute(`aria-${state}`) === "true";
  const checked = /checkbox|radio|switch/.test(roleOf(el)) ? checkedOf(el) : "false";
  return {
    checked: checked === "mixed" ? checked : checked === "true",
    disabled: (isControl(el) || is("disabled")) && isDisabled(el),
    expanded: is("expanded"),
    level: levelOf(el),
    pressed: is("pressed"),
    selected: el instanceof HTMLOptionElement ? el.selected : is("selected"),
  };
}

/** @param {Element} el @param {Link} link */
function hasRole(el, { role, name, states: { includeHidden, ...states } = {} }) {
  return ariaRole(el) === role && (includeHidden || !isUnspoken(el)) && (!name || fitsText(nameOf(el), name))
    && Object.entries(states).every(([state, value]) => statesOf(el)[state] === value);
}

/** @param {Element} el @param {Words} words */
function hasLabel(el, words) {
  const by = referenced(el, "aria-labelledby");
  const labels = by.length ? by.map(textIn) : el.getAttribute("aria-label")?.trim() ? [el.getAttribute("aria-label")] : labelsOf(el).flatMap((label) => [textIn(label), contentName(label, el, true)]);
  return labels.some((label) => fitsText(label, words));
}

/** @param {string} text as written in a selector: bare, quoted or between slashes @returns {Words} */
function wordsFrom(text) {
  const [, source, flags] = /^\/(.+)\/([a-z]*)$/s.exec(text) ?? [];
  return source ? { source, flags } : { text: unquote(text), exact: unquote(text) !== text };
}

/** @param {Scope} scope @param {string} path */
function byXPath(scope, path) {
  const result = document.evaluate(scope !== document && path.startsWith("/") ? `.${path}` : path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter((node) => node instanceof Element);
}

/** @param {Scope[]} scopes @param {string} part what stands between two `>>` @returns {Scope[]} */
function bySelector(scopes, part) {
  const [, engine, body = part] = /^([a-z][\w-]*)\s*=\s*(.*)$/s.exec(part) ?? [];
  const each = (/** @type {(scope: Scope) => Element[]} */ find) => inOrder(scopes.flatMap(find));
  switch (engine ?? (/^(\(*\/\/|\.\.)/.test(part) ? "xpath" : /^["']/.test(part) ? "text" : "css")) {
    case "css": return each((scope) => byCSS(scope, body));
    case "xpath": return each((scope) => byXPath(scope, body));
    case "text": return follow(scopes, { text: wordsFrom(body) });
    case "nth": return follow(scopes, { nth: Number(body) });
    case "visible": return follow(scopes, { visible: body === "true" });
    case "id": case "data-testid": case "data-test-id": case "data-test":
      return each((scope) => descendants(scope).filter((el) => el.getAttribute(engine ?? "") === unquote(body)));
    case "role": {
      const [, role, name] = /^([a-z]+)(?:\[name=(.*?)(?:(?<=["'])[is])?\])?$/s.exec(body) ?? [];
      if (role) return follow(scopes, { role, name: name ? wordsFrom(name) : undefined });
    }
  }
  throw new SyntaxError(`${part} is not a selector that errand reads; it reads css, xpath, text, role, id, data-testid, nth and visible`);
}

/** @param {Scope[]} found @returns {Scope[]} without repeats, in document order */
function inOrder(found) {
  const set = new Set(found);
  return set.size < 2 ? [...set] : remember("everything", null, () => descendants(document)).filter((el) => set.has(el));
}

/** @param {Scope[]} scopes @param {Link} link @param {Scope} [root] where the chain began @returns {Scope[]} */
function follow(scopes, link, root = document) {
  const { selector, text, label, placeholder, testId, nth } = link;
  const inside = (/** @type {(el: Element) => unknown} */ test) => inOrder(scopes.flatMap((scope) => descendants(scope).filter(test)));
  if (selector !== undefined) return partsBetween(selector, />>/y).reduce(bySelector, scopes);
  if (link.role) return inside((el) => hasRole(el, link));
  if (text) return inOrder([...scopes.filter((el) => el instanceof Element && isSmallestWith(el, text)), ...inside((el) => isSmallestWith(el, text))]);
  if (label) return inside((el) => hasLabel(el, label));
  if (placeholder) return inside((el) => fitsText(el.getAttribute("placeholder"), placeholder));
  if (testId) return inside((el) => fitsText(el.getAttribute("data-testid"), testId));
  if (link.id) return [elementOf(link.id) ?? []].flat();
  if (nth !== undefined) return [scopes.at(nth) ?? []].flat();
  if (link.or) return inOrder([...scopes, ...resolveChain(link.or, root)]);
  const both = link.and && new Set(resolveChain(link.and, root));
  return /** @type {Element[]} */ (scopes).filter((el) => (!both || both.has(el))
    && (!link.hasText || fitsText(textIn(el), link.hasText)) && (!link.hasNotText || !fitsText(textIn(el), link.hasNotText))
    && (!link.has || resolveChain(link.has, el).length > 0) && (!link.hasNot || resolveChain(link.hasNot, el).length === 0)
    && (link.visible === undefined || hasBox(el) === link.visible));
}

/** @param {Link[]} chain @param {Scope} [root] @returns {Element[]} */
function resolveChain(chain, root = document) {
  return /** @type {Element[]} */ (chain.reduce((scopes, link) => follow(scopes, link, root), [root]));
}
