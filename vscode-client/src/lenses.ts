import { commands, Position, Uri, type Disposable } from "vscode";
import type { Middleware } from "vscode-languageclient";
import { command, inform } from "./messages";
import { asLocation } from "./places";
import type { Listing } from "./protocol";
import type { Server } from "./server";
import { withoutIcons } from "./text";

const peek = "faultline.peek";

/** The server's lenses open a text file, which any editor can do. Here they peek. */
export const provideCodeLenses: Middleware["provideCodeLenses"] = async (document, token, next) => {
  const lenses = await next(document, token);
  for (const lens of lenses ?? []) {
    if (lens.command?.command === "faultline.showImpact") {
      lens.command = { ...lens.command, command: peek, title: withoutIcons(lens.command.title) };
    }
  }
  return lenses;
};

export function registerPeek(server: Server): Disposable {
  return command(peek, async (listing: Required<Listing>) => {
    const { locations } = await server.ask("locations", listing);
    if (locations.length === 0) {
      inform("there is nothing to list.");
      return;
    }
    const at = new Position(listing.position.line, listing.position.character);
    await commands.executeCommand("editor.action.peekLocations", Uri.parse(listing.uri), at, locations.map(asLocation), "peek");
  });
}
