export { default } from "../../vscode-client/eslint.config.mjs";
