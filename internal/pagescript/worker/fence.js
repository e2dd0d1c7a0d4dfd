// Runs in a service worker before its own script. While the worker is out of scope, it does not hear of a page's
// navigations and forms, which then go to the network, where the fence stops them.

/** @param {string} channel @param {boolean} outside */
function fence(channel, outside) {
  const scope = /** @type {any} */ (globalThis);
  if (!(channel in scope)) {
    scope.addEventListener("fetch", (/** @type {Event & {request: Request}} */ event) => {
      const { mode, destination, method } = event.request;
      if (scope[channel] && mode === "navigate" && (destination === "document" || method !== "GET")) event.stopImmediatePropagation();
    });
  }
  scope[channel] = outside;
}
