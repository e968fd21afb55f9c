import { commands, type Disposable, type Position, type Uri } from "vscode";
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
      const listing = lens.command.arguments?.[0] as Listing;
      lens.command = { command: peek, title: withoutIcons(lens.command.title), arguments: [listing, document.uri, lens.range.start] };
    }
  }
  return lenses;
};

export function registerPeek(server: Server): Disposable {
  return command(peek, async (listing: Listing, uri: Uri, at: Position) => {
    const { locations } = await server.ask("locations", listing);
    if (locations.length === 0) {
      inform("there is nothing to list.");
      return;
    }
    await commands.executeCommand("editor.action.peekLocations", uri, at, locations.map(asLocation), "peek");
  });
}
