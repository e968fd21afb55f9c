import { Disposable, Location, Position, ThemeColor, ThemeIcon, Uri, workspace } from "vscode";
import { asLocation, shortPath } from "../places";
import { scores, type AffectedRoute, type Change, type Finding, type Folder, type FolderRadius, type ReachedNote } from "../protocol";
import type { Server } from "../server";
import { count, withoutLinks } from "../text";
import { Tree, type Row } from "./tree";

/** A longer list starts closed, so that what follows it stays in sight. */
const openRows = 10;

/** About what fits in a side bar. */
const pathWidth = 26;

const icons = {
  error: new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground")),
  warning: new ThemeIcon("warning", new ThemeColor("problemsWarningIcon.foreground")),
  info: new ThemeIcon("info"),
  findings: new ThemeIcon("references"),
  route: new ThemeIcon("globe"),
  note: new ThemeIcon("book"),
  folder: new ThemeIcon("root-folder"),
};

export function registerBlastRadius(server: Server): Disposable {
  const tree: Tree = new Tree("faultline.blastRadiusView", async () => {
    if (server.state.state !== "ready") {
      return [];
    }
    const { folders } = await server.ask("blastRadius", {});
    const bases = new Set(folders.map(({ base }) => base).filter(Boolean));
    tree.view.description = bases.size > 0 ? `since ${[...bases].join(", ")}` : undefined;
    return folders.length > 1 ? folders.map(folderRow).filter(({ children }) => children?.length) : folders.flatMap(rowsOf);
  });
  return Disposable.from(
    tree,
    server.onDidChange((status) => {
      const errors = status.state === "ready" ? status.errors : 0;
      tree.view.badge = { value: errors, tooltip: count(errors, "error") };
      tree.view.message = status.state === "ready" && status.problem ? withoutLinks(status.problem) : undefined;
      tree.invalidate();
    }),
  );
}

function folderRow(folder: FolderRadius): Row {
  return { key: folder.uri, label: folder.name, icon: icons.folder, expanded: true, children: rowsOf(folder) };
}

function rowsOf(folder: FolderRadius): Row[] {
  return [
    ...folder.changes.map((change) => changeRow(change, folder)),
    ...more(folder.omittedChanges, "faultline check lists them all"),
    ...noteGroup(folder.notes),
    ...folder.unparsed.map(unparsedRow),
  ];
}

function more(omitted: number, description: string): Row[] {
  return omitted > 0 ? [{ label: `and ${omitted.toLocaleString("en")} more`, description }] : [];
}

function unparsedRow(address: string): Row {
  const uri = Uri.parse(address);
  return { label: shortPath(uri), description: "has a syntax error", icon: icons.info, location: new Location(uri, new Position(0, 0)) };
}

function noteGroup(notes: ReachedNote[]): Row[] {
  const kinds = [...new Set(notes.map(({ kind }) => kind))];
  const label = kinds.map((kind) => count(notes.filter((note) => note.kind === kind).length, kind)).join(", ");
  return group("note", icons.note, notes.length, notes.map(noteRow)).map((row) => ({ ...row, label }));
}

function noteRow({ kind, title, state, score, location }: ReachedNote): Row {
  const { uri, range } = asLocation(location);
  return {
    key: location.uri,
    label: title,
    description: `${kind} · ${state}`,
    icon: severity(score) ?? icons.note,
    location: new Location(uri, range.start),
    subject: { uri: location.uri },
  };
}

function changeRow(change: Change, folder: Folder): Row {
  const { id, name, kind, summary, location, findings, routes, omittedRoutes } = change;
  const routeCount = routes.length + omittedRoutes;
  const what = describeKind(kind);
  const routeRows = [...routes.map((route) => routeRow(route, folder)), ...more(omittedRoutes, "the lens lists them all")];
  return {
    key: id,
    label: name,
    description: summary || (routeCount > 0 ? `${what} · ${count(routeCount, "route")}` : what),
    tooltip: [id, what, summary].filter(Boolean).join("\n"),
    icon: severity(Math.max(0, ...findings.map(({ score }) => score))) ?? new ThemeIcon(kindIcons[kind] ?? "diff-modified"),
    location: location ? asLocation(location) : undefined,
    subject: location && kind !== "removed" ? { uri: location.uri, position: location.range.start } : undefined,
    expanded: findings.length > 0,
    children:
      findings.length === 0
        ? routeRows
        : [...findingGroup(change), ...group("route", icons.route, routeCount, routeRows)],
  };
}

const kindIcons: Record<string, string> = { added: "diff-added", removed: "diff-removed", renamed: "diff-renamed", moved: "diff-renamed" };

/** A kind is either what happened, such as "removed", or the part that changed, such as "body". */
function describeKind(kind: string): string {
  return kind.endsWith("ed") ? kind : `${kind} changed`;
}

function group(noun: string, icon: ThemeIcon, total: number, children: Row[]): Row[] {
  return total > 0 ? [{ key: noun, label: count(total, noun), icon, children, expanded: total <= openRows }] : [];
}

function findingGroup({ findings, extent, clusters }: Change): Row[] {
  const shares = clusters.map(({ name, own, affected }) => `${name}${own ? " (changed)" : ""} · ${count(affected, "finding")}`);
  return group("finding", icons.findings, findings.length, findings.map(findingRow)).map((row) => ({
    ...row,
    description: extent,
    tooltip: ["In the order of repair", ...shares].join("\n"),
  }));
}

function findingRow({ location, score, message, cluster }: Finding): Row {
  const place = asLocation(location);
  const line = place.range.start.line + 1;
  return {
    label: `${shortPath(place.uri)}:${line}`,
    description: message,
    tooltip: [`${workspace.asRelativePath(place.uri)}:${line}`, message, cluster && `In the cluster ${cluster}`].filter(Boolean).join("\n"),
    icon: severity(score),
    location: place,
    subject: { uri: location.uri, position: location.range.start },
  };
}

function routeRow({ method, path, score, location, chain }: AffectedRoute, folder: Folder): Row {
  const target = `${method} ${path}`;
  const description = chain.map(({ name }) => name).join(" → ");
  return {
    key: target,
    label: `${method} ${tailOf(path)}`,
    description,
    tooltip: `${target}\n${description}`,
    icon: severity(score) ?? icons.route,
    location: location ? asLocation(location) : undefined,
    subject: location ? { target, uri: folder.uri } : undefined,
    children: chain.map((link) => {
      const place = link.location ? asLocation(link.location) : undefined;
      return { label: link.name, description: place && shortPath(place.uri), icon: new ThemeIcon("arrow-small-down"), location: place };
    }),
  };
}

/** Paths differ at their ends, which is where a view would cut them. */
function tailOf(path: string): string {
  const tails = [...path.matchAll(/\/(?=[^{])/g)].map(({ index }) => path.slice(index));
  const tail = tails.find(({ length }) => length <= pathWidth) ?? tails.at(-1) ?? path;
  return path.length <= pathWidth || tail === path ? path : `…${tail}`;
}

function severity(score: number): ThemeIcon | undefined {
  return score >= scores.hard ? icons.error : score >= scores.medium ? icons.warning : undefined;
}
