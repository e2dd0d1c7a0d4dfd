// The calls that the host surface makes. None changes the page.

/**
 * @typedef {object} HostedRequest
 * @property {string} method look, reach, scroll, read, markdown or html
 * @property {any} args
 * @property {string[]} origins those that may be read
 * @property {number[]} [frames] the ids of the frame elements on the way to the document that is meant
 */
/** @typedef {{answer: (request: HostedRequest) => any, call: (request: HostedRequest, seed: number) => any}} HostedDocument */

/** @param {Element | null} el @returns {Window | null} its window, if this document may read it */
function readableWindow(el) {
  const frame = /** @type {HTMLIFrameElement | null} */ (el);
  return frame?.contentDocument?.documentElement ? frame.contentWindow : null;
}

/** @param {Query} query @param {(el: Element, request: object) => any} inFrame @returns {object} in the form of the Go type view */
function lookAround(query, inFrame) {
  const view = /** @type {any} */ (observe(query));
  const frames = (view.nodes ?? []).filter((/** @type {any} */ node) => node.frame).map((/** @type {any} */ node) => {
    const el = /** @type {HTMLIFrameElement} */ (elementOf(node.id));
    return [node.id, readableWindow(el) ? inFrame(el, { frames: [] }) : { url: el.src, foreign: true }];
  });
  const text = index().text;
  return { ...view, frames: Object.fromEntries(frames), print: hash(`${nodesByID.size} ${text.length} ${text.slice(0, 20000)}`) };
}

/** Carries what a frame said of a control into this document. @param {Element} el @param {Reach & {frames?: string[]}} inner */
function carriedOut(el, inner) {
  const [left = 0, top = 0] = boxOf(el, false);
  /** @type {<P extends Point>(at: P | undefined) => P | undefined} */
  const moved = (at) => (at && elementAt(at.x + left, at.y + top) === el ? { ...at, x: at.x + left, y: at.y + top } : undefined);
  const point = moved(inner.point);
  const hit = inner.point && !point ? elementAt(inner.point.x + left, inner.point.y + top) : null;
  return {
    ...inner, point, frames: [cssPath(el, null), ...(inner.frames ?? [])], why: inner.why ?? (hit ? coverText(hit) : undefined),
    wheel: moved(inner.wheel) ?? (point ? undefined : wheelToward(el)),
  };
}

/** @param {Window} own @param {(inner: Window) => HostedDocument} enter @returns {HostedDocument} */
function hostedCalls(own, enter) {
  /** @type {HostedDocument["call"]} */
  const call = (request, outerSeed) => {
    const { method, args, frames: [first, ...rest] = [] } = request;
    const inFrame = (/** @type {Element} */ el, /** @type {object} */ more) => enter(/** @type {Window} */ (readableWindow(el))).call({ ...request, ...more }, idOf(el));
    observer = /** @type {any} */ ({ observe() {}, takeRecords: () => [] }); // nothing lasts for it to keep up to date
    identifyAll(wideHash(String(own.performance.timeOrigin), outerSeed));
    index();
    const el = elementOf(first ?? args?.id);
    if (first !== undefined) {
      if (!el || !readableWindow(el)) return STALE;
      const inner = inFrame(el, { frames: rest });
      return method === "reach" || method === "scroll" ? carriedOut(el, inner) : inner;
    }
    switch (method) {
      case "look": return lookAround(args, inFrame);
      case "reach": return reachOf(args);
      case "scroll": return args.id && !el ? STALE : { wheel: wheelIn(el, args.text, args.by) };
      case "read": return el ? readDrawn(el) : STALE;
      default: return { text: calls()[method]?.(args) };
    }
  };
  return {
    call,
    answer(request) {
      const navigation = /** @type {any} */ (timing());
      const page = {
        url: location.href, origin: location.origin, document: String(performance.timeOrigin), width: innerWidth,
        status: navigation?.responseStatus, redirected: navigation?.redirectCount > 0,
      };
      return request.origins.includes(page.origin) && document.documentElement ? { ...page, value: call(request, 0) } : page;
    },
  };
}
