// The extension shows what the server says, and analyses nothing itself.

import { commands, window, workspace, type ExtensionContext } from "vscode";
import { provideCodeActions } from "./actions";
import { Cursor } from "./cursor";
import { registerGraph } from "./graph";
import { languagesOf, markdownFiles, projectFiles, sourceFiles } from "./languages";
import { provideCodeLenses, registerPeek } from "./lenses";
import { offerMcpServers } from "./mcp";
import { command } from "./messages";
import { registerRoutePickers } from "./picker";
import { findProgram, programSetting } from "./program";
import { Server } from "./server";
import { registerSlices } from "./slices";
import { registerStatus } from "./status";
import { registerTools } from "./tools";
import { registerBlastRadius } from "./views/blastRadius";
import { registerRoutes } from "./views/routes";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const languages = languagesOf(context);
  const sources = sourceFiles(languages);
  const output = window.createOutputChannel("Faultline", { log: true });
  const middleware = { provideCodeLenses, provideCodeActions };
  const documentSelector = [...sources, projectFiles, markdownFiles];
  const server = new Server(() => findProgram(context), { documentSelector, middleware, output });
  const cursor = new Cursor(server, sources);

  context.subscriptions.push(
    output,
    registerStatus(server),
    registerPeek(server),
    registerSlices(server, cursor),
    registerRoutePickers(server, cursor),
    registerBlastRadius(server),
    registerGraph(server, cursor),
    registerRoutes(server),
    registerTools(server),
    offerMcpServers(context),
    command("faultline.restart", () => server.restart()),
    command("faultline.showOutput", () => output.show()),
    // The server hears of its own settings from the client.
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(programSetting) && server.restart()),
  );
  void commands.executeCommand("setContext", "faultline.languages", languages);
  void server.restart();
  running = server;
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
