// The app's REPL, as far as the tests need it. Each line is a request for the gateway's server, or the code of a tool call.
import readline from "node:readline";
import { pathToFileURL } from "node:url";
import { startHost } from "./browsers.mjs";

const [module, executablePath, cdp] = process.argv.slice(2);
const host = await startHost({ executablePath, cdp: cdp === "true" });
const gateway = await import(pathToFileURL(module));
Object.assign(globalThis, { host, gateway, browser: host.browser, load: (path) => import(pathToFileURL(path)) });
const answer = gateway.serve(host.browser);
const AsyncFunction = (async () => {}).constructor;

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { request, code } = JSON.parse(line);
  host.inCall = true;
  const outcome = await (request ? answer(request) : new AsyncFunction(code)().then((value) => ({ value }), (error) => ({ error: String(error) })));
  host.inCall = false;
  console.log(JSON.stringify(outcome));
}
await host.close();
