// Usage: screenshot.mjs FILE
// Pictures a breaking edit in examples/shop.

import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { commit, launch, scratchFolder, shop } from "./launch.mjs";

const scratch = scratchFolder();
const open = path.join(scratch, "shop");
fs.cpSync(shop, open, { recursive: true });
commit(open);

const settings = { "breadcrumbs.enabled": false, "editor.occurrencesHighlight": "off", "editor.fontSize": 13 };
const code = await launch({ scratch, open, settings, viewport: { width: 1280, height: 660 } });
try {
  const { page } = code;
  await code.status.click();
  await code.open("shop/services/pricing.py", 10, 47);
  await code.keyboard.type(", currency: str");
  await code.rows("Blast Radius").filter({ hasText: "quote_product" }).waitFor();
  await code.lenses.filter({ hasText: "routes broken" }).waitFor();

  const { x, y, width, height } = await page.locator(".part.sidebar").boundingBox();
  await page.mouse.move(x + width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width + 110, y + height / 2);
  await page.mouse.up();

  await code.lenses.filter({ hasText: "calls broken" }).click();
  await code.peek.locator(".squiggly-error").first().waitFor();
  await code.peek.locator(".codelens-decoration a").first().waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: process.argv[2] });
} finally {
  await code.close();
  fs.rmSync(scratch, { recursive: true, maxRetries: 3 });
}
