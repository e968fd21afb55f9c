import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const maxBytes = 1_000_000;

/**
 * Writes the extension as one script, with the licences of the packages in it.
 * @param {string} root the extension's source
 * @param {string} into
 */
export async function bundle(root, into) {
  const outfile = path.join(into, "extension.js");
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["src/extension.ts"],
    outfile,
    bundle: true,
    minify: true,
    keepNames: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  const { size } = fs.statSync(outfile);
  if (size >= maxBytes) {
    throw new Error(`The bundle has ${size} bytes, and must stay under ${maxBytes}.`);
  }

  const packages = new Set(Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => `${path.basename(folder)}\n\n${licenceIn(path.join(root, folder))}`);
  fs.writeFileSync(path.join(into, "ThirdPartyNotices.txt"), notices.join("\n\n"));
}

/** @param {string} folder */
function licenceIn(folder) {
  const name = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!name) {
    throw new Error(`${folder} has no licence.`);
  }
  return fs.readFileSync(path.join(folder, name), "utf8");
}
