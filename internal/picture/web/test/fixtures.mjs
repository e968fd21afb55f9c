// Workspaces, the pictures that bin/faultline draws of them, and a browser.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { after } from "node:test";
import { commit, launchBrowser, repository, scratchFolder, writeFiles } from "../../../../vscode-client/test/launch.mjs";

export const scratch = scratchFolder();
export const browser = await launchBrowser();
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** Commits some files, edits others, and returns a function that runs faultline there. */
function workspace(name, files, edits = {}) {
  const root = path.join(scratch, name);
  writeFiles(root, files);
  commit(root);
  writeFiles(root, edits);
  const env = { ...process.env, FAULTLINE_CACHE_DIR: path.join(scratch, "cache") };
  return (...args) => execFileSync(path.join(repository, "bin", "faultline"), [...args, "--root", root, "--no-attach"], { env, encoding: "utf8" });
}

const app = "from fastapi import Depends, FastAPI\nfrom core import *\napp = FastAPI()\n";
const handler = (route, name, body) => `@app.get(r'${route}')\ndef ${name}():\n    ${body}\n`;

export const small = workspace(
  "small",
  {
    "core.py": "def price(item):\n    return 1\n\ndef total(items):\n    return price(items[0])\n\ndef rate(n):\n    return 1\n",
    "api.py":
      app +
      handler("/total", "show_total", "return total([1])") +
      handler("/maybe", "maybe", "return rate(0) + 1") +
      handler("/fine", "fine", "return price(1, 2)"),
  },
  { "core.py": "def price(item, tax):\n    return 1\n\ndef total(items):\n    return price(items[0])\n\ndef rate(n):\n    return 1 if n else None\n" },
);

export const large = workspace("large", {
  "core.py": "def guard():\n    pass\n",
  "api.py": app + Array.from({ length: 300 }, (_, i) => handler(`/v1/part${i % 20}/item${i}`, `get_${i}`, "guard()")).join(""),
});

export const oddPaths = [
  "/</script><img src=x onerror=alert(1)><!--",
  '/"]) --> x[&lt; #35; %%{init}%% | ;',
  "/`a` **b** __init__ $$x$$ fa:fa-user [c](d) www.example.com \\n",
  "/style a:#fff; {{data}} größe ﬂ°°60¶ß",
];
export const oddSource = 'return __odd__("</script><b>&amp;`$$1$$`")';
export const odd = workspace(
  "odd",
  {
    "core.py": "def __odd__(a):\n    pass\n",
    "<i>&.py": app.replace("*", "__odd__") + oddPaths.map((route, i) => handler(route, `_get_${i}_`, oddSource)).join(""),
  },
  { "core.py": "def __odd__(a, b):\n    pass\n" },
);
