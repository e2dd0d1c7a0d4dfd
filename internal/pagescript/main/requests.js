// Tells the surface which step caused each request and message.

/** @typedef {(native: Function, self: unknown, args: unknown[]) => any} Caller */

const { defineProperty } = Object;

/** @param {number} step @returns {Caller} one whose name shows in the stack that the browser reports for a request */
function markedCaller(step) {
  return defineProperty(/** @type {Caller} */ ((native, self, args) => apply(native, self, args)), "name", { value: `errandCause${step || ""}` });
}

/**
 * @param {unknown} url
 * @param {unknown} body
 * @param {Function} native
 * @param {unknown} self
 * @param {unknown[]} args
 * @returns {[Cause, any]}
 */
function sendRequest(url, body, native, self, args) {
  // Without a known address and body, two requests cannot be called the same.
  const known = typeof url === "string" && (body == null || typeof body === "string");
  const cause = causeOf(known ? `${url} ${body}` : "", known ? 2 : Infinity);
  if (!running && cause.action !== lastAction) cause.chain.push("?");
  const step = cause.recurring ? 0 : cause.step;
  // When in doubt a request has no mark, and is the present step's: it is then awaited and checked.
  const traced = step > 0 || (running !== null && (cause.recurring || (cause.action !== lastAction && !running.chain.includes("?"))));
  return [{ ...cause, answered: true }, (traced ? markedCaller(step) : apply)(native, self, args)];
}

function followRequests() {
  /** @type {WeakMap<object, any>} a response's cause, or an XMLHttpRequest's address */
  const noted = new WeakMap();
  /** @type {(promise: Promise<any>, cause: Cause) => Promise<any>} */
  const resume = (promise, cause) => apply(then, promise, [
    (/** @type {any} */ value) => {
      if (value && typeof value === "object") noted.set(value, cause);
      enter(cause);
      return value;
    },
    (/** @type {unknown} */ error) => {
      enter(cause);
      throw error;
    },
  ]);
  wrap(window, "fetch", (native, self, args) => {
    const [cause, promise] = sendRequest(args[0], args[1]?.body, native, self, args);
    return resume(promise, cause);
  });
  for (const name of ["json", "text"]) {
    wrap(Response.prototype, name, (native, self, args) =>
      noted.has(self) ? resume(apply(native, self, args), noted.get(self)) : apply(native, self, args));
  }
  wrap(Navigator.prototype, "sendBeacon", (native, self, args) => sendRequest(args[0], args[1], native, self, args)[1]);
  wrap(XMLHttpRequest.prototype, "open", (native, self, args) => {
    const result = apply(native, self, args);
    noted.set(self, args[2] === false ? null : String(args[1]));
    return result;
  });
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const url = noted.get(self);
    const [cause] = sendRequest(url, args[0], native, self, args);
    if (url === null) return;
    const arrive = () => {
      if (self.readyState !== 4) return;
      running = cause;
      if (isOwn(cause)) lastSignOfLife = clock();
    };
    apply(listen, self, ["readystatechange", arrive, true]);
    apply(listen, self, ["loadend", () => {
      self.removeEventListener("readystatechange", arrive, true);
      enter(cause);
    }, { once: true }]);
  });
}

/** Messages have no stack, so each is announced. @param {(message: object) => void} report */
function followMessages(report) {
  const stepNow = () => {
    const cause = causeOf("", Infinity);
    return cause.recurring ? 0 : cause.step;
  };
  wrap(WebSocket.prototype, "send", (native, self, args) => {
    if (self?.readyState > 0) report({ socket: { step: stepNow(), closed: self.readyState > 1 ? self.url : "" } });
    return apply(native, self, args);
  });
  wrap(WebSocket.prototype, "close", (native, self, args) => {
    report({ socket: { closing: true } });
    return apply(native, self, args);
  });
  /** @type {WeakSet<object>} */
  const sharedPorts = new WeakSet();
  const port = globalThis.SharedWorker && Object.getOwnPropertyDescriptor(SharedWorker.prototype, "port");
  if (port) {
    wrap(port, "get", (native, self, args) => {
      const own = apply(native, self, args);
      sharedPorts.add(own);
      return own;
    });
    defineProperty(SharedWorker.prototype, "port", port);
  }
  for (const kind of [Worker, globalThis.ServiceWorker, MessagePort]) {
    wrap(kind?.prototype ?? {}, "postMessage", (native, self, args) => {
      const step = kind !== MessagePort || sharedPorts.has(self) ? stepNow() : 0;
      if (step > 0 && handOver(step)) report({ handed: step });
      return apply(native, self, args);
    });
  }
}
