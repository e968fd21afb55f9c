import { Disposable, TextEditorLineNumbersStyle, Uri, ViewColumn, window, workspace } from "vscode";

const scheme = "faultline-slice";

/** Shows slices as read-only documents. */
export class Preview implements Disposable {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly registrations = Disposable.from(
    workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  async show(text: string): Promise<void> {
    const uri = Uri.from({ scheme, path: "/Context Slice", query: String(++this.shown) });
    this.texts.set(uri.toString(), text.trimEnd().split("\n").slice(1, -1).join("\n")); // without its fence
    const editor = await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preview: true, preserveFocus: true });
    editor.options = { lineNumbers: TextEditorLineNumbersStyle.Off }; // a slice has the numbers of its sources
  }

  dispose(): void {
    this.registrations.dispose();
  }
}
