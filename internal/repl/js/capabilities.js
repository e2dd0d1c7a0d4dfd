// The capabilities: visibility and viewport of a browser, cdp of a tab.

const BROWSER_CAPABILITIES = [
  { id: "visibility", description: "Show or hide the browser's window." },
  { id: "viewport", description: "Set the size of every tab." },
];
const TAB_CAPABILITIES = [{ id: "cdp", description: "Send some DevTools commands, and read their events, such as network traffic." }];

/** @param {{id: string}[]} list @param {Record<string, object>} objects */
function capabilitiesOf(list, objects) {
  return {
    list: async () => list.map((each) => ({ ...each })),
    async get(/** @type {string} */ id) {
      if (!Object.hasOwn(objects, id)) throw new Error(`there is no capability ${inspect(id)} here; there is ${list.map((each) => each.id).join(", ")}`);
      return { documentation: async () => host("manual", { text: `${id}.md` }), ...objects[id] };
    },
  };
}

/** @param {Place} place */
function browserCapabilities(place) {
  const resize = async (/** @type {{width: number, height: number}} */ size) => void (await ask(place, "viewport", { width: size?.width, height: size?.height }));
  return capabilitiesOf(BROWSER_CAPABILITIES, {
    viewport: { set: resize, reset: () => resize({ width: 1280, height: 720 }) },
    visibility: {
      get: async () => (await ask(place, "visibility")).shown && !memo().hidden[keyOf(place)],
      async set(/** @type {boolean} */ shown) {
        if (typeof shown !== "boolean") throw new TypeError("set takes true or false");
        const { cannot } = await ask(place, "visibility", { shown });
        remember((notes) => (notes.hidden[keyOf(place)] = !shown));
        // Scripts show the browser as a courtesy, and should go on where nobody can watch.
        if (cannot) log(`The browser stays hidden: ${cannot}`);
      },
    },
  });
}

/** @param {Page} page */
function tabCapabilities(page) {
  return capabilitiesOf(TAB_CAPABILITIES, {
    cdp: {
      documentation: async () => `${host("manual", { text: "cdp.md" })}\n${(await ask(page.place, "methods")).join(", ")}\n`,
      /** @param {string} method @param {object} [params] @param {Timed} [options] */
      send: async (method, params, options) => page.ask("command", { method: needText("the method", method), params }, timeoutOf(options, NAVIGATION_MS)),
      /** @param {object} [wish] */
      async readEvents(wish) {
        const read = await page.ask("events", wish ?? {});
        return { ...read, events: read.events.map((/** @type {object} */ event) => ({ ...event, source: { tabId: page.id } })) };
      },
    },
  });
}
