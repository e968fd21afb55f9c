import { Disposable, Range, Uri, ViewColumn, window, type WebviewPanel } from "vscode";
import type { Cursor } from "./cursor";
import { command, complain } from "./messages";
import type { Subject } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";

/** What the page sends when something with a place is clicked. The file is a path from its folder. */
interface Place {
  file: string;
  line: number;
}

export function registerGraph(server: Server, cursor: Cursor): Disposable {
  const graph = new Graph(server);
  return Disposable.from(
    graph,
    command("faultline.showGraph", async () => graph.show((await cursor.find()) ?? {})),
    command("faultline.showChangeGraph", () => graph.show({})),
  );
}

/** Shows the server's picture beside the code, in one panel. */
class Graph implements Disposable {
  private panel?: WebviewPanel;
  private folder = "";
  private codeColumn = ViewColumn.One;

  constructor(private readonly server: Server) {}

  async show(subject: Subject): Promise<void> {
    const { title, html, folder } = await this.server.ask("picture", subject);
    this.folder = folder;
    this.codeColumn = window.activeTextEditor?.viewColumn ?? this.codeColumn;
    this.panel ??= this.create();
    this.panel.title = `Blast Radius: ${title}`;
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): WebviewPanel {
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [], retainContextWhenHidden: true };
    const panel = window.createWebviewPanel("faultline.graph", "Blast Radius", ViewColumn.Beside, options);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((place: Place) => this.open(place).catch((error: unknown) => complain(messageOf(error))));
    return panel;
  }

  private async open({ file, line }: Place): Promise<void> {
    const viewColumn = this.panel?.viewColumn === this.codeColumn ? ViewColumn.Beside : this.codeColumn; // never over the graph
    const selection = new Range(line - 1, 0, line - 1, 0);
    await window.showTextDocument(Uri.joinPath(Uri.parse(this.folder), file), { viewColumn, selection, preview: true, preserveFocus: true });
  }
}
