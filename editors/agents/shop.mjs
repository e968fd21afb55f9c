// A copy of examples/shop for one test, and the program that "make build" wrote.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";

export const repository = path.join(import.meta.dirname, "..", "..");
export const program = path.join(repository, "bin", "faultline");

/** An edit that breaks four calls, and what is said of each. */
export const breaking = { file: "shop/services/pricing.py", old_text: "quantity: int)", new_text: "quantity: int, currency: str)" };
export const lacksCurrency = /call to line_total lacks "currency"/;

/** Returns the options for a process that works in a new git repository of the example. */
export function newShop(t) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "faultline-")));
  t.after(() => fs.rmSync(scratch, { recursive: true, maxRetries: 3 }));
  const cwd = path.join(scratch, "café shop");
  const env = { PATH: path.dirname(program) + path.delimiter + process.env.PATH, HOME: scratch, FAULTLINE_CACHE_DIR: path.join(scratch, "cache") };
  fs.cpSync(path.join(repository, "examples", "shop"), cwd, { recursive: true });
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Start"]]) {
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd, env, stdio: "pipe" });
  }
  return { cwd, env };
}

export function apply({ cwd }, { file, old_text, new_text }) {
  const target = path.join(cwd, file);
  fs.writeFileSync(target, fs.readFileSync(target, "utf8").replace(old_text, new_text));
}
