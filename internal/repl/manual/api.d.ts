declare const agent: Agent;
declare const errand: Errand;
type T = { timeoutMs?: number };
type Match = string | RegExp;
type XY = { x: number; y: number };
type State = "load" | "domcontentloaded" | "networkidle" | "commit";
type TabInfo = { id: string; title?: string; url?: string };

interface Agent {
  browsers: Browsers;
  documentation: { get(name: "bootstrap-troubleshooting" | "browser-troubleshooting"): Promise<string> };
}
interface Browsers {
  list(): Promise<{ id: string; name: string; type: string; capabilities: object }[]>;
  get(id: string): Promise<Browser>; // "iab", or "session:NAME" for one of errand's named sessions
  getDefault(): Promise<Browser>;
  getForUrl(url: string): Promise<Browser>;
}
interface Browser {
  browserId: string;
  tabs: Tabs;
  user: BrowserUser;
  capabilities: Capabilities; // "visibility", "viewport"
  documentation(): Promise<string>;
  nameSession(name: string): Promise<void>; // its name in browsers.list()
}
interface Capabilities {
  list(): Promise<{ id: string; description: string }[]>;
  get(id: string): Promise<{ documentation(): Promise<string> }>;
}
interface BrowserUser {
  openTabs(): Promise<(TabInfo & { lastOpened: string; tabGroup: string })[]>; // the pages of stopped tasks
  claimTab(tab: string | TabInfo): Promise<Tab>;
  history(o?: { from?: string; to?: string; limit?: number; queries?: string[] }): Promise<{ url: string; title?: string; dateVisited: string }[]>; // what scripts have loaded
}
interface Tabs {
  "new"(): Promise<Tab>;
  get(id: string): Promise<Tab>;
  selected(): Promise<Tab | undefined>;
  list(): Promise<TabInfo[]>;
  finalize(o?: { keep?: { tab: string | Tab | TabInfo; status: "handoff" | "deliverable" }[] }): Promise<void>; // closes the rest, unless marked
  content(o: T & { urls: string[]; contentType: "html" | "text" | "domSnapshot" }): Promise<{ url: string; title: string | null; content: string | null }[]>;
}
interface Tab {
  id: string;
  playwright: PlaywrightAPI;
  cua: CUAAPI;
  dom_cua: DomCUAAPI;
  dev: TabDevAPI;
  clipboard: TabClipboardAPI;
  content: ContentAPI;
  capabilities: Capabilities; // "cdp"
  goto(url: string): Promise<void>;
  back(): Promise<void>;
  forward(): Promise<void>;
  reload(): Promise<void>;
  close(): Promise<void>;
  title(): Promise<string | undefined>;
  url(): Promise<string | undefined>;
  screenshot(o?: { fullPage?: boolean; clip?: XY & { width: number; height: number } }): Promise<Uint8Array>; // JPEG
  getJsDialog(): Promise<Dialog | undefined>;
  markDeliverable(): Promise<void>;
  markHandoff(): Promise<void>;
}
interface Dialog {
  type: "alert" | "beforeunload" | "confirm" | "prompt";
  message: string;
  accept(text?: string): Promise<void>;
  dismiss(): Promise<void>;
}
interface PlaywrightFrameLocator {
  locator(selector: string, o?: Filter): PlaywrightLocator;
  getByRole(role: string, o?: { name?: Match; exact?: boolean }): PlaywrightLocator;
  getByText(text: Match, o?: { exact?: boolean }): PlaywrightLocator;
  getByLabel(text: Match, o?: { exact?: boolean }): PlaywrightLocator;
  getByPlaceholder(text: Match, o?: { exact?: boolean }): PlaywrightLocator;
  getByTestId(id: string): PlaywrightLocator;
  frameLocator(selector: string): PlaywrightFrameLocator;
}
interface PlaywrightAPI extends PlaywrightFrameLocator {
  domSnapshot(): Promise<string>; // an outline of roles and names, frames included
  evaluate(code: string | Function, arg?: unknown, o?: T): Promise<any>; // for reading; the result is JSON
  waitForLoadState(o?: T & { state?: State }): Promise<void>;
  waitForURL(url: Match, o?: T & { waitUntil?: State }): Promise<void>; // a string is a glob
  waitForTimeout(ms: number): Promise<void>;
  expectNavigation<R>(action: () => R, o?: T & { url?: Match; waitUntil?: State }): Promise<R>;
  waitForEvent(event: "download", o?: T): Promise<PlaywrightDownload>; // call it before the click, and await it after
  waitForEvent(event: "filechooser", o?: T): Promise<PlaywrightFileChooser>;
  elementInfo(o: XY & { includeNonInteractable?: boolean }): Promise<object[]>;
  elementScreenshot(o: XY & { includeNonInteractable?: boolean }): Promise<Uint8Array>;
}
type Filter = { has?: PlaywrightLocator; hasNot?: PlaywrightLocator; hasText?: Match; hasNotText?: Match; visible?: boolean };
type Click = T & { button?: "left" | "right" | "middle"; modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[]; force?: boolean };
type Choice = string | { value?: string; label?: string; index?: number };
interface PlaywrightLocator extends PlaywrightFrameLocator {
  filter(o: Filter): PlaywrightLocator;
  and(other: PlaywrightLocator): PlaywrightLocator;
  or(other: PlaywrightLocator): PlaywrightLocator;
  first(): PlaywrightLocator;
  last(): PlaywrightLocator;
  nth(fromZero: number): PlaywrightLocator;
  all(): Promise<PlaywrightLocator[]>;
  count(): Promise<number>;
  isVisible(): Promise<boolean>;
  isEnabled(): Promise<boolean>;
  innerText(o?: T): Promise<string>;
  textContent(o?: T): Promise<string | null>;
  getAttribute(name: string, o?: T): Promise<string | null>;
  allTextContents(o?: T): Promise<string[]>;
  click(o?: Click): Promise<void>;
  dblclick(o?: Click): Promise<void>;
  fill(text: string, o?: T): Promise<void>; // replaces
  type(text: string, o?: T): Promise<void>; // adds
  press(key: string, o?: T): Promise<void>;
  check(o?: T & { force?: boolean }): Promise<void>;
  uncheck(o?: T & { force?: boolean }): Promise<void>;
  setChecked(checked: boolean, o?: T & { force?: boolean }): Promise<void>;
  selectOption(value: Choice | Choice[], o?: T): Promise<void>; // a native select
  waitFor(o?: T & { state?: "attached" | "detached" | "visible" | "hidden" }): Promise<void>;
  downloadMedia(o?: T): Promise<string>; // the file's path
}
interface PlaywrightDownload {
  path(o?: T): Promise<string | null>; // the file lasts as long as the session
  suggestedFilename(): string;
}
interface PlaywrightFileChooser {
  isMultiple(): boolean;
  setFiles(paths: string | string[], o?: T): Promise<void>;
}
interface CUAAPI {
  click(o: XY & { button?: 1 | 2 | 3 | 4 | 5; keypress?: string[] }): Promise<void>; // left, middle, right, back, forward
  double_click(o: XY & { keypress?: string[] }): Promise<void>;
  scroll(o: XY & { scrollX: number; scrollY: number; keypress?: string[] }): Promise<void>;
  move(o: XY & { keys?: string[] }): Promise<void>;
  drag(o: { path: XY[]; keys?: string[] }): Promise<void>;
  keypress(o: { keys: string[] }): Promise<void>; // one combination, such as ["CTRL", "A"]
  type(o: { text: string }): Promise<void>;
  downloadMedia(o: XY & T): Promise<string>;
}
interface DomCUAAPI {
  get_visible_dom(): Promise<{ url: string; title: string; nodes: { node_id: string; tag: string; rect: object; role?: string; id?: string; text?: string }[] }>;
  click(o: { node_id: string }): Promise<void>;
  double_click(o: { node_id: string }): Promise<void>;
  scroll(distance: XY & { node_id?: string }): Promise<void>;
  keypress(o: { keys: string[] }): Promise<void>;
  type(o: { text: string }): Promise<void>;
  downloadMedia(o: T & { node_id: string }): Promise<string>;
}
interface TabDevAPI {
  logs(o?: { levels?: ("debug" | "info" | "log" | "warn" | "error")[]; filter?: string; limit?: number }): Promise<{ level: string; message: string; timestamp: string; url?: string }[]>;
}
type Clip = { entries: { mimeType: string; text?: string; base64?: string }[] };
interface TabClipboardAPI {
  readText(): Promise<string>;
  writeText(text: string): Promise<void>;
  read(): Promise<Clip[]>;
  write(items: Clip[]): Promise<void>;
}
interface ContentAPI {
  export(): Promise<string>; // the path of the page as Markdown
  exportGsuite(type: string): Promise<never>; // not offered
}
type Result = { status: string; task_id: string; reason?: string; message?: string; outputs: object; candidates?: { ref: string }[] };
interface Errand {
  // {goal, start, steps: [{fill: "Name", value: "Ann"}, {click: "Save", effect: "submit", expect: {text: "Saved"}}], success: [{text: "Saved"}]}
  // Without start and session it begins on the selected tab of "iab". Give the js call a timeout_ms to match.
  run(contract: object | string, o?: { inputs?: object; headed?: boolean; chooser?: string }): Promise<Result>;
  resume(task: Result | string, o?: { pick?: string; before?: object[]; steps?: object[]; rest?: boolean; success?: object[]; inputs?: object; confirm?: boolean; accept?: boolean; outcome?: "done" | "not-done"; dialog?: "accept" | "dismiss"; allow_origin?: string; budget?: object }): Promise<Result>;
  tab(task: Result | string): Promise<Tab>; // the page of a stopped task
  status(task: Result | string): Promise<Result>;
  cancel(task: Result | string): Promise<Result>;
}
