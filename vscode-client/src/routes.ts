import { Location, Position, Uri, workspace } from "vscode";
import type { Folder } from "./protocol";
import type { Server } from "./server";

export interface Route {
  method: string;
  path: string;
  /** Missing if the handler is not in the workspace. */
  handler?: { name: string; location: Location };
}

/** Returns the routes of each folder that has any. */
export async function listRoutes(server: Server): Promise<{ folder: Folder; routes: Route[] }[]> {
  const opened = workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file");
  // With none open, the server chooses the repositories of the open files.
  const folders: Folder[] = opened?.map(({ uri, name }) => ({ uri: uri.toString(), name })) ?? (await server.ask("blastRadius", {})).folders;
  const lists = await Promise.all(folders.map(async (folder) => ({ folder, routes: await routesOf(server, folder) })));
  return lists.filter(({ routes }) => routes.length > 0);
}

async function routesOf(server: Server, { uri }: Folder): Promise<Route[]> {
  const { routes } = await server.ask("routes", { uri });
  return routes.map(({ method, path, handler: { id, file, line } }) => {
    if (!file) {
      return { method, path };
    }
    const location = new Location(Uri.joinPath(Uri.parse(uri), file), new Position(line - 1, 0));
    return { method, path, handler: { name: id.slice(`${file}::`.length), location } };
  });
}
