import { homedir } from "node:os";
import path from "node:path";
import { workspace, type ExtensionContext } from "vscode";

export const programSetting = "faultline.serverPath";

/** The server to run, and what to do if it does not work. */
export interface Program {
  command: string;
  remedy: string;
}

export function findProgram(context: ExtensionContext): Program {
  // In an untrusted workspace, VS Code gives only the user's own value.
  const chosen = workspace.getConfiguration().get<unknown>(programSetting);
  if (typeof chosen === "string" && chosen !== "") {
    return { command: locate(chosen), remedy: `Correct the setting ${programSetting}, or clear it to use the bundled server.` };
  }
  return {
    command: context.asAbsolutePath(path.join("bin", process.platform === "win32" ? "faultline.exe" : "faultline")),
    remedy: `Install the extension's package for this platform, or name a server in the setting ${programSetting}.`,
  };
}

function locate(chosen: string): string {
  if (/^~[/\\]/.test(chosen)) {
    return path.join(homedir(), chosen.slice(2));
  }
  const isName = path.basename(chosen) === chosen;
  // A relative path would let an untrusted workspace supply the program.
  const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0] : undefined;
  return isName ? chosen : path.resolve(folder?.uri.fsPath ?? homedir(), chosen);
}
