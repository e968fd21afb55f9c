// Names, paths and messages come from the user's code. These keep them text.

/** For lenses and quick picks, which draw $(name) as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([a-z0-9-]+(~[a-z]+)?\)/gi, "\\$&");
}

/** For notifications, which make a link, even to a command, of [label](address). */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
