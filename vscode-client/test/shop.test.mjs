// One sitting at examples/shop. Each step starts where the one before it ended.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { commit, launch, scratchFolder, shop, writeFiles } from "./launch.mjs";
import { eventually, shows } from "./workbench.mjs";

const scratch = scratchFolder();
const pricing = "shop/services/pricing.py";
const calmLenses = ["4 callers", "3 routes", "1 test"];
const lacksCurrency = 'call to line_total lacks "currency", which is now required';
let code;

before(async () => {
  const open = path.join(scratch, "shop");
  fs.cpSync(shop, open, { recursive: true });
  writeFiles(open, {
    "web/Cart.vue": "<script setup>\nfunction total() {}\ntotal();\n</script>\n",
    "tool/go.mod": "module tool\n",
    "tool/main.go": "package main\n\nfunc run() {}\n\nfunc start() { run() }\n\nfunc main() { start(); run() }\n",
  });
  commit(open);
  code = await launch({ scratch, open });
});

after(async () => {
  await code?.close();
  fs.rmSync(scratch, { recursive: true, maxRetries: 3 });
});

test("it starts by itself, and is quiet", async () => {
  await code.status.locator(".codicon-check").waitFor({ timeout: 90_000 });
  await shows(code.status, ["Faultline"]);
  await shows(code.messages, []);
});

test("a lens peeks at what it counts", async () => {
  await code.open(pricing, 10, 6);
  await shows(code.lenses, calmLenses);
  for (const [lens, title] of [["4 callers", "Locations (4)"], ["3 routes", "Locations (3)"]]) {
    await code.lenses.filter({ hasText: lens }).click();
    await code.peek.getByText(title).waitFor();
    await code.peek.locator(".peekview-actions .codicon-close").click();
    await code.peek.waitFor({ state: "detached" });
  }
});

test("a hover links to the affected routes", async () => {
  await code.open(pricing, 10, 6);
  await code.showHover();
  const routes = code.hover.locator("li a");
  await shows(routes, ["GET /api/v1/products/{product_id}/quote", "POST /api/v1/orders", "POST /api/v1/orders/preview"]);
  await routes.first().click();
  await code.isAt("products.py", 29);
});

test("with nothing to slice, the clipboard is left alone", async () => {
  await code.setClipboard("mine");
  for (const file of [pricing, "README.md"]) {
    await code.open(file, 8, 1);
    await code.run("Faultline: Copy Context Slice");
    await shows(code.messages, [/nothing at the cursor/]);
    await code.clearMessages();
  }
  await code.run("Faultline: Copy Slice of Pending Change");
  await shows(code.messages, [/no pending change/]);
  assert.equal(await code.clipboard(), "mine");
  await code.clearMessages();
});

/** Runs what copies a slice, and returns that. */
async function copied(copy) {
  await copy();
  await shows(code.messages, [/copied/]);
  await code.clearMessages();
  return code.clipboard();
}

const keptLines = (slice) => slice.match(/^\d+(?=\t)/gm).map(Number);

test("a selection is sliced, and a selected name stands for its symbol", async () => {
  const copy = () => code.run("Faultline: Copy Context Slice");
  await code.open("shop/services/orders.py", 22, 19);
  await code.keyboard.press("ControlOrMeta+d");
  assert.match(await copied(copy), /^```\n.*::line_total, a function/);

  await code.open("shop/services/orders.py", 22, 1);
  await code.keyboard.press("Shift+ArrowDown");
  assert.match(await copied(copy), /^```\n.*orders\.py, line 22\./);
});

test("options shape the slice of several selections, and are offered again", async () => {
  const input = code.page.locator(".quick-input-box input");
  await code.open("shop/services/orders.py", 14, 18);
  await code.run("Select All Occurrences of Find Match");
  await code.run("Faultline: Copy Slice with Options...");
  await code.pick("Mode");
  await code.pick("custom");
  assert.deepEqual(keptLines(await copied(() => code.pick("Copy"))), [10, 14, 22]);

  await code.open("shop/services/orders.py", 17, 6);
  await code.run("Faultline: Copy Slice with Options...");
  await shows(code.choices, ["Copy", /^Mode ?custom/, /^Direction ?both/, /^Depth ?default/, /^Budget ?default/]);
  for (const row of ["Mode", "skeleton", "Direction", "up"]) {
    await code.pick(row);
  }
  for (const [row, wrong, right] of [["Depth", "11", "1"], ["Budget", "lots", "300"]]) {
    await code.pick(row);
    await code.page.getByText("Leave it empty").waitFor();
    await input.fill(wrong);
    await code.page.locator(".quick-input-message").getByText("Type a whole number").waitFor();
    await input.fill(right);
    await code.keyboard.press("Enter");
  }
  await shows(code.choices, ["Copy", /^Mode ?skeleton/, /^Direction ?up/, /^Depth ?1/, /^Budget ?300/]);
  const slice = await copied(() => code.pick("Copy"));
  assert.match(slice, /def place_order\(/);
  assert.doesNotMatch(slice, /session\.commit|def take_stock/);
});

test("a breaking edit shows before it is saved", async () => {
  await code.status.click();
  await code.view("Blast Radius").getByText("No pending change").waitFor();
  await code.open(pricing, 10, 47);
  await code.keyboard.type(", currency: str");

  await shows(code.status, ["Faultline: 4 errors, 3 routes broken"]);
  await shows(code.lenses, ["4 calls broken", "3 routes broken"]);
  await shows(code.rows("Blast Radius"), [
    /^line_total ?4 calls and 3 routes broken/,
    /^4 findings ?stays in one cluster$/,
    /^api\/products.py:31 ?call to line_total lacks "currency"/,
    /^services\/orders.py:14/,
    /^services\/orders.py:\d+/,
    /^tests\/test_pricing.py:\d+/,
    "3 routes",
    /^POST \/api\/v1\/orders ?place_order → place$/,
    /^POST \/api\/v1\/orders\/preview ?preview_order → preview$/,
    /^GET …\/quote ?quote_product$/,
    "2 features, 1 requirement",
    /^Checkout ?feature · broken$/,
    /^Quotes ?feature · broken$/,
    /^Never sell what is not in stock ?requirement · broken$/,
  ]);
  await code.run("Problems: Focus on Problems View");
  await code.problems.filter({ hasText: lacksCurrency }).first().waitFor();
  await code.problems.filter({ hasText: "products.py" }).first().waitFor();
});

test("a feature that is reached opens its note, which has lenses and a slice", async () => {
  await code.rows("Blast Radius").filter({ hasText: "Checkout" }).click({ position: { x: 80, y: 10 } });
  await code.isAt("checkout.md", 13);
  await shows(code.lenses, ["2 places in the code", "1 route", "3 tests"]);
  await code.lenses.first().click();
  await code.peek.getByText("Locations (2)").waitFor();
  await code.peek.locator(".peekview-actions .codicon-close").click();
  assert.match(await copied(() => code.run("Faultline: Copy Context Slice")), /Checkout.*def place\(/s);
});

test("the palette, a quick fix, the menu and the view copy the slice of a finding", async () => {
  await code.rows("Blast Radius").filter({ hasText: "products.py:31" }).click({ position: { x: 80, y: 10 } });
  await code.isAt("products.py", 31);
  await code.run("Faultline: Copy Context Slice");
  await shows(code.messages, [/copied \d+ tokens\. The 2 whole files have [\d,]+\./]);
  const slice = await code.clipboard();
  for (const part of [lacksCurrency, "quantity: int, currency: str)", "pricing.line_total(product, quantity)"]) {
    assert.ok(slice.includes(part), `${part} is not in ${slice}`);
  }
  await code.clearMessages();

  const quickFix = () => code.quickFix(["Copy Context Slice", "Preview Context Slice"]);
  async function menu() {
    await code.keyboard.press("Shift+F10");
    await code.page.getByRole("menuitem", { name: "Copy Context Slice" }).hover();
    await code.keyboard.press("Enter");
  }
  async function view() {
    const row = code.rows("Blast Radius").filter({ hasText: "products.py:31" });
    await row.hover();
    await row.getByRole("button", { name: "Copy Context Slice" }).click();
  }
  for (const copy of [quickFix, menu, view]) {
    await code.setClipboard("");
    await code.open("shop/api/products.py", 31, 40);
    await copy();
    await shows(code.messages, [/copied/]);
    assert.equal(await code.clipboard(), slice, copy.name);
    await code.clearMessages();
  }
});

test("a slice opens as a preview, and that of the whole change is copied", async () => {
  await code.run("Faultline: Preview Context Slice");
  await code.page.locator('.monaco-editor[data-uri^="faultline-slice"]').getByText("currency").first().waitFor();
  await code.run("View: Close Editors in Other Groups");
  await code.run("Faultline: Copy Slice of Pending Change");
  await eventually(async () => assert.match(await code.clipboard(), /test_pricing\.py/));
  await code.clearMessages();
});

test("agents' tools see the unsaved edit", async () => {
  const check = JSON.parse(await code.callTool("faultline_check", { limit: 3 }));
  assert.deepEqual([check.findings.map(({ message }) => message), check.omitted], [Array(3).fill(lacksCurrency), { findings: 1 }]);
  assert.equal(JSON.parse(await code.callTool("faultline_impact", { target: "line_total" })).routes.length, 3);
  assert.match(await code.callTool("faultline_slice", { target: "line_total" }), /currency: str/);
  assert.match(await code.callTool("faultline_impact", { target: "line_totl" }), /Did you mean/);
});

test("the MCP server is on offer, and asks the editor's server", async () => {
  await eventually(async () => assert.ok((await code.mcpTools()).includes("mcp_faultline_check")));
  const check = await code.callTool("mcp_faultline_check", {});
  assert.match(check, /shop, read through .*, with shop\/services\/pricing\.py unsaved/);
  assert.ok(check.includes(lacksCurrency), check);
});

test("the graph shows the unsaved edit, and a click opens the code", async () => {
  const graph = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await code.open(pricing, 10, 6);
  await code.run("Faultline: Show Blast Radius Graph");
  await shows(graph.locator("h1"), ["line_total"]);
  await graph.getByRole("button", { name: "fails POST /api/v1/orders/preview" }).click();
  await graph.getByRole("button", { name: lacksCurrency }).click();
  await code.page.locator(".editor-group-container").first().locator(".tab.active", { hasText: "orders.py" }).waitFor();
  await code.run("View: Focus First Editor Group");
  await code.isAt("orders.py", 14);

  await code.run("Faultline: Show Graph of Pending Change");
  await shows(graph.locator("h1"), ["Pending change"]);
  await code.page.locator(".tab", { hasText: "Blast Radius" }).locator(".codicon-close").click();
  await code.page.locator("iframe.webview").waitFor({ state: "detached" });
});

test("undo clears everything", async () => {
  await code.open(pricing, 10, 6);
  await eventually(async () => {
    await code.keyboard.press("ControlOrMeta+z");
    assert.doesNotMatch(await code.tab.getAttribute("class"), /dirty/);
  });
  await shows(code.status, ["Faultline"]);
  await shows(code.lenses, calmLenses);
  await shows(code.problems, []);
  await code.view("Blast Radius").getByText("No pending change").waitFor();
});

test("settings apply without a restart", async () => {
  await code.configure("faultline.lenses", "off");
  await shows(code.lenses, []);
  await code.configure("faultline.lenses", "all");
  await shows(code.lenses, calmLenses);
});

test("routes lead to their handlers", async () => {
  await code.run("Faultline: Show Affected Routes");
  await shows(code.choices, [/^GET .*quote_product → line_total/, /^POST /, /^POST /]);
  await code.keyboard.press("Escape");

  await code.run("Faultline: Go to Route...");
  await code.choices.filter({ hasText: "/api/v1/" }).first().waitFor();
  await code.keyboard.type("/health");
  await shows(code.choices, [/^GET \/health/]);
  await code.keyboard.press("Enter");
  await code.isAt("main.py", 40);

  await code.rows("Routes").filter({ hasText: "/orders/preview" }).click({ position: { x: 80, y: 10 } });
  await code.tab.filter({ hasText: "orders.py" }).waitFor();
});

test("a hover names the notes on a function, and a quick fix has one follow a rename", async () => {
  await code.open("shop/services/orders.py", 30, 5);
  await code.showHover();
  for (const note of ["Decision: Stock is taken in one statement", "Feature: Checkout", "Requirement: Never sell what is not in stock"]) {
    await code.hover.filter({ hasText: note }).waitFor();
  }
  await code.keyboard.press("Escape");
  await code.keyboard.type("re");
  const stale = code.problems.filter({ hasText: "This note is stale" });
  await stale.filter({ hasText: "retake_stock" }).click();
  await code.open("docs/decisions/stock-in-one-statement.md", 4, 1);
  await code.quickFix([/^Cover shop\/services\/orders.py::retake_stock in place of/]);
  await shows(stale, []);
});

test("a forbidden import is an error with its reason, by the rules as they are typed", async () => {
  await code.open("shop/services/catalog.py", 1, 1);
  await code.keyboard.insertText("from shop.api import deps\n");
  await code.problems.filter({ hasText: "Services must not know about HTTP." }).locator(".codicon-error").waitFor();

  await code.open(".faultline.toml", 5, 1);
  await code.keyboard.insertText("[[forbid]]\n");
  await code.problems.filter({ hasText: "malformed" }).waitFor();
});

test("Vue, with no extension for it, and Go have lenses, and go.mod is read before it is saved", async () => {
  await code.open("web/Cart.vue", 2, 10);
  await shows(code.lenses, ["1 caller"]);
  await code.open("tool/main.go", 3, 6);
  await code.lenses.filter({ hasText: "2 callers" }).waitFor();

  await code.open("tool/go.mod", 2, 1);
  await code.keyboard.type("nonsense");
  await code.run("Problems: Focus on Problems View");
  await code.problems.filter({ hasText: "go.mod" }).first().waitFor();
});
