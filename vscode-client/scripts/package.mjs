// Usage: package.mjs --server PATH [--target VSCE_TARGET] [--version X.Y.Z] [--out FILE]
// Packs the extension with a server. The defaults are this platform, the version
// in package.json, and dist/faultline-VERSION-TARGET.vsix in the repository.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import manifest from "../package.json" with { type: "json" };
import { bundle } from "./bundle.mjs";

const root = path.dirname(import.meta.dirname);

const { server, target, version, out } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    version: { type: "string", default: manifest.version },
    out: { type: "string" },
  },
}).values;
if (!server || !/^\d+\.\d+\.\d+$/.test(version)) {
  process.stderr.write("Usage: package.mjs --server PATH [--target VSCE_TARGET] [--version X.Y.Z] [--out FILE]\n");
  process.exit(2);
}
const packagePath = path.resolve(out ?? path.join(root, "..", "dist", `faultline-${version}-${target}.vsix`));

// A folder of its own, so that several platforms can be packed at once.
const stage = fs.mkdtempSync(path.join(os.tmpdir(), "faultline-vsix-"));
try {
  await bundle(root, stage);
  fs.cpSync(path.join(root, "media"), path.join(stage, "media"), { recursive: true });
  fs.cpSync(path.join(root, "README.md"), path.join(stage, "README.md"));
  fs.cpSync(path.join(root, "..", "LICENSE"), path.join(stage, "LICENSE"));

  const program = path.join(stage, "bin", target.startsWith("win32") ? "faultline.exe" : "faultline");
  fs.cpSync(server, program, { dereference: true });
  fs.chmodSync(program, 0o755);

  const unneeded = { scripts: undefined, dependencies: undefined, devDependencies: undefined };
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, ...unneeded, version }, null, 2));
  fs.writeFileSync(path.join(stage, ".vscodeignore"), "");

  const { url, directory } = manifest.repository;
  fs.mkdirSync(path.dirname(packagePath), { recursive: true });
  await createVSIX({
    cwd: stage,
    packagePath,
    target,
    dependencies: false,
    baseContentUrl: `${url}/blob/HEAD/${directory}`,
    baseImagesUrl: `${url}/raw/HEAD/${directory}`,
  });
} finally {
  fs.rmSync(stage, { recursive: true });
}
