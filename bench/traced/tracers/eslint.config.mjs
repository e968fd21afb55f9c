import { createRequire } from "node:module";

// The tracer runs with the blog's packages, and is checked with them.
const js = createRequire(import.meta.resolve("../../../examples/blog/package.json"))("@eslint/js");

export default [js.configs.recommended];
