import { commands, window, type Disposable } from "vscode";
import { messageOf, withoutLinks } from "./text";

/** The buttons of a message, by their labels. */
type Actions = Record<string, () => unknown>;

type Show = (message: string, ...labels: string[]) => Thenable<string | undefined>;

function notify(show: Show, message: string, actions: Actions): void {
  void show(`Faultline: ${withoutLinks(message)}`, ...Object.keys(actions)).then((label) => label && actions[label]?.());
}

export function inform(message: string, actions: Actions = {}): void {
  notify(window.showInformationMessage, message, actions);
}

export function complain(message: string, actions: Actions = {}): void {
  notify(window.showErrorMessage, message, actions);
}

/** Registers a command that says why it failed. VS Code's own report of that would follow links in it. */
export function command(id: string, run: (...args: never[]) => unknown): Disposable {
  return commands.registerCommand(id, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      complain(messageOf(error));
    }
  });
}
