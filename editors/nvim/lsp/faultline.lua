-- With this folder on the runtime path, vim.lsp.enable("faultline") is the whole set-up.

local lenses = require("faultline.lenses")
local server = require("faultline.server")

-- A folder that joins the runtime path after start-up does not have its plugin loaded.
if vim.fn.exists(":Faultline") ~= 2 then
  vim.cmd.runtime("plugin/faultline.lua")
end

---@type vim.lsp.Config
return {
  cmd = server.spawn,
  filetypes = {
    "python",
    "typescript",
    "typescriptreact",
    "javascript",
    "javascriptreact",
    "vue",
    "svelte",
    "prisma",
    "go",
    "gomod",
    "gowork",
    -- Of these, only project files are admitted.
    "json",
    "jsonc",
    "yaml",
    "toml",
    -- Only a note starts a server.
    "markdown",
  },
  -- In this order: callers may be anywhere in a repository, whatever projects it holds.
  root_markers = {
    ".faultline.toml",
    ".git",
    "go.work",
    "pnpm-workspace.yaml",
    "pyproject.toml",
    "go.mod",
    "package.json",
    "tsconfig.json",
    "jsconfig.json",
  },
  root_dir = server.admit,
  capabilities = {
    workspace = { codeLens = { refreshSupport = true } },
    experimental = { faultlineStatus = true },
  },
  handlers = {
    ["workspace/codeLens/refresh"] = lenses.on_refresh,
    ["faultline/status"] = require("faultline.status").on_status,
  },
  commands = {
    ["faultline.showImpact"] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      lenses.restore(client, context.bufnr)
      require("faultline.lists").impact(client, command.arguments[1])
    end,
    ["faultline.showSlice"] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require("faultline.slice").preview(client, command.arguments[1])
    end,
  },
}
