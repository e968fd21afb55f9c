import type { ExtensionContext } from "vscode";

/** The languages that the server reads. They are listed once: as the activation events in package.json. */
export function languagesOf(context: ExtensionContext): string[] {
  const { activationEvents } = context.extension.packageJSON as { activationEvents: string[] };
  return activationEvents.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);
}
