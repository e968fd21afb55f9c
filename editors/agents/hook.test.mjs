import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { apply, breaking, lacksCurrency, newShop, repository } from "./shop.mjs";

function hookOfManual() {
  const manual = fs.readFileSync(path.join(repository, "docs", "agents.md"), "utf8");
  const examples = [...manual.matchAll(/^```json\r?\n(.*?)^```/gms)].map(([, text]) => JSON.parse(text));
  return examples.find(({ hooks }) => hooks).hooks.PostToolUse[0].hooks[0].command;
}

test("the manual's hook is silent until an edit breaks something, and then hands the agent the findings", (t) => {
  const shop = newShop(t);
  const run = () => {
    const { status, stdout, stderr } = spawnSync("sh", ["-c", hookOfManual()], { ...shop, encoding: "utf8" });
    return { status, stdout, stderr };
  };
  apply(shop, { ...breaking, new_text: "quantity: int, rounded: bool = True)" });
  assert.deepEqual(run(), { status: 0, stdout: "", stderr: "" });

  apply(shop, { ...breaking, old_text: "quantity: int,", new_text: "quantity: int, currency: str," });
  const { status, stderr } = run();
  assert.equal(status, 2);
  assert.match(stderr, lacksCurrency);
  assert.match(stderr, /shop\/api\/products\.py:31/);
});
