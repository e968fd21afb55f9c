import { languages, window, type DocumentSelector, type TextEditor } from "vscode";
import { inform } from "./messages";
import type { Subject } from "./protocol";
import type { Server } from "./server";

/** Finds what the user points at. */
export class Cursor {
  constructor(
    private readonly server: Server,
    private readonly sources: DocumentSelector,
  ) {}

  /** Returns the finding or symbol at the cursor, or says that there is none. */
  async subject(): Promise<Subject | undefined> {
    const editor = window.activeTextEditor;
    if (editor && languages.match(this.sources, editor.document) > 0) {
      // The start, as the end of a selected name is already past it.
      const { line, character } = editor.selection.start;
      const subject = { uri: editor.document.uri.toString(), position: { line, character } };
      if (hasFinding(editor, line) || (await this.isInDeclaration(subject))) {
        return subject;
      }
    }
    inform("nothing at the cursor. Put it on a function, a class or a finding in a source file.");
    return undefined;
  }

  private async isInDeclaration(subject: Subject): Promise<boolean> {
    const { target } = await this.server.ask("impact", { ...subject, depth: 1, limit: 1 });
    return target.includes("::"); // else it is the whole file
  }
}

function hasFinding({ document }: TextEditor, line: number): boolean {
  return languages.getDiagnostics(document.uri).some(({ source, range }) => source === "faultline" && range.start.line === line);
}
