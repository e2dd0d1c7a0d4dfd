// A host for the tests: the official TypeScript client, driven by lines of JSON.
// It starts `PROGRAM mcp`, prints what it was offered, and answers each call with a line.
import readline from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const transport = new StdioClientTransport({ command: process.argv[2], args: ["mcp"], env: process.env });
const client = new Client({ name: "test", version: "1" });
await client.connect(transport);

const say = (value) => console.log(JSON.stringify(value));
say({ pid: transport.pid, instructions: client.getInstructions(), list: await client.listTools() });

let current;
async function call(params) {
  current = new AbortController();
  const progress = [];
  try {
    const onprogress = ({ message }) => progress.push(message);
    say({ ...(await client.callTool(params, undefined, { signal: current.signal, onprogress, timeout: 120_000 })), progress });
  } catch (error) {
    say({ failure: String(error), progress });
  }
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (order.abort) current.abort();
  else call(order);
}
await client.close();
