import { Disposable, ProgressLocation, window, type Location, type QuickPickItem } from "vscode";
import type { Cursor } from "./cursor";
import { command, inform } from "./messages";
import { asLocation, shortPath } from "./places";
import { listRoutes } from "./routes";
import type { Server } from "./server";
import { withoutIcons } from "./text";

interface Choice extends QuickPickItem {
  location?: Location;
}

export function registerRoutePickers(server: Server, cursor: Cursor): Disposable {
  return Disposable.from(
    command("faultline.goToRoute", () => pick(allRoutes(server), "no HTTP routes were found.")),
    command("faultline.showAffectedRoutes", async () => {
      const subject = await cursor.subject();
      if (subject) {
        const { locations } = await server.ask("locations", { ...subject, list: "routes" });
        const choices = locations.map((entry) => ({ label: entry.label, detail: entry.detail, location: asLocation(entry) }));
        await pick(Promise.resolve(choices), "no route is known to reach this.");
      }
    }),
  );
}

async function allRoutes(server: Server): Promise<Choice[]> {
  const lists = await listRoutes(server);
  return lists.flatMap(({ folder, routes }) =>
    routes.map(({ method, path, handler }) => ({
      label: `${method} ${path}`,
      description: [handler?.name, handler && shortPath(handler.location.uri), lists.length > 1 && folder.name].filter(Boolean).join(" · "),
      location: handler?.location,
    })),
  );
}

async function pick(loading: Promise<Choice[]>, ifNone: string): Promise<void> {
  const choices = await window.withProgress({ location: ProgressLocation.Window, title: "Finding routes" }, () => loading);
  if (choices.length === 0) {
    inform(ifNone);
    return;
  }
  const placeHolder = "Type part of a method, path or handler";
  const chosen = await window.showQuickPick(choices.map(asText), { placeHolder, matchOnDescription: true, matchOnDetail: true });
  if (chosen?.location) {
    await window.showTextDocument(chosen.location.uri, { selection: chosen.location.range });
  } else if (chosen) {
    inform("the handler of that route is not in the workspace.");
  }
}

function asText({ label, description, detail, location }: Choice): Choice {
  return { label: withoutIcons(label), description: description && withoutIcons(description), detail: detail && withoutIcons(detail), location };
}
