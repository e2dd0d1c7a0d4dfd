// A form that counts what arrives, its rows, and the contract that fills it in.
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

const TEAMS = ["Sales", "Support", "Research"];

const FORM = `<!doctype html><title>New person</title><h1>New person</h1><form method="post">
<p><label>Name <input name="name" required></label>
<p><label>Email <input name="email" type="email" required></label>
<p><label>Postcode <input name="postcode"></label>
<p><label>Team <select name="team"><option>None${TEAMS.map((team) => `<option>${team}`).join("")}</select></label>
<p><label><input name="active" type="checkbox"> Active</label>
<p><button>Add person</button></form>`;

export const CONTRACT = {
  goal: "Add a person",
  steps: [
    { fill: "Name", value: "{{name}}" },
    { fill: "Email", value: "{{email}}" },
    { fill: "Postcode", value: "{{postcode}}" },
    { select: "Team", value: "{{team}}" },
    { check: "Active" },
    { click: "Add person", effect: "submit", expect: { text: "Person added" } },
    { read: { id: "number" }, as: "number" },
  ],
  success: [{ text: "Person added" }],
};

// The shortest row that still loads a page, fills and sends, so that ten thousand take minutes.
const SHORT_FORM = `<!doctype html><title>Import</title><label>Person <input id="person"></label>
<button onclick="fetch('/', { method: 'POST', body: 'row=' + person.value }).then(() => document.body.append('Person added'))">Add person</button>`;

export const SHORT_CONTRACT = {
  goal: "Add a person",
  budget: { seconds: 3600 },
  steps: [
    { fill: "Person", value: "{{name}},{{email}},{{postcode}},{{team}},on", timeout: "30m" },
    { click: "Add person", effect: "submit", expect: { text: "Person added" }, timeout: "30m" },
  ],
  success: [{ text: "Person added" }],
};

/** @param {number} n */
const row = (n) => `Person ${n},p${n}@example.com,${String(n).padStart(5, "0")},${TEAMS[n % TEAMS.length]}`;

/** @param {number} count */
export const table = (count) => `name,email,postcode,team\n${Array.from({ length: count }, (_, n) => `${row(n)}\n`).join("")}`;

export async function serve() {
  /** @type {string[]} */
  let arrived = [];
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url, "http://site");
    response.setHeader("content-type", "text/html");
    if (request.method === "POST") {
      const number = arrived.push([...new URLSearchParams(await text(request)).values()].join());
      response.writeHead(url.pathname === "/new" ? 303 : 200, { location: `/people?n=${number}` }).end();
    } else if (url.pathname === "/people") {
      response.end(`<!doctype html><title>Added</title><h1>Person added</h1><p id="number">${Number(url.searchParams.get("n"))}`);
    } else {
      response.end(url.pathname === "/new" ? FORM : SHORT_FORM);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`,
    /** Throws unless each row has arrived once, with all its values, and then forgets them. @param {number} count */
    check(count) {
      const got = arrived.sort().join("\n");
      arrived = [];
      if (got !== Array.from({ length: count }, (_, n) => `${row(n)},on`).sort().join("\n")) throw new Error("the site does not have each row once");
    },
    close: () => server.close().closeAllConnections(),
  };
}
