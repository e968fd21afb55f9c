const { commands, ConfigurationTarget, env, lm, workspace } = require("vscode");

const actions = {
  callTool: (name, input) => lm.invokeTool(name, { input }).then(({ content }) => content[0].value),
  // Starts the MCP servers, as a chat does before its first request.
  startMcp: () => commands.executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true }),
  listTools: async () => lm.tools.map(({ name }) => name),
  configure: (key, value) => workspace.getConfiguration().update(key, value, ConfigurationTarget.Global),
};

// The request comes on the clipboard, and its answer replaces it.
exports.activate = () =>
  commands.registerCommand("driver.run", async () => {
    const [action, ...args] = JSON.parse(await env.clipboard.readText());
    await env.clipboard.writeText(await actions[action](...args).then(String, String));
  });
