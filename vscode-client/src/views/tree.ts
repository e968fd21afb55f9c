import {
  Disposable,
  EventEmitter,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  type Location,
  type TreeDataProvider,
  type TreeView,
} from "vscode";
import type { Subject } from "../protocol";
import { messageOf } from "../text";

/** A row of a view. VS Code reads no markup in any of its strings. */
export interface Row {
  /** Keeps the row open or closed while its text changes. The default is the label. */
  key?: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon?: ThemeIcon;
  /** Where a click leads. */
  location?: Location;
  /** What the row's buttons slice. */
  subject?: Subject;
  children?: Row[];
  expanded?: boolean;
}

/** A view that loads its rows only while it is visible, and is redrawn only when they differ. */
export class Tree implements TreeDataProvider<Row>, Disposable {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: TreeView<Row>;

  private rows: Row[] = [];
  private readonly ids = new WeakMap<Row, string>();
  private stale = true;
  private loading = Promise.resolve();

  constructor(
    id: string,
    private readonly load: () => Promise<Row[]>,
  ) {
    this.view = window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
    this.view.onDidChangeVisibility(() => void this.catchUp());
  }

  invalidate(): void {
    this.stale = true;
    void this.catchUp();
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (!parent && this.rows.length === 0) {
      await this.catchUp(); // or the view would first say that there is nothing
    }
    const rows = parent ? (parent.children ?? []) : this.rows;
    const seen = new Map<string, number>();
    for (const row of rows) {
      // VS Code remembers a row's state by its id, so one that should now be open needs another.
      const key = JSON.stringify([row.key ?? row.label, row.expanded]);
      seen.set(key, (seen.get(key) ?? 0) + 1);
      this.ids.set(row, [parent && this.ids.get(parent), key, seen.get(key)].join());
    }
    return rows;
  }

  getTreeItem(row: Row): TreeItem {
    const { label, description, location } = row;
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    const item = new TreeItem(label, row.children?.length ? (row.expanded ? Expanded : Collapsed) : None);
    item.id = this.ids.get(row);
    item.description = description;
    item.tooltip = row.tooltip ?? [label, description].filter(Boolean).join("\n");
    item.iconPath = row.icon;
    item.contextValue = row.subject && "faultline.subject";
    item.command = location && { title: "Open", command: "vscode.open", arguments: [location.uri, { selection: location.range }] };
    return item;
  }

  dispose(): void {
    Disposable.from(this.view, this.changed).dispose();
  }

  private catchUp(): Promise<void> {
    return (this.loading = this.loading.then(() => this.reload()));
  }

  private async reload(): Promise<void> {
    if (this.stale && this.view.visible) {
      this.stale = false;
      const rows = await this.load().catch((error: unknown) => [{ label: messageOf(error), icon: new ThemeIcon("warning") }]);
      if (JSON.stringify(rows) !== JSON.stringify(this.rows)) {
        this.rows = rows;
        this.changed.fire(undefined);
      }
    }
  }
}
