import { Disposable } from "vscode";
import type { Folder } from "../protocol";
import { listRoutes, type Route } from "../routes";
import type { Server } from "../server";
import { Tree, type Row } from "./tree";

/** A longer list is split by the next segment of its paths. */
const flatRoutes = 15;

export function registerRoutes(server: Server): Disposable {
  const tree = new Tree("faultline.routesView", async () => {
    const lists = server.state.state === "ready" ? await listRoutes(server) : [];
    return lists.flatMap(({ folder, routes }) => {
      const children = rowsOf(routes, "", folder);
      return lists.length > 1 ? [{ key: folder.uri, label: folder.name, expanded: true, children }] : children;
    });
  });
  let shown: string | undefined;
  return Disposable.from(
    tree,
    server.onDidChange((status) => {
      const version = status.state === "ready" ? status.routes : undefined;
      if (version !== shown) {
        shown = version;
        tree.invalidate();
      }
    }),
  );
}

/** Takes routes whose paths all start with a prefix, which the rows above them show. */
function rowsOf(routes: Route[], prefix: string, folder: Folder): Row[] {
  if (routes.length <= flatRoutes) {
    return routes.map((route) => routeRow(route, prefix, folder));
  }
  const groups = new Map<string, Route[]>();
  for (const route of routes) {
    const segment = /^\/?[^/]*/.exec(route.path.slice(prefix.length))?.[0] ?? "";
    const group = groups.get(segment) ?? [];
    groups.set(segment, group);
    group.push(route);
  }
  return [...groups].flatMap(([segment, group]) => {
    if (segment === "" || group.length === 1) {
      return group.map((route) => routeRow(route, prefix, folder));
    }
    const shared = sharedPrefix(group);
    return {
      label: shared.slice(prefix.length),
      description: String(group.length),
      tooltip: shared,
      expanded: group.length > routes.length / 2,
      children: rowsOf(group, shared, folder),
    };
  });
}

/** Returns the whole segments that all paths start with. */
function sharedPrefix(routes: Route[]): string {
  const [first = [], ...others] = routes.map(({ path }) => path.split("/"));
  const differs = first.findIndex((segment, i) => others.some((other) => other[i] !== segment));
  return (differs < 0 ? first : first.slice(0, differs)).join("/");
}

function routeRow({ method, path, handler }: Route, prefix: string, folder: Folder): Row {
  const target = `${method} ${path}`;
  return {
    label: `${method} ${path.slice(prefix.length)}`.trimEnd(),
    description: handler?.name,
    tooltip: target,
    location: handler?.location,
    subject: handler && { target, uri: folder.uri },
  };
}
