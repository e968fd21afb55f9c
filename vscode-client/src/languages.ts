import type { ExtensionContext } from "vscode";

/** Selects files on disk, for VS Code and for the language client alike. */
export type Filter = { scheme: "file"; language: string } | { scheme: "file"; pattern: string };

/** Components and schemas go by their names, as VS Code knows their languages only through other extensions. */
const named = "**/*.{vue,svelte,prisma}";

/** Files that say where an import leads, and where it may not. */
const projects = "**/{package.json,tsconfig*.json,jsconfig*.json,pnpm-workspace.yaml,go.mod,go.work,.faultline.toml}";

export const projectFiles: Filter = { scheme: "file", pattern: projects };

/** Any of these may be a note. They do not start the extension, as most are not. */
export const markdownFiles: Filter = { scheme: "file", pattern: "**/*.{md,markdown}" };

/** The languages that the server reads. They are listed once: as the activation events in package.json. */
export function languagesOf(context: ExtensionContext): string[] {
  const { activationEvents } = context.extension.packageJSON as { activationEvents: string[] };
  return activationEvents.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);
}

/** Selects the files that hold code. */
export function sourceFiles(languages: string[]): Filter[] {
  return [...languages.map((language): Filter => ({ scheme: "file", language })), { scheme: "file", pattern: named }];
}
