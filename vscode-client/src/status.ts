import { commands, Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Server, State } from "./server";
import { count } from "./text";

/** Shows the server's state in the status bar, and tells it to the conditions in package.json. */
export function registerStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "Faultline";
  item.command = "faultline.blastRadiusView.focus";

  let phase: State["state"] | undefined;
  const update = (state: State): void => {
    const { icon, words, tooltip } = describe(state);
    item.text = `$(${icon}) Faultline${words ? `: ${words}` : ""}`;
    item.tooltip = tooltip;
    item.backgroundColor = state.state === "stopped" ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    if (phase !== state.state) {
      phase = state.state;
      void commands.executeCommand("setContext", "faultline.state", phase);
    }
  };
  update(server.state);
  item.show();
  return Disposable.from(item, server.onDidChange(update));
}

function describe(status: State): { icon: string; words?: string; tooltip: string } {
  if (status.state !== "ready") {
    return status.state === "indexing"
      ? { icon: "loading~spin", words: "indexing", tooltip: "Reading the workspace" }
      : { icon: "debug-disconnect", words: "stopped", tooltip: "The server is not running" };
  }
  const { changes, errors, warnings, brokenRoutes, unparsed, problem } = status;
  if (errors + warnings > 0) {
    const counts = [
      errors > 0 && count(errors, "error"),
      warnings > 0 && count(warnings, "warning"),
      brokenRoutes > 0 && `${count(brokenRoutes, "route")} broken`,
    ];
    return { icon: errors > 0 ? "error" : "warning", words: counts.filter(Boolean).join(", "), tooltip: "Show what the pending change breaks" };
  }
  if (problem) {
    return { icon: "circle-slash", words: "not checking", tooltip: problem };
  }
  if (unparsed > 0) {
    // No words, as they would come and go with every line that is typed.
    return { icon: "ellipsis", tooltip: `Waiting for ${count(unparsed, "file")} with a syntax error` };
  }
  return { icon: "check", tooltip: changes > 0 ? `${count(changes, "pending change")}, and nothing found broken` : "No pending change" };
}
