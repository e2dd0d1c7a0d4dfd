// The official TypeScript client, driven by lines of JSON. Its arguments are the server's command.
import readline from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

const say = (value) => console.log(JSON.stringify(value));
say({ name: client.getServerVersion().name, instructions: client.getInstructions(), ...(await client.listTools()) });
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { abortAfter, ...params } = JSON.parse(line);
  const signal = abortAfter ? AbortSignal.timeout(abortAfter) : undefined;
  client.callTool(params, undefined, { signal, timeout: 120_000 }).then(say, (error) => say({ failure: String(error) }));
}
await client.close();
