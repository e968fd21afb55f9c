import rules from "../../../vscode-client/eslint.config.mjs";

export default [...rules, { files: ["src/**"], languageOptions: { sourceType: "script" } }];
