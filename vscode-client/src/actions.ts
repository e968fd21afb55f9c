import { CodeAction, type Command } from "vscode";
import type { Middleware } from "vscode-languageclient";

/** The server's quick fix opens a slice as a file, which any editor can do. Here it is copied or previewed. */
export const provideCodeActions: Middleware["provideCodeActions"] = async (document, range, context, token, next) => {
  const offered = (await next(document, range, context, token)) ?? [];
  const slices = offered.filter(showsSlice);
  const replacements = slices.flatMap((action) => {
    const line = slices.length > 1 ? ` for Line ${(action.diagnostics?.[0]?.range.start.line ?? 0) + 1}` : "";
    return [
      variant(action, "faultline.copySlice", `Copy Context Slice${line}`),
      variant(action, "faultline.previewSlice", `Preview Context Slice${line}`),
    ];
  });
  return [...offered.filter((action) => !showsSlice(action)), ...replacements];
};

function showsSlice(action: Command | CodeAction): action is CodeAction {
  return action instanceof CodeAction && action.command?.command === "faultline.showSlice";
}

function variant(original: CodeAction, command: string, title: string): CodeAction {
  const action = new CodeAction(title, original.kind);
  action.diagnostics = original.diagnostics;
  action.command = { command, title, arguments: [{ subject: original.command?.arguments?.[0] as unknown }] };
  return action;
}
