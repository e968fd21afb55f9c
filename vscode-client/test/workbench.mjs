// What a user does and sees in VS Code.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

const patience = 40_000;

/** Repeats a check until it passes, and fails as it last did. */
export async function eventually(check, timeout = patience) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(100);
    }
  }
}

/** The texts of elements from top to bottom, which is not their order in VS Code's lists. */
export function texts(locator) {
  return locator.evaluateAll((elements) =>
    elements
      .filter((element) => element.checkVisibility({ visibilityProperty: true }))
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map((element) => element.innerText.replace(/\s+/g, " ").trim()),
  );
}

/** Waits until the elements have just these texts, each a string or a pattern. */
export function shows(locator, expected, timeout) {
  return eventually(async () => {
    const seen = await texts(locator);
    assert.deepEqual(seen, expected.map((want, i) => (want instanceof RegExp && want.test(seen[i] ?? "") ? seen[i] : want)));
  }, timeout);
}

export class Workbench {
  constructor(page) {
    page.setDefaultTimeout(patience);
    this.page = page;
    this.keyboard = page.keyboard;
    this.status = page.locator('.statusbar-item[id="faultline.faultline.status"]');
    this.lenses = page.locator(".codelens-decoration a");
    this.hover = page.locator(".monaco-editor .monaco-hover:visible");
    this.problems = page.locator(".markers-panel .monaco-list-row");
    this.messages = page.locator(".notifications-toasts .notification-list-item-message").filter({ hasText: /faultline/i });
    this.choices = page.locator(".quick-input-list .monaco-list-row");
    this.peek = page.locator(".peekview-widget");
    this.tab = page.locator(".editor-group-container.active .tab.active");
    this.position = page.locator('.statusbar-item[id="status.editor.selection"]');
  }

  view(title) {
    return this.page.locator(".pane", { has: this.page.locator(".pane-header .title", { hasText: title }) });
  }

  rows(title) {
    return this.view(title).locator(".monaco-list-row");
  }

  /** Types into Quick Open, and takes the first choice once that is the one expected. */
  async choose(typed, expected) {
    const input = this.page.locator(".quick-input-box input");
    // A list does not take in what is registered after it was filled.
    await eventually(async () => {
      await this.keyboard.press("F1");
      await input.fill(typed, { timeout: 5_000 });
      await this.choices.and(this.page.locator(".focused")).filter({ hasText: expected }).waitFor({ timeout: 5_000 });
    });
    await this.keyboard.press("Enter");
  }

  run(title) {
    return this.choose(`>${title}`, title);
  }

  /** Takes a row of the list that is open. */
  async pick(label) {
    await this.choices.filter({ hasText: new RegExp(`^${label}`) }).click();
  }

  async open(file, line, column) {
    const name = file.split("/").at(-1);
    await this.choose(`${file}:${line}:${column}`, name);
    await this.isAt(name, line, column);
    await this.page.locator(".editor-group-container.active .monaco-editor.focused").waitFor();
  }

  async isAt(name, line, column = "") {
    await this.tab.filter({ hasText: name }).waitFor();
    await shows(this.position, [new RegExp(`^Ln ${line}, Col ${column}`)]);
  }

  /** Shows the hover at the cursor. The server gives none while it is busy. */
  showHover() {
    return eventually(async () => {
      await this.run("Show or Focus Hover");
      await this.hover.filter({ hasText: "Faultline ·" }).waitFor({ timeout: 5_000 });
    });
  }

  /** Takes the first quick fix at the cursor, once just these are on offer. */
  async quickFix(expected) {
    await eventually(async () => {
      await this.run("Quick Fix...");
      await shows(this.page.locator(".action-widget .monaco-list-row.action"), expected, 5_000);
    });
    await this.keyboard.press("Enter");
  }

  async clearMessages() {
    await this.run("Notifications: Clear All Notifications");
    await shows(this.messages, []);
  }

  clipboard() {
    return this.page.evaluate("navigator.clipboard.readText()");
  }

  async setClipboard(text) {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  }

  callTool(name, input) {
    return this.drive("callTool", name, input);
  }

  /** Starts the MCP servers on offer, and returns the names of the tools that they have. */
  async mcpTools() {
    await this.drive("startMcp");
    return (await this.drive("listTools")).split(",").filter((name) => name.startsWith("mcp_"));
  }

  configure(key, value) {
    return this.drive("configure", key, value);
  }

  async drive(...action) {
    const request = JSON.stringify(action);
    await this.setClipboard(request);
    await this.run("Run Driver Request");
    return eventually(async () => {
      const answer = await this.clipboard();
      assert.notEqual(answer, request);
      return answer;
    });
  }
}
