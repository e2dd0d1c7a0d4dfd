// agent.browsers: a browser is one of errand's sessions.

/** @param {Place} place @returns {Promise<{id: string, title: string, url: string, selected: boolean}[]>} */
function listTabs(place) {
  return ask(place, "tabs");
}

/** @returns {Place} the session of the browser "iab" */
function ownPlace() {
  return { session: host("surroundings").session };
}

/** @returns {Promise<{session?: string, task?: string, goal?: string, url?: string, title?: string, used: string}[]>} */
function listPlaces() {
  return ask(ownPlace(), "places");
}

/** @param {any} tab an id, a Tab, or an entry of a list */
function tabIDOf(tab) {
  const id = tab?.id ?? tab;
  if (typeof id !== "string" && typeof id !== "number") throw new TypeError(`a tab or its id is needed, and not ${inspect(tab)}`);
  return String(id);
}

/** @param {Place} place */
function tabsOf(place) {
  const tabs = {
    new: async () => new Tab(place, await ask(place, "newTab", {}, { ms: NAVIGATION_MS })),
    list: async () => (await listTabs(place)).map(({ id, title, url }) => ({ id, title, url })),
    async selected() {
      const open = await listTabs(place);
      const chosen = open.find((tab) => tab.selected) ?? open.at(-1);
      return chosen && new Tab(place, chosen.id);
    },
    async get(/** @type {unknown} */ tab) {
      const [id, open] = [tabIDOf(tab), (await listTabs(place)).map((each) => each.id)];
      if (!open.includes(id)) throw new Error(`there is no tab ${inspect(id)}; the open ones are ${inspect(open)}`);
      return new Tab(place, id);
    },
    /** @param {{keep?: {tab?: unknown, tabId?: unknown}[]}} [wish] */
    async finalize({ keep = [] } = {}) {
      const kept = keep.map((each) => tabIDOf(each.tab ?? each.tabId ?? each));
      for (const { id } of await listTabs(place)) {
        if (!kept.includes(id) && !memo().marks[`${keyOf(place)} ${id}`]) await new Tab(place, id).close();
      }
    },
    /** @param {Timed & {urls: string[], contentType: string}} wish */
    async content(wish) {
      if (!Array.isArray(wish?.urls) || !["html", "text", "domSnapshot"].includes(wish.contentType)) throw new TypeError('content takes {urls, contentType}, the type being "html", "text" or "domSnapshot"');
      const [before, results] = [await tabs.selected(), /** @type {object[]} */ ([])];
      for (const url of wish.urls) results.push(await contentAt(new Page(place, (await tabs.new()).id), url, wish.contentType, timeoutOf(wish, NAVIGATION_MS)));
      if (before) await ask(place, "select", {}, { tab: before.id });
      return results;
    },
  };
  return tabs;
}

/** @param {Page} page a new tab, which is closed again @param {string} url @param {string} type @param {number} ms */
async function contentAt(page, url, type, ms) {
  try {
    const { title, failure } = await page.load("load", ms, await page.ask("navigate", { op: "goto", url }, ms));
    if (failure) throw new Error(failure);
    return { url, title, content: await page.ask("content", { type }, ms) };
  } catch (error) {
    return { url, title: null, content: null, error: /** @type {Error} */ (error).message };
  } finally {
    await page.ask("close");
  }
}

/** @param {string} task @returns {Promise<Tab>} the tab that a stopped task is on */
async function tabOfTask(task) {
  const tab = await tabsOf({ task }).selected();
  if (!tab) throw new Error(`task ${task} has no page`);
  return tab;
}

/** The tabs that are not the script's own are those of stopped tasks. @param {Place} place */
function userOf(place) {
  return {
    openTabs: async () => (await listPlaces()).filter((each) => each.task).map((each) => ({ id: each.task, title: each.title, url: each.url, lastOpened: each.used, tabGroup: each.goal })),
    claimTab: async (/** @type {unknown} */ tab) => (/^\d+$/.test(tabIDOf(tab)) ? tabsOf(place).get(tab) : tabOfTask(tabIDOf(tab))),
    /** @param {{from?: string | Date, to?: string | Date, limit?: number, queries?: string[]}} [wish] */
    async history({ from, to, limit, queries = [] } = {}) {
      const fits = (/** @type {Visit} */ visit) => visit.place === keyOf(place)
        && !(from && new Date(visit.dateVisited) < new Date(from)) && !(to && new Date(visit.dateVisited) > new Date(to))
        && (!queries.length || queries.some((query) => `${visit.url} ${visit.title}`.toLowerCase().includes(query.toLowerCase())));
      return memo().visits.filter(fits).slice(0, limit).map(({ url, title, dateVisited }) => ({ url, title, dateVisited }));
    },
  };
}

/** @param {string} browserId */
function browserOf(browserId) {
  const place = browserId === "iab" ? ownPlace() : { session: browserId.slice("session:".length) };
  return {
    browserId, tabs: tabsOf(place), user: userOf(place), capabilities: browserCapabilities(place),
    documentation: async () => `${host("manual", { text: "guidance.md" })}\n\`\`\`ts\n${host("manual", { text: "api.d.ts" })}\`\`\`\n`,
    nameSession: async (/** @type {string} */ name) => remember((notes) => (notes.names[browserId] = needText("the name", name))),
  };
}

const DOCUMENTS = ["bootstrap-troubleshooting", "browser-troubleshooting"];

/** @param {{globals?: object}} [where] */
async function setupBrowserRuntime({ globals = globalThis } = {}) {
  const browsers = {
    async list() {
      const sessions = (await listPlaces()).flatMap((each) => (each.session && keyOf({ session: each.session }) !== keyOf(ownPlace()) ? `session:${each.session}` : []));
      return ["iab", ...sessions].map((id) => ({
        id, name: memo().names[id] ?? (id === "iab" ? "errand's browser" : id), type: id === "iab" ? "iab" : "cdp",
        capabilities: { browser: BROWSER_CAPABILITIES, tab: TAB_CAPABILITIES },
      }));
    },
    async get(/** @type {string} */ id) {
      if (id !== "iab" && !/^session:./.test(id)) throw new Error(`errand offers no browser ${inspect(id)}; it has "iab", and "session:NAME" for a named session`);
      return browserOf(id);
    },
    getDefault: async () => browserOf("iab"),
    getForUrl: async () => browserOf("iab"),
  };
  const documentation = {
    async get(/** @type {string} */ name) {
      if (!DOCUMENTS.includes(name)) throw new Error(`there is no document ${inspect(name)}; there is ${DOCUMENTS.join(", ")}`);
      return host("manual", { text: `${name}.md` });
    },
  };
  Object.assign(globals, { agent: { browsers, documentation } });
}
