// An MCP server on standard input and output, through the official client.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { RUN_LIMIT_MS } from "../process.mjs";

/** @param {import("@modelcontextprotocol/sdk/client/stdio.js").StdioServerParameters} server */
export async function connect(server) {
  const client = new Client({ name: "errand-bench", version: "1" });
  await client.connect(new StdioClientTransport(server));
  const tools = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return {
    instructions: (client.getInstructions() ?? "") + JSON.stringify(tools),
    /** @param {string} name @param {object} args */
    async call(name, args) {
      const began = performance.now();
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, { timeout: RUN_LIMIT_MS });
      const ms = performance.now() - began;
      const text = content.map((part) => part.text ?? "").join("\n");
      if (isError) throw new Error(`${name}: ${text}`);
      return { ms, text };
    },
    close: () => client.close(),
  };
}
