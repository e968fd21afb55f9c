-- With this folder on the runtime path, vim.lsp.enable("faultline") is the whole set-up.

-- Neovim 0.12 keeps lenses up to date once they are enabled. 0.11 must be asked each time.
local managed = vim.lsp.codelens.enable ~= nil

---@param bufnr integer
local function show_lenses(bufnr)
  if managed then
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  else
    vim.lsp.codelens.refresh({ bufnr = bufnr })
  end
end

--- Neovim 0.12 takes a spent timer for a request that is still to come, and so ignores every
--- refresh of a buffer that has been edited. To turn its lenses off and on would make lines jump.
---@param bufnr integer
local function drop_spent_timer(bufnr)
  local provider = vim.tbl_get(vim.lsp._capability or {}, "all", "codelens", "active", bufnr)
  if provider and provider.timer and provider.timer:is_closing() then
    provider.timer = nil
  end
end

--- An edit in one file changes the counts in others.
---@type lsp.Handler
local function refresh_lenses(err, result, ctx)
  local client = vim.lsp.get_client_by_id(ctx.client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    if managed then
      drop_spent_timer(bufnr)
    else
      show_lenses(bufnr)
    end
  end
  if managed then
    vim.lsp.handlers[ctx.method](err, result, ctx)
  end
  return vim.NIL
end

---@type vim.lsp.Config
return {
  cmd = { "faultline", "lsp" },
  filetypes = { "python" },
  -- In this order: callers may be anywhere in a repository, whatever projects it holds.
  root_markers = { ".faultline.toml", ".git", "pyproject.toml" },
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  handlers = { ["workspace/codeLens/refresh"] = refresh_lenses },
  on_attach = function(_, bufnr)
    show_lenses(bufnr)
  end,
}
