// A page may make a PDF and show it in a frame, where no browser downloads it unasked.

/** @type {MutationObserver | undefined} */
let frameWatcher;

/** @returns {string[]} the addresses of the page's own making that its frames show */
function framedAddresses() {
  return queryAll("iframe, embed, object").map((el) => el.getAttribute("src") ?? el.getAttribute("data") ?? "").filter((address) => /^(blob|data):/.test(address));
}

/** Downloads the first PDF that a frame shows from now on. @param {{on: boolean}} wish */
function saveFramedFiles({ on }) {
  frameWatcher?.disconnect();
  if (!on) return;
  const known = new Set(framedAddresses());
  frameWatcher = new MutationObserver(async () => {
    const address = framedAddresses().find((each) => !known.has(each));
    if (!address) return;
    known.add(address);
    const file = await fetch(address).then((reply) => reply.blob(), () => null);
    if (file?.type !== "application/pdf") return;
    frameWatcher?.disconnect();
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "document.pdf" }).click();
  });
  frameWatcher.observe(document, { subtree: true, childList: true, attributeFilter: ["src", "data"] });
}
