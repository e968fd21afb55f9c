import { Disposable, env, ProgressLocation, window } from "vscode";
import type { Cursor } from "./cursor";
import { command, inform } from "./messages";
import { Preview } from "./preview";
import type { Slice, SliceOptions, Subject } from "./protocol";
import type { Server } from "./server";
import { askForOptions } from "./sliceOptions";
import { count } from "./text";

/** A quick fix or a row of a view has a subject. The editor's menu passes something else, and the palette nothing. */
interface Origin {
  subject?: Subject;
}

export function registerSlices(server: Server, cursor: Cursor): Disposable {
  const preview = new Preview();
  let lastOptions: SliceOptions = {};

  async function copy(slice: Slice): Promise<void> {
    await env.clipboard.writeText(slice.text);
    inform(`copied ${describe(slice)}`, { Preview: () => preview.show(slice.text) });
  }

  async function show(slice: Slice): Promise<void> {
    await preview.show(slice.text);
    inform(`this slice has ${describe(slice)}`, { Copy: () => env.clipboard.writeText(slice.text) });
  }

  async function pendingChange(): Promise<Subject | undefined> {
    const { folders } = await server.ask("blastRadius", {});
    if (folders.some(({ changes }) => changes.length > 0)) {
      return {};
    }
    const problem = server.state.state === "ready" ? server.state.problem : undefined;
    inform(problem ?? "there is no pending change.");
    return undefined;
  }

  async function pointedAt(origin?: Origin): Promise<Subject | undefined> {
    return origin?.subject ?? cursor.selection() ?? cursor.subject();
  }

  async function cut(choose: () => Promise<Subject | undefined>, use: (slice: Slice) => Promise<void>, options: SliceOptions = {}): Promise<void> {
    // It waits for the index, which can take seconds.
    const slice = await window.withProgress({ location: ProgressLocation.Window, title: "Slicing" }, async () => {
      const subject = await choose();
      return subject && server.ask("slice", { ...subject, ...options });
    });
    if (slice) {
      await use(slice);
    }
  }

  async function copyWithOptions(): Promise<void> {
    const options = await askForOptions(lastOptions);
    if (options) {
      lastOptions = options;
      await cut(pointedAt, copy, options);
    }
  }

  return Disposable.from(
    preview,
    command("faultline.copySlice", (origin?: Origin) => cut(() => pointedAt(origin), copy)),
    command("faultline.previewSlice", (origin?: Origin) => cut(() => pointedAt(origin), show)),
    command("faultline.copySliceWithOptions", copyWithOptions),
    command("faultline.copyChangeSlice", () => cut(pendingChange, copy)),
  );
}

function describe({ tokens, whole_tokens, files, omitted }: Slice): string {
  const whole = files.length === 1 ? "The whole file has" : `The ${files.length} whole files have`;
  return [
    `${count(tokens, "token")}.`,
    files.length > 0 && `${whole} ${whole_tokens.toLocaleString("en")}.`,
    omitted.length > 0 && `${count(omitted.length, "declaration")} did not fit the budget.`,
  ]
    .filter(Boolean)
    .join(" ");
}
