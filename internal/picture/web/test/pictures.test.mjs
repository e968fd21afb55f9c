import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { repository } from "../../../../vscode-client/test/launch.mjs";
import { texts } from "../../../../vscode-client/test/workbench.mjs";
import { browser, large, odd, oddPaths, oddSource, scratch, small } from "./fixtures.mjs";

/** Opens a page from a file, offline. The test fails if it reports or requests anything. */
async function open(t, html) {
  const file = path.join(scratch, "picture.html");
  fs.writeFileSync(file, html);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true });
  page.troubles = [];
  page.on("pageerror", (error) => page.troubles.push(error.stack));
  page.on("console", (message) => page.troubles.push(message.text()));
  await page.goto(pathToFileURL(file).href);
  page.on("request", (request) => page.troubles.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(page.troubles, []);
  });
  return page;
}

const row = (page, text) => page.locator(".row").filter({ hasText: text });

/** Checks that no boxes overlap, and that each wire ends at the sides of two. */
async function isTidy(page) {
  const faults = await page.evaluate(`{
    const boxes = [...document.querySelectorAll(".box")].map((box) => box.getBoundingClientRect());
    const overlaps = boxes.filter((a) => boxes.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
    const loose = [...document.querySelectorAll(".line")].filter((line) =>
      [["right", 0], ["left", line.getTotalLength()]].some(([side, length]) => {
        const { x, y } = line.getPointAtLength(length).matrixTransform(line.getScreenCTM());
        return !boxes.some((box) => Math.abs(box[side] - x) < 3 && box.top < y && y < box.bottom);
      }));
    [overlaps.length, loose.length];
  }`);
  assert.deepEqual(faults, [0, 0]);
}

test("a change is at the left and its routes at the right, each with its score in words", async (t) => {
  const page = await open(t, small("impact", "--format", "html"));
  assert.deepEqual((await texts(page.locator(".column").first().locator(".row b"))).sort(), ["price", "rate"]);
  for (const [route, words] of [["/total", "fails"], ["/maybe", "may fail"], ["/fine", "affected"]]) {
    assert.equal(await page.locator(".column").last().getByRole("button", { name: `${words} GET ${route}`, exact: true }).count(), 1, route);
  }
  await isTidy(page);
});

test("a node shows the source of its chain, and an edge its own", async (t) => {
  const page = await open(t, small("impact", "--format", "html"));
  await row(page, "/total").click();
  assert.deepEqual(await texts(page.locator(".site")), [
    "@app.get(r'/total') api.py:4",
    "return total([1]) api.py:6",
    'return price(items[0]) call to price lacks "tax", which is now required core.py:5',
  ]);
  assert.equal(await page.locator(".wire.lit").count(), 3);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("#details").isVisible(), false);

  const { x, y } = await row(page, "/fine").boundingBox();
  await page.mouse.click(x - 4, y + 12);
  assert.deepEqual(await texts(page.locator(".site code")), ["@app.get(r'/fine')"]);
});

test("300 routes begin folded, unfold in place, and can be searched", async (t) => {
  const page = await open(t, large("impact", "guard", "--format", "html"));
  const routes = page.locator(".column").last().locator(".row");
  const title = page.getByRole("button", { name: /^\/v1\/part15\b/ });
  assert.equal(await page.locator(".column").last().locator(".folded").filter({ hasText: "15 routes" }).count(), 20);
  await title.click();
  assert.equal(await routes.count(), 15);
  await isTidy(page);

  await page.keyboard.press("/");
  await page.keyboard.insertText("ITEM299 get");
  assert.deepEqual(await texts(page.locator(".row b")).then((names) => names.sort()), ["get_299", "guard", "…/part19/item299"]);
  await page.keyboard.press("Enter");
  assert.match(await page.locator("#details h2").innerText(), /GET \/v1\/part19\/item299/);
  await page.getByRole("searchbox").fill("nothing");
  assert.equal(await page.getByRole("status").innerText(), "0 found");
  await page.getByRole("searchbox").fill("");
  assert.equal(await routes.count(), 15);

  await page.getByRole("button", { name: "Zoom out" }).click();
  await page.getByRole("button", { name: "Unfold all" }).click();
  assert.equal(await routes.count(), 300);
  await isTidy(page);
  await title.scrollIntoViewIfNeeded();
  const before = await title.boundingBox();
  await title.press("Enter");
  assert.equal(await routes.count(), 285);
  const moved = (await title.boundingBox()).y - before.y;
  assert.ok(Math.abs(moved) < 2, `it moved by ${moved}`);
});

test("names and source stay text in the page, which may load nothing", async (t) => {
  const page = await open(t, odd("impact", "--format", "html"));
  assert.deepEqual((await texts(page.locator(".column").last().locator(".row b"))).sort(), oddPaths.toSorted());
  await row(page, "_get_0_").click();
  assert.equal(await page.locator(".site code").first().innerText(), oddSource);
  assert.equal(await page.locator(".site .faint").first().innerText(), "<i>&.py:6");
  assert.equal(await page.locator("img, i").count(), 0);
  assert.deepEqual(page.troubles, []);

  const refused = await page.evaluate(`new Promise((resolve) => {
    addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
    new Image().src = "picture.html";
  })`);
  assert.equal(refused, "img-src");
  page.removeAllListeners().troubles = [];
});

const mermaid = path.join(repository, ".tools", "mermaid", "lib", "node_modules", "mermaid", "dist", "mermaid.min.js");

test("Mermaid draws each diagram, with names and source as text", { skip: !fs.existsSync(mermaid) && "run scripts/install-tools mermaid" }, async (t) => {
  const page = await browser.newPage({ offline: true });
  t.after(() => page.close());
  await page.addScriptTag({ path: mermaid });
  const draw = async (diagram) => {
    await page.evaluate(`mermaid.render("d", ${JSON.stringify(diagram)}).then(({ svg }) => { document.body.innerHTML = svg; })`);
    return (await page.locator("span.nodeLabel, span.edgeLabel").allInnerTexts()).flatMap((label) => label.replaceAll("\u2060", "").split("\n"));
  };

  const lines = await draw(odd("impact", "--format", "mermaid"));
  for (const text of ["__odd__", "_get_0_", oddSource, "calls · <i>&.py:6", "✕ fails", ...oddPaths.map((route) => `GET ${route}`)]) {
    assert.ok(lines.includes(text), `${text} is not among\n${lines.join("\n")}`);
  }
  assert.ok((await draw(large("impact", "guard", "--format", "mermaid"))).includes("15 routes"));
  assert.ok((await draw(large("impact", "--format", "mermaid"))).includes("Pending change"));
  assert.ok((await draw(small("route", "GET /total", "--format", "mermaid"))).includes("signature changed"));
  await page.evaluate(`mermaid.parse(${JSON.stringify(large("impact", "guard", "--all", "--format", "mermaid"))})`);
});
