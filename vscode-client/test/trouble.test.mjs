// An untrusted workspace of two folders, with names that look like markup, and servers that fail.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, before, test } from "node:test";
import { commit, launch, repository, scratchFolder, writeFiles } from "./launch.mjs";
import { eventually, shows } from "./workbench.mjs";

const scratch = scratchFolder();
const inScratch = (name) => path.join(scratch, name);
const link = "[x](command:workbench.action.files.newUntitledFile)";
const route = `/$(bug)/<b>${link}`;
let code;

const app = (served) => `from fastapi import FastAPI
app = FastAPI()
def helper():
    return 1
@app.get("${served}")
def handler():
    return helper()
`;

before(async () => {
  writeFiles(scratch, {
    "odd/$(zap) <b>/odd.py": app(route),
    "no-git/plain.py": app("/plain"),
    "own-server": `#!/bin/sh\ntouch "${inScratch("ran")}"\n`,
    "counted-server": `#!/bin/sh\necho $$ >>"${inScratch("pids")}"\nexec "${path.join(repository, "bin", "faultline")}" "$@"\n`,
    "quitter": "#!/bin/sh\nexit 3\n",
    "both.code-workspace": JSON.stringify({
      folders: [{ path: "odd" }, { path: "no-git" }],
      settings: { "faultline.serverPath": inScratch("own-server") },
    }),
  });
  commit(inScratch("odd"));
  code = await launch({ scratch, open: inScratch("both.code-workspace"), trusted: false });
});

after(async () => {
  await code?.close();
  fs.rmSync(scratch, { recursive: true, maxRetries: 3 });
});

test("an untrusted workspace is served, but does not choose the server", async () => {
  await code.page.locator(".statusbar").getByText("Restricted Mode").waitFor({ timeout: 90_000 });
  await code.status.click();
  await shows(code.rows("Routes"), ["odd", /^GET /, "no-git", /^GET \/plain/]);
  assert.ok(!fs.existsSync(inScratch("ran")));
});

test("edits that cannot be checked are not called clean", async () => {
  await code.configure("faultline.base", "no-such-ref");
  await shows(code.status, ["Faultline: not checking"]);
  await code.view("Blast Radius").getByText("no-such-ref").first().waitFor();
  await code.configure("faultline.base", "");
  await shows(code.status, ["Faultline"]);
});

test("names and paths stay text", async () => {
  await code.rows("Routes").filter({ hasText: `GET ${route}` }).waitFor();
  await code.open("odd.py", 3, 6);
  await code.lenses.filter({ hasText: `GET ${route}` }).waitFor();

  await code.showHover();
  await shows(code.hover.locator("li"), [`GET ${route}`]);
  assert.equal(await code.hover.locator('b, a[data-href^="command:"]').count(), 0);
  await code.hover.locator("a", { hasText: "handler" }).click();
  await code.isAt("odd.py", 6);

  await code.run("Faultline: Go to Route...");
  await code.choices.filter({ hasText: `GET ${route}` }).filter({ hasText: "$(zap) <b>/odd.py" }).waitFor();
  await code.keyboard.press("Escape");

  await code.open("odd.py", 3, 12);
  await code.keyboard.type("n");
  await code.rows("Blast Radius").filter({ hasText: "$(zap) <b>/odd.py:7" }).waitFor();
  await code.rows("Blast Radius").filter({ hasText: `GET …/<b>${link}` }).waitFor();
});

for (const [name, reason] of [[link, "it was not found"], ["quitter", "it exited with code 3"]]) {
  test(`one message says what to do when ${reason}`, async () => {
    await code.clearMessages();
    await code.configure("faultline.serverPath", inScratch(name));
    await shows(code.messages, [new RegExp(`cannot start .*: ${reason}. Correct the setting faultline.serverPath`)]);
    await shows(code.status, ["Faultline: stopped"]);
    await code.view("Blast Radius").getByText("The server is not running").waitFor();
    assert.equal(await code.messages.locator("a").count(), 0);
  });
}

test("a server that keeps crashing is restarted three times", async () => {
  const broken = ["Faultline: 1 error, 1 route broken"];
  const pids = () => fs.readFileSync(inScratch("pids"), "utf8").trim().split("\n").map(Number);
  await code.clearMessages();
  await code.configure("faultline.serverPath", inScratch("counted-server"));
  for (let run = 1; run <= 4; run++) {
    await eventually(() => assert.equal(pids().length, run));
    // Each run is told of the unsaved edit. A tool's answer comes from the latest, which the status may not show yet.
    await eventually(async () => assert.match(await code.callTool("faultline_slice", { target: "odd.py:7" }), /lacks "n"/));
    process.kill(pids().at(-1), "SIGKILL");
  }
  await shows(code.messages, [/crashed 4 times and was not restarted/]);
  assert.equal(pids().length, 4);

  await code.run("Faultline: Restart Server");
  await shows(code.status, broken);
});
