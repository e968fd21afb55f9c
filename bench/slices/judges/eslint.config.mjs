import { createRequire } from "node:module";

// The judge runs with the extension's packages, and is checked with them.
const js = createRequire(import.meta.resolve("../../../vscode-client/package.json"))("@eslint/js");

export default [js.configs.recommended];
