import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { program } from "./shop.mjs";

/** Starts the server as an agent does. The options are those of its process. */
export async function connect(options) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: program, args: ["mcp"], ...options }));
  return client;
}
