// The tools of in-editor agents. Their descriptions and schemas are in package.json.

import { Disposable, LanguageModelTextPart, LanguageModelToolResult, lm, type CancellationToken } from "vscode";
import type { Server } from "./server";

/** A list of thousands would crowd out the rest of an agent's context. */
const defaultLimit = 50;

interface Input {
  target?: string;
  base?: string;
  limit?: number;
}

export function registerTools(server: Server): Disposable {
  return Disposable.from(
    tool("slice", "Cutting a context slice", async (input, token) => (await server.ask("slice", input, token)).text),
    tool("impact", "Finding the impact", async (input, token) =>
      JSON.stringify(await server.ask("impact", { limit: defaultLimit, ...input }, token)),
    ),
    tool("check", "Checking what the edits break", async ({ base, limit = defaultLimit }, token) =>
      JSON.stringify(shorten(await server.ask("check", { base }, token), limit)),
    ),
  );
}

function tool(name: string, invocationMessage: string, run: (input: Input, token: CancellationToken) => Promise<string>): Disposable {
  return lm.registerTool<Input>(`faultline_${name}`, {
    prepareInvocation: () => ({ invocationMessage }),
    invoke: async ({ input }, token) => new LanguageModelToolResult([new LanguageModelTextPart(await run(input, token))]),
  });
}

/** Cuts each list of a result, and counts what it left out as impact does. */
function shorten(result: Record<string, unknown>, limit: number): Record<string, unknown> {
  const omitted: Record<string, number> = {};
  const shortened = { ...result, omitted } as Record<string, unknown>;
  for (const [name, list] of Object.entries(result)) {
    if (Array.isArray(list) && list.length > limit) {
      shortened[name] = list.slice(0, limit);
      omitted[name] = list.length - limit;
    }
  }
  return shortened;
}
