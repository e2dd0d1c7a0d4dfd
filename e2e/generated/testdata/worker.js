// Serves as a worker, which posts what it is given, and as a service worker, which passes requests on.
self.onmessage = async ({ data: body }) => {
  const answer = await fetch("/amounts", { method: "POST", body }).catch(() => null);
  postMessage({ status: answer?.status ?? 0, text: (await answer?.text()) ?? "" });
};
self.onactivate = (event) => event.waitUntil(self.clients.claim());
self.onfetch = (event) => event.respondWith(fetch(event.request));
