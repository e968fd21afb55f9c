import { languages, window, type DocumentSelector, type Position, type TextEditor } from "vscode";
import { markdownFiles } from "./languages";
import { inform } from "./messages";
import type { Subject } from "./protocol";
import type { Server } from "./server";

/** Finds what the user points at. */
export class Cursor {
  constructor(
    private readonly server: Server,
    private readonly sources: DocumentSelector,
  ) {}

  private get editor(): TextEditor | undefined {
    const editor = window.activeTextEditor;
    return editor && languages.match(this.sources, editor.document) > 0 ? editor : undefined;
  }

  /** Returns what is selected, unless that is at most one word, which stands for what it names. */
  selection(): Subject | undefined {
    const { editor } = this;
    if (!editor || (editor.selections.length === 1 && isWithinWord(editor))) {
      return undefined;
    }
    const ranges = editor.selections.map(({ start, end }) => ({ start: plain(start), end: plain(end) }));
    return { uri: editor.document.uri.toString(), ranges };
  }

  /** Returns the note, finding or symbol at the cursor, or says that there is none. */
  async subject(): Promise<Subject | undefined> {
    const subject = (await this.note()) ?? (await this.find());
    if (!subject) {
      inform("nothing at the cursor. Put it on a function, a class or a finding in a source file, or in a note.");
    }
    return subject;
  }

  /** Returns the finding or symbol at the cursor, if there is one. */
  async find(): Promise<Subject | undefined> {
    const { editor } = this;
    if (editor) {
      // The start, as the end of a selected name is already past it.
      const position = plain(editor.selection.start);
      const subject = { uri: editor.document.uri.toString(), position };
      if (hasFinding(editor, position.line) || (await this.isInDeclaration(subject))) {
        return subject;
      }
    }
    return undefined;
  }

  private async note(): Promise<Subject | undefined> {
    const document = window.activeTextEditor?.document;
    if (!document || languages.match(markdownFiles, document) === 0) {
      return undefined;
    }
    const subject = { uri: document.uri.toString() };
    // The server refuses to list the code of ordinary Markdown. One that is not running is reported by the next question.
    const isNote = await this.server.ask("locations", { ...subject, list: "code" }).then(Boolean, () => this.server.state.state === "stopped");
    return isNote ? subject : undefined;
  }

  private async isInDeclaration(subject: Subject): Promise<boolean> {
    const { target } = await this.server.ask("impact", { ...subject, depth: 1, limit: 1 });
    return target.includes("::"); // else it is the whole file
  }
}

function plain({ line, character }: Position): { line: number; character: number } {
  return { line, character };
}

function isWithinWord({ document, selection }: TextEditor): boolean {
  return selection.isEmpty || document.getWordRangeAtPosition(selection.start)?.contains(selection) === true;
}

function hasFinding({ document }: TextEditor, line: number): boolean {
  return languages.getDiagnostics(document.uri).some(({ source, range }) => source === "faultline" && range.start.line === line);
}
