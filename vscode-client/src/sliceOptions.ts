// Asks how to cut a slice: one list has the options as they stand, and each of its rows changes one.

import { QuickPickItemKind, window, type QuickPickItem } from "vscode";
import type { SliceOptions } from "./protocol";

const title = "Context Slice";
const maxDepth = 10;

const modes = {
  auto: "The statements that the data flows through",
  full: "Whole functions",
  skeleton: "Signatures and doc comments",
  custom: "Just the selected lines",
};

const directions = {
  both: "Users, callees and types",
  up: "Users",
  down: "Callees and types",
  none: "Nothing but the subject",
};

interface Row extends QuickPickItem {
  change?: () => Promise<SliceOptions | undefined>;
}

/** Returns nothing if the user gives up. */
export async function askForOptions(options: SliceOptions): Promise<SliceOptions | undefined> {
  const { mode = "auto", direction = "both", depth, budget } = options;
  const rows: Row[] = [
    { label: "Copy" },
    { label: "", kind: QuickPickItemKind.Separator },
    { label: "Mode", description: mode, change: () => askForWord("mode", modes) },
    { label: "Direction", description: direction, change: () => askForWord("direction", directions) },
    { label: "Depth", description: String(depth ?? "default"), change: () => askForNumber("depth", "How many calls away to follow the data", maxDepth) },
    { label: "Budget", description: String(budget ?? "default"), change: () => askForNumber("budget", "The most tokens in the slice") },
  ];
  const row = await window.showQuickPick(rows, { title, placeHolder: "Copy the slice, or change an option" });
  return row?.change ? askForOptions({ ...options, ...(await row.change()) }) : row && options;
}

async function askForWord(option: "mode" | "direction", meanings: Record<string, string>): Promise<SliceOptions | undefined> {
  const choices = Object.entries(meanings).map(([label, description]) => ({ label, description }));
  const chosen = await window.showQuickPick(choices, { title, placeHolder: `Choose the ${option}` });
  return chosen && { [option]: chosen.label };
}

async function askForNumber(option: "depth" | "budget", meaning: string, most = Infinity): Promise<SliceOptions | undefined> {
  const isValid = (text: string): boolean => /^\s*([1-9]\d*)?\s*$/.test(text) && Number(text) <= most;
  const typed = await window.showInputBox({
    title,
    prompt: `${meaning}. Leave it empty for the default.`,
    validateInput: (text) => (isValid(text) ? undefined : `Type a whole number from 1${most < Infinity ? ` to ${most}` : ""}.`),
  });
  return typed === undefined ? undefined : { [option]: Number(typed) || undefined };
}
