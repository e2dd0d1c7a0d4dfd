// The calls that scripts need of a page, beyond those of tasks.

/** @param {string} text @param {number} most */
function clipped(text, most) {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** @param {Element} el */
function previewOf(el) {
  const attributes = ["id", "class", "type", "name", "role"].filter((name) => el.hasAttribute(name)).map((name) => ` ${name}="${clipped(el.getAttribute(name) ?? "", 40)}"`);
  return `<${el.localName}${attributes.join("")}>${clipped(squeeze(textIn(el)), 60)}</${el.localName}>`;
}

/** @param {Element} el @returns {object} in the form of the Go type ui.Node */
function nodeFor(el) {
  return { id: idOf(el), role: roleOf(el), ...describe(el, false, false), frame: frameNames.get(el) };
}

/** @type {Record<string, (el: any, name: string) => unknown>} */
const READINGS = {
  innerText: (el) => el.innerText ?? el.textContent,
  textContent: (el) => el.textContent,
  attribute: (el, name) => el.getAttribute(name),
  media: (el) => {
    const source = el.matches("img, video, audio, a[href]") ? el : (el.querySelector("img, video, audio, a[href]") ?? el.closest("a[href]"));
    return source?.currentSrc || source?.src || source?.href || "";
  },
};

/** @param {{chain: Link[], read?: string, name?: string, control?: boolean}} ask with `control`, a label stands for its field */
function locate({ chain, read, name = "", control }) {
  wantChange();
  let found;
  try {
    found = resolveChain(chain);
  } catch (error) {
    if (/** @type {Error} */ (error).name === "SyntaxError") return { mistake: /** @type {Error} */ (error).message.replace(/^Failed to execute.*?: /, "") };
    throw error;
  }
  const [first] = found;
  if (read === "texts") return { count: found.length, value: found.map((el) => el.textContent) };
  if (!first || found.length > 1) return { count: found.length, rivals: found.slice(0, 8).map(previewOf) };
  const el = (control && !fieldKind(first, roleOf(first)) && first.closest("label")?.control) || first;
  return { count: 1, node: nodeFor(el), visible: hasBox(el), enabled: !isDisabled(el), value: READINGS[read ?? ""]?.(el, name) };
}

/** @param {Element} el @returns {Promise<object>} its middle, once that is in view, and whether a click there lands in it */
async function middleOf(el) {
  el.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  await nextFrame();
  forgetLayout();
  const area = intersect(rectOf(el), viewport());
  const [x, y] = [(area.left + area.right) / 2, (area.top + area.bottom) / 2];
  return { x, y, cover: holds(el, elementAt(x, y)) ? "" : coverText(elementAt(x, y)) };
}

/** @param {Element} el */
function isInteractive(el) {
  const parent = parentOf(el);
  return isControl(el) || fieldKind(el, roleOf(el)) === "picker" || (reacts(el) && !(parent && (reacts(parent) || closest(parent, isControl))));
}

/** @param {Element} el */
function rectangleOf(el) {
  const { x, y, width, height } = rectOf(el);
  return { x, y, width, height };
}

/** @param {Element} el @returns {string[]} selectors that find it alone, the steadiest first */
function selectorsFor(el) {
  /** @type {(each: Element) => string} */
  const path = (each) => {
    const parent = holderOf(each);
    const place = [...(each.parentNode?.children ?? [])].indexOf(each) + 1;
    return parent instanceof Element ? `${path(parent)} > ${CSS.escape(each.localName)}:nth-child(${place})` : ":root";
  };
  const keyed = ["data-testid", "name", "aria-label"].filter((name) => el.hasAttribute(name)).map((name) => `${el.localName}[${name}=${JSON.stringify(el.getAttribute(name))}]`);
  return [...(el.id ? [`#${CSS.escape(el.id)}`] : []), ...keyed, path(el)].filter((selector) => byCSS(document, selector).length === 1);
}

/** @param {Point & {all?: boolean, details?: boolean}} at */
function elementsAt({ x, y, all, details }) {
  const hit = elementAt(x, y);
  if (!hit) return {};
  /** @type {Element[]} */
  const stack = [];
  closest(hit, (el) => void ((all ? el !== document.documentElement : isInteractive(el)) && stack.push(el)));
  return {
    node: nodeFor(closest(hit, isControl) ?? hit),
    inset: roleOf(hit) === "iframe" ? boxOf(hit, false) : undefined,
    frameSelector: details && roleOf(hit) === "iframe" ? selectorsFor(hit)[0] : undefined,
    elements: (details ? stack.slice(0, 10) : []).map((el) => ({
      id: idOf(el), tagName: el.localName, preview: previewOf(el), selectors: selectorsFor(el), box: rectangleOf(el),
      role: ariaRole(el), ariaName: nameOf(el), visibleText: clipped(squeeze(shownText(el)), 200), testId: el.getAttribute("data-testid"),
    })),
  };
}

function visibleControls() {
  const nodes = descendants(document).filter((el) => hasBox(el) && isInteractive(el)).map((el) => ({
    element: idOf(el), tag: el.localName, rect: rectangleOf(el), role: ariaRole(el), text: squeeze(shownText(el)) || buttonText(el), ariaLabel: el.getAttribute("aria-label") ?? givenName(el),
    ...Object.fromEntries(["id", "name", "type", "placeholder", "href"].map((name) => [name, el.getAttribute(name)])),
  }));
  return { url: location.href, title: document.title, nodes };
}

function readiness() {
  wantChange();
  const timing = /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);
  const loaded = document.readyState === "complete";
  return { loaded, parsed: loaded || Boolean(timing?.domContentLoadedEventEnd), title: document.title };
}

/** A link to another origin would be followed and not saved, so that is fetched first. @param {{url: string}} media */
async function saveMedia({ url }) {
  const link = document.createElement("a");
  const address = new URL(url);
  link.download = address.protocol.startsWith("http") ? decodeURIComponent(address.pathname.replace(/.*\//, "")) : "";
  try {
    link.href = address.origin === location.origin || address.protocol === "data:" ? url : URL.createObjectURL(await (await fetch(url)).blob());
  } catch {
    return { why: `on ${address.origin}, which does not let this page read it; open its address in a tab instead` };
  }
  link.click();
  return {};
}

/** @typedef {{entries: {mimeType: string, text?: string, base64?: string}[]}} Clipping */

/** @param {{items?: Clipping[]}} ask @returns {Promise<Clipping[]>} what the clipboard holds, unless items are put there */
async function useClipboard({ items }) {
  if (items) {
    const blobOf = (/** @type {Clipping["entries"][0]} */ { mimeType: type, text, base64 }) => new Blob([text ?? Uint8Array.from(atob(base64 ?? ""), (char) => char.charCodeAt(0))], { type });
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(items.flatMap((item) => item.entries).map((entry) => [entry.mimeType, blobOf(entry)])))]);
    return [];
  }
  /** @type {(blob: Blob) => Promise<{text?: string, base64?: string}>} */
  const contentOf = async (blob) => (blob.type.startsWith("text/") ? { text: await blob.text() } : { base64: btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("")) });
  return Promise.all((await navigator.clipboard.read()).filter((item) => item.types.length).map(async (item) => ({
    entries: await Promise.all(item.types.map(async (mimeType) => ({ mimeType, ...(await contentOf(await item.getType(mimeType))) }))),
  })));
}

function locatorCalls() {
  return {
    locate, elementsAt, visibleControls, ariaOutline, readiness, saveMedia, useClipboard,
    middleOf: onElement(middleOf),
    focusedNode: () => nodeFor(focused() ?? document.documentElement),
    text: () => document.body?.innerText ?? "",
  };
}
