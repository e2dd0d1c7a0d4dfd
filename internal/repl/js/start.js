// Defines the globals, and returns the function by which Go enters.

/** @param {unknown} error */
function thrownText(error) {
  return error instanceof Error ? `${error.name}: ${error.message}` : inspect(error);
}

/** @param {unknown} value */
function textOf(value) {
  return typeof value === "string" ? value : inspect(value);
}

/** @param {unknown[]} values */
function log(...values) {
  const [first, ...rest] = values;
  const filled = typeof first === "string" && rest.length ? first.replace(/%[sdifoOj]/g, (mark) => (rest.length ? textOf(rest.shift()) : mark)) : first;
  host("log", { text: (values.length ? [filled, ...rest] : []).map(textOf).join(" ") });
}

/** @param {any} image bytes, `{bytes}`, or a data: URL */
async function emitImage(image) {
  const given = await image;
  const encoded = typeof given === "string" && /^data:[^,]*;base64,(.*)$/s.exec(given)?.[1];
  const bytes = encoded ? fromBase64(encoded) : bytesOf(given?.bytes ?? given);
  if (!bytes?.length) throw new TypeError("emitImage takes an image's bytes, such as those of await tab.screenshot()");
  host("image", { bytes: toBase64(bytes) });
}

/** @param {Promise<{value: unknown}>} code @param {number} serial */
async function follow(code, serial) {
  try {
    const value = await (await code).value;
    host("finish", { serial, text: value === undefined ? "" : textOf(value) });
  } catch (error) {
    host("finish", { serial, text: thrownText(error), failed: true });
  }
}

/** @param {typeof hostFunction} given @returns {(op: string, json: string, code: Promise<{value: unknown}>) => void} */
function start(given) {
  hostFunction = given;
  const { cwd, homeDir, tmpDir } = host("surroundings");
  const nodeRepl = {
    cwd, homeDir, tmpDir, emitImage,
    requestMeta: {},
    write: (/** @type {unknown} */ value) => void host("write", { text: textOf(value) }),
    setResponseMeta: (/** @type {object} */ meta) => void host("meta", { meta }),
  };
  Object.assign(globalThis, {
    nodeRepl, errand: errandTasks(), global: globalThis,
    console: { log, info: log, debug: log, warn: log, error: log, dir: log, table: log },
    setTimeout: timerSetter(false), setInterval: timerSetter(true), clearTimeout: clearTimer, clearInterval: clearTimer,
    queueMicrotask: (/** @type {() => void} */ callback) => void Promise.resolve().then(() => guarded(callback)),
    performance: { now: ((began) => () => Date.now() - began)(Date.now()) },
    Buffer, TextEncoder, TextDecoder, URL, URLSearchParams,
    atob: (/** @type {string} */ text) => latin1(fromBase64(text)),
    btoa: (/** @type {string} */ text) => toBase64(fromLatin1(text)),
    [Symbol.for("errand.setupBrowserRuntime")]: setupBrowserRuntime,
  });
  return (op, json, code) => {
    const args = JSON.parse(json);
    if (op === "settle") settle(args);
    else if (op === "begin") nodeRepl.requestMeta = args ?? {};
    else if (op === "follow") void follow(code, args);
    else {
      awaited.clear();
      armed = Promise.resolve();
    }
  };
}
