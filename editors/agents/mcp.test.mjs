// The official TypeScript client shares no code with the server, so it finds what a Go client would forgive.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { test } from "node:test";
import { connect } from "./client.mjs";
import { apply, breaking, lacksCurrency, newShop, program } from "./shop.mjs";

const timeout = 120_000;

const lesson = { title: "Caching totals served old prices", target: "line_total", outcome: "failed" };

/** For each tool, arguments and what the reply to them must have. */
const calls = {
  search: [[{ target: "line total" }, /shop\/services\/pricing\.py::line_total/]],
  slice: [
    [{ target: "line_total" }, /\n10\tdef line_total\(/],
    [{ targets: ["preview", "history"], mode: "skeleton", direction: "up", depth: 1, budget: 800 }, /def preview\(.*def history\(/s],
  ],
  impact: [[{ target: "line_total" }, /POST \/api\/v1\/orders\/preview/]],
  check: [
    [{}, /nothing is broken/],
    [{ edits: [breaking] }, lacksCurrency],
  ],
  route: [
    [{}, /GET \/health/],
    [{ target: "POST /api/v1/orders" }, /product_id/],
  ],
  trace: [
    [{ target: "place" }, /line_total/],
    [{ target: "place_order", to: "line_total" }, /\bplace\b/],
  ],
  overview: [[{}, /shop/]],
  judge: [[{}, /Verdict: pass/]],
  recall: [
    [{ target: "take_stock" }, /Stock is taken in one statement.*Checkout.*Never sell what is not in stock/s],
    [{ query: "what a basket will cost" }, /docs\/features\/quotes\.md/],
  ],
  remember: [[lesson, /Wrote \S+\.md\. It is proposed/]],
};

async function call(client, name, input) {
  const { content, isError = false } = await client.callTool({ name, arguments: input });
  return { text: content.map(({ text }) => text).join(""), isError };
}

async function withClient(options, use) {
  const client = await connect(options);
  try {
    await use(client);
  } finally {
    await client.close();
  }
}

test("every tool that is listed answers", { timeout }, async (t) => {
  const shop = newShop(t);
  await withClient({ ...shop, args: ["mcp", "--allow-writes"] }, async (client) => {
    const { tools } = await client.listTools();
    assert.notEqual(tools.length, 0);
    for (const { name } of tools) {
      await t.test(name, async () => {
        assert.ok(calls[name], `the server lists ${name}, and this test has no call for it`);
        for (const [input, expected] of calls[name]) {
          const { text, isError } = await call(client, name, input);
          assert.ok(!isError && text.startsWith(`${shop.cwd}, read from disk\n`), text);
          assert.match(text, expected);
        }
      });
    }
    assert.match((await call(client, "recall", { target: "line_total" })).text, /proposed.*Caching totals served old prices/);
  });
});

test("a reply is current with the disk, and a mistake is a reply too", { timeout }, async (t) => {
  const shop = newShop(t);
  await withClient(shop, async (client) => {
    assert.match((await call(client, "check", {})).text, /nothing is broken/);
    apply(shop, breaking);
    assert.match((await call(client, "check", {})).text, lacksCurrency);
    assert.match((await call(client, "judge", {})).text, /Verdict: fail.*lacks "currency"/s);

    const refusal = await call(client, "remember", lesson);
    assert.ok(refusal.isError);
    assert.match(refusal.text, /--allow-writes/);
    assert.doesNotMatch((await call(client, "recall", { target: "line_total" })).text, /Caching totals/);

    const { text, isError } = await call(client, "slice", { target: "line_totl" });
    assert.ok(isError);
    assert.match(text, /pricing\.py::line_total/);
  });
});

test("the server ends by itself when its client closes", { timeout }, async (t) => {
  const shop = newShop(t);
  // A client that has waited in vain sends signals. Only the shell gets them, and then records no status.
  const recorded = { command: "sh", args: ["-c", '"$0" mcp; echo $? >../status', program] };
  await withClient({ ...shop, ...recorded }, (client) => call(client, "check", {}));
  assert.equal(fs.readFileSync(path.join(shop.cwd, "..", "status"), "utf8"), "0\n");
});

test("the server ends when its client is killed", { timeout }, async (t) => {
  const agent = `
    import { connect } from ${JSON.stringify(import.meta.resolve("./client.mjs"))};
    const client = await connect({ env: process.env });
    await client.callTool({ name: "check", arguments: {} });
    console.log("answered");`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", agent], newShop(t));
  // The server shares the agent's standard error, which so stays open until both have ended.
  const bothEnded = once(child.stderr.resume(), "close");
  t.after(() => child.stderr.destroy());
  await once(child.stdout, "data");
  child.kill("SIGKILL");
  await bothEnded;
});
