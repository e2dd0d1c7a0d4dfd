// Small pages that post what was done to them, so that a run is judged by the server.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

export const SHELVES = 10;

const page = (title, body, script) => `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">
<title>${title}</title><h1>${title}</h1><p role="status" style="height: 1.5em"></p>${body}<script>
const say = (text) => (document.querySelector("[role=status]").textContent = text);
const parsed = performance.now();
let firstLook;
addEventListener("input", () => (firstLook ??= performance.now() - parsed));
const save = (state, text) => fetch("/state?firstLook=" + firstLook, {method: "POST", body: JSON.stringify(state)}).then(() => say(text));
${script}</script>`;

const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1)).join("");

// Ten elements, three of them controls.
const orderRow = (n) => `<li><a href="/orders/${n}">Order ${n}</a> <span>placed <b>day ${n % 28}</b></span> <span>by <i>customer ${n}</i></span>
<label>Note ${n} <input></label> <button><span>Ship ${n}</span></button></li>`;

const pages = {
  "/button": () => page("Doorbell", "<button>Ring</button>", `document.querySelector("button").onclick = () => save("rang", "Rang once");`),

  // Nothing takes the cover away, and it reports a click that lands on it.
  "/covered": () => page("Doorbell", `<button>Ring</button><div id="cover" style="position: fixed; inset: 0; background: #0008"></div>`,
    `onclick = (event) => save(event.target.id || "rang", "Clicked");`),

  "/form": () => page("Booking", `<form>
    <p><label>Name <input name="name"></label> <p><label>Email <input name="email" type="email"></label>
    <p><label for="room">Room</label> <select id="room" name="room"><option>Attic<option>Garden<option>Library</select>
    <p><label><input name="projector" type="checkbox"> Projector</label> <p><button>Book</button></form>`,
  `document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    save(Object.fromEntries(new FormData(event.target)), "Room booked");
  };`),

  // It posts once, with the last entry: a request for each click would measure the network.
  "/stock": (query) => page("Stock", repeat(SHELVES, (n) => `<div><label for="s${n}">Shelf ${n}</label> <input id="s${n}">
    <button id="b${n}" data-shelf="${n}">Add to shelf ${n}</button> <span>aisle <b>${n}</b></span></div>`)
    + `<ul>${repeat(Math.max(0, Number(query.get("elements")) / 10 - 7), orderRow)}</ul>`,
  `const entries = [];
  for (const button of document.querySelectorAll("[data-shelf]")) button.onclick = () => {
    const shelf = Number(button.dataset.shelf), item = document.getElementById("s" + shelf).value;
    if (entries.push({shelf, item}) < ${Number(query.get("entries"))}) say("Added " + item + ".");
    else save(entries, "Added " + item + ".");
  };`),
};

/** Serves the pages on loopback. `posts` is everything that they have sent, and `timing` what the last one measured. */
export async function servePages() {
  const posts = [];
  const timing = {};
  const server = http.createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    if (request.method === "POST") {
      timing.firstLook = Number(searchParams.get("firstLook"));
      posts.push(await json(request).catch(() => "unreadable"));
    } else if (!pages[pathname]) response.statusCode = 404;
    response.setHeader("content-type", "text/html");
    response.end(pages[pathname]?.(searchParams));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    base: `http://127.0.0.1:${server.address().port}`,
    posts,
    timing,
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
