// Starts real VS Code, with the packed extension, and a browser on it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { Workbench } from "./workbench.mjs";

export const repository = path.join(import.meta.dirname, "..", "..");
export const shop = path.join(repository, "examples", "shop");

const tools = path.join(repository, ".tools", "code-server");
const node = path.join(tools, "bin", "node");
const entry = path.join(tools, "share", "code-server", "out", "node", "entry.js");

/** Nothing but the extension should open, complete, save or fetch by itself. */
const calm = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.colorTheme": "Dark Modern",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function scratchFolder() {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "faultline-")));
}

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** Makes a folder a git repository with one commit. */
export function commit(folder) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Start"]]) {
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: folder, env, stdio: "pipe" });
  }
}

/** Opens a folder or a .code-workspace file. All state is kept in scratch. */
export async function launch({ scratch, open, trusted = true, settings = {}, viewport = { width: 1400, height: 1000 } }) {
  if (!process.env.FAULTLINE_VSIX) {
    throw new Error("FAULTLINE_VSIX must name the package to install.");
  }
  const data = path.join(scratch, "data");
  const extensions = path.join(scratch, "extensions");
  writeFiles(data, { "User/settings.json": JSON.stringify({ ...calm, ...settings }) });
  fs.cpSync(path.join(import.meta.dirname, "driver"), path.join(extensions, "driver"), { recursive: true });

  // Not the whole environment, which in VS Code's own terminal would lead to that window.
  const env = { PATH: process.env.PATH, HOME: scratch, EXTENSIONS_GALLERY: "{}", FAULTLINE_CACHE_DIR: path.join(scratch, "cache") };
  const common = [entry, "--user-data-dir", data, "--extensions-dir", extensions];
  execFileSync(node, [...common, "--install-extension", process.env.FAULTLINE_VSIX], { env, stdio: "pipe" });

  const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = spawn(node, [...common, ...flags, ...(trusted ? ["--disable-workspace-trust"] : []), open], { env, detached: true });
  const exited = once(server, "exit");
  const kill = () => server.exitCode ?? server.signalCode ?? process.kill(-server.pid, "SIGKILL"); // with its extension host
  process.once("exit", kill);
  server.stderr.resume();

  let browser;
  const close = async () => {
    await browser?.close();
    kill();
    await exited;
  };
  try {
    browser = await launchBrowser();
    const context = await browser.newContext({ viewport, locale: "en-US", permissions: ["clipboard-read", "clipboard-write"] });
    const page = await context.newPage();
    await page.goto(await addressOf(server), { timeout: 90_000 });
    return Object.assign(new Workbench(page), { close });
  } catch (error) {
    await close();
    throw error;
  }
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error("code-server ended before it listened.");
}

export function launchBrowser() {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-lcd-text"] });
}

function findChromium() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const found = process.env.CHROMIUM || onPath.find((file) => fs.existsSync(file));
  if (!found) {
    throw new Error("Put chromium on PATH, or name a browser of its kind in CHROMIUM.");
  }
  return found;
}
