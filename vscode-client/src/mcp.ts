import { homedir } from "node:os";
import process from "node:process";
import { Disposable, EventEmitter, lm, McpStdioServerDefinition, Uri, workspace, type ExtensionContext } from "vscode";
import { findProgram, programSetting } from "./program";

/** Offers an MCP server for each folder. To attach to our language server, it must be the same program, with the same cache. */
export function offerMcpServers(context: ExtensionContext): Disposable {
  const changed = new EventEmitter<void>();
  return Disposable.from(
    changed,
    workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(programSetting) && changed.fire()),
    lm.registerMcpServerDefinitionProvider("faultline", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => define(context),
    }),
  );
}

function define(context: ExtensionContext): McpStdioServerDefinition[] {
  const { command } = findProgram(context);
  const { version } = context.extension.packageJSON as { version: string };
  const env = { FAULTLINE_CACHE_DIR: process.env.FAULTLINE_CACHE_DIR ?? null };
  const folders = workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file") ?? [];
  return folders.map(({ name, uri }) => {
    // The folder comes first, as only the start of a label goes into the names of its tools.
    const label = folders.length > 1 ? `${name} (Faultline)` : "Faultline";
    const definition = new McpStdioServerDefinition(label, command, ["mcp", "--root", uri.fsPath], env, version);
    definition.cwd = Uri.file(homedir()); // as the language server's
    return definition;
  });
}
