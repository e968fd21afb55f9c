// What the server adds to the Language Server Protocol.

import type { Location, Position, Range } from "vscode-languageclient";

/** What a command is about. With no target, position or ranges, that is the pending change. */
export interface Subject {
  target?: string;
  uri?: string;
  position?: Position;
  ranges?: Range[];
}

/** One of the lists that a lens counts. */
export interface Listing extends Subject {
  list: "findings" | "broken" | "callers" | "routes" | "entry_points" | "tests" | "unknown" | "code";
}

export interface Entry extends Location {
  label: string;
  detail: string;
}

export const scores = { hard: 1, medium: 0.5 } as const;

export interface Finding {
  location: Location;
  score: number;
  message: string;
  /** Empty in tests, and in code that has none. */
  cluster: string;
}

export interface AffectedRoute {
  method: string;
  path: string;
  score: number;
  location: Location | null;
  chain: { name: string; location: Location | null }[];
}

export interface Change {
  id: string;
  name: string;
  kind: string;
  score: number;
  summary: string;
  location: Location | null;
  /** In the order of repair. */
  findings: Finding[];
  /** "stays in one cluster" or, say, "crosses 3 clusters". Empty until the clusters are known. */
  extent: string;
  clusters: { name: string; own: boolean; affected: number }[];
  routes: AffectedRoute[];
  omittedRoutes: number;
}

/** A feature or a requirement that the pending change reaches. */
export interface ReachedNote {
  kind: string;
  title: string;
  /** "broken", "at risk" or "touched". */
  state: string;
  score: number;
  location: Location;
}

export interface Folder {
  uri: string;
  name: string;
}

export interface FolderRadius extends Folder {
  base: string;
  unparsed: string[];
  changes: Change[];
  omittedChanges: number;
  notes: ReachedNote[];
}

export interface SliceOptions {
  mode?: string;
  direction?: string;
  depth?: number;
  budget?: number;
}

export interface Slice {
  text: string;
  tokens: number;
  whole_tokens: number;
  files: unknown[];
  omitted: string[];
}

export interface Commands {
  blastRadius: { argument: Subject; result: { folders: FolderRadius[] } };
  check: { argument: { base?: string }; result: Record<string, unknown> };
  impact: { argument: Subject & { depth?: number; limit?: number }; result: { target: string } };
  locations: { argument: Listing; result: { locations: Entry[] } };
  picture: { argument: Subject; result: { title: string; html: string; folder: string } };
  routes: {
    argument: Subject;
    result: { routes: { method: string; path: string; handler: { id: string; file: string; line: number } }[] };
  };
  slice: { argument: Subject & SliceOptions; result: Slice };
}

/** The notification faultline/status. Its counts are over all folders. */
export interface Status {
  state: "indexing" | "ready";
  changes: number;
  errors: number;
  warnings: number;
  brokenRoutes: number;
  unparsed: number;
  /** Changes whenever the routes or their places do. */
  routes: string;
  /** Why edits cannot be checked. */
  problem?: string;
}
