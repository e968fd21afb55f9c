// Logs each function of the current folder's TypeScript that starts: node --import tracer.mjs
//
// V8's coverage has no stacks, so a call is put at the start of each function as its file is loaded.
// Node loads this file a second time, on the thread that runs its hooks.
import { appendFileSync } from "node:fs";
import { createRequire, register } from "node:module";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";

const root = pathToFileURL(`${process.cwd()}/`).href;

/** @param {number} line */
function started(line) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName() ?? "");
  Error.stackTraceLimit = Infinity;
  const trace = {};
  Error.captureStackTrace(trace, started);
  const stack = trace.stack.map((name) => (name.startsWith("file:") ? fileURLToPath(name) : name));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  appendFileSync(process.env.TRACE_FILE, `${JSON.stringify({ line, stack })}\n`);
}

/** @param {string} source @returns {string} */
function instrument(source) {
  const ts = createRequire(root)("typescript");
  const file = ts.createSourceFile("source.ts", source, ts.ScriptTarget.Latest, true);
  let result = "";
  let copied = 0;
  const insert = (position, text) => {
    result += source.slice(copied, position) + text;
    copied = position;
  };
  const visit = (node) => {
    if (!ts.isFunctionLike(node.parent) || node.parent.body !== node) {
      ts.forEachChild(node, visit);
      return;
    }
    const call = `traceStart(${file.getLineAndCharacterOfPosition(node.parent.getStart()).line + 1})`;
    const [start, opening, closing] = ts.isBlock(node) ? [node.getStart() + 1, `${call};`, ""] : [node.getStart(), `(${call}, `, ")"];
    insert(start, opening);
    ts.forEachChild(node, visit);
    insert(node.end, closing);
  };
  ts.forEachChild(file, visit);
  return result + source.slice(copied);
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  const isOwn = url.startsWith(root) && url.endsWith(".ts") && !url.includes("/node_modules/");
  return isOwn ? { ...loaded, source: instrument(String(loaded.source)) } : loaded;
}

if (isMainThread) {
  globalThis.traceStart = started;
  register(import.meta.url);
}
