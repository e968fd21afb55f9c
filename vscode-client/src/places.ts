import { Location, Range, Uri, workspace } from "vscode";
import type * as lsp from "vscode-languageclient";

export function asLocation({ uri, range: { start, end } }: lsp.Location): Location {
  return new Location(Uri.parse(uri), new Range(start.line, start.character, end.line, end.character));
}

/** Such as "orders/service.py". Many files have the same name, and whole paths do not fit in a view. */
export function shortPath(uri: Uri): string {
  return workspace.asRelativePath(uri, false).split(/[/\\]/).slice(-2).join("/");
}
