// tab.cua and tab.dom_cua: input by coordinates, and by the ids of get_visible_dom.

/** @typedef {Point & {keypress?: string[], keys?: string[]}} Aim */

const BUTTONS = ["left", "middle", "right", "back", "forward"];

/** @param {Page} page */
function keyboardOf(page) {
  return {
    async keypress(/** @type {{keys: string[]}} */ { keys }) { await page.ask("gesture", { kind: "keypress", keys: [keys].flat() }); },
    async type(/** @type {{text: string}} */ { text }) { await page.ask("gesture", { kind: "type", text: needText("text", text) }); },
  };
}

/** @param {Page} page */
function cuaOf(page) {
  /** @type {(kind: string, at: Aim, more?: object) => Promise<void>} */
  const gesture = async (kind, at, more) => void (await page.ask("gesture", { kind, path: [pointOf(at)], keys: at.keypress ?? at.keys, ...more }));
  return {
    ...keyboardOf(page),
    async click(/** @type {Aim & {button?: number | string}} */ at) {
      const button = typeof at?.button === "number" ? BUTTONS[at.button - 1] : (at?.button ?? "left");
      if (!button) throw new TypeError("button is 1 (left), 2 (middle), 3 (right), 4 (back) or 5 (forward)");
      await gesture("click", at, { button });
    },
    double_click: (/** @type {Aim} */ at) => gesture("double_click", at),
    move: (/** @type {Aim} */ at) => gesture("move", at),
    scroll: async (/** @type {Aim & {scrollX?: number, scrollY?: number}} */ at) => gesture("scroll", at, { by: { x: at.scrollX, y: at.scrollY } }),
    async drag(/** @type {{path?: Point[], keys?: string[]}} */ { path = [], keys }) { await page.ask("gesture", { kind: "drag", path: path.map(pointOf), keys }); },
    downloadMedia: async (/** @type {Point & Timed} */ at) => page.downloadMedia({ at: pointOf(at) }, at),
  };
}

/** @typedef {{node_id?: string | number}} NodeWish */

/** @param {NodeWish} wish */
function nodeOf(wish) {
  const nodeID = Number(wish?.node_id);
  if (!Number.isInteger(nodeID) || nodeID < 1) throw new TypeError(`node_id must be one from get_visible_dom(), in ${inspect(wish)}`);
  return { nodeID };
}

/** @param {Page} page */
function domCuaOf(page) {
  return {
    ...keyboardOf(page),
    get_visible_dom: () => page.ask("controls"),
    async click(/** @type {NodeWish} */ wish) { await page.ask("act", { ...nodeOf(wish), kind: "click" }); },
    async double_click(/** @type {NodeWish} */ wish) { await page.ask("act", { ...nodeOf(wish), kind: "dblclick" }); },
    async scroll(/** @type {NodeWish & Partial<Point>} */ wish) {
      const scroll = { kind: "scroll", by: { x: wish.x, y: wish.y } };
      await (wish.node_id === undefined ? page.ask("gesture", scroll) : page.ask("act", { ...nodeOf(wish), ...scroll }));
    },
    downloadMedia: async (/** @type {NodeWish & Timed} */ wish) => page.downloadMedia(nodeOf(wish), wish),
  };
}
