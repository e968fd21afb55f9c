-- Turns lenses on, and keeps them true. Neovim does neither by itself.

local M = {}

-- Neovim 0.12 follows edits once lenses are enabled. 0.11 must be asked each time.
local managed = vim.lsp.codelens.enable ~= nil

--- Not by codelens.refresh(), which does nothing while an older request is under way.
---@param client vim.lsp.Client
---@param bufnr integer
local function request(client, bufnr)
  local params = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
  client:request("textDocument/codeLens", params, function(err, result, context)
    if not err and context.version == vim.lsp.util.buf_versions[bufnr] then
      vim.lsp.codelens.on_codelens(nil, result, context)
    end
  end, bufnr)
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
function M.on_refresh(err, result, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    if managed then
      drop_spent_timer(bufnr)
    else
      request(client, bufnr)
    end
  end
  if managed then
    vim.lsp.handlers[context.method](err, result, context)
  end
  return vim.NIL
end

--- Neovim 0.11 erases a lens when it is run.
---@param client vim.lsp.Client
---@param bufnr integer
function M.restore(client, bufnr)
  if not managed then
    request(client, bufnr)
  end
end

---@param client vim.lsp.Client
---@param bufnr integer
local function show(client, bufnr)
  if managed then
    return vim.lsp.codelens.enable(true, { bufnr = bufnr })
  end
  request(client, bufnr)
  -- The key that Neovim 0.12 has for this, unless it would take or delay one of the user's.
  vim.api.nvim_buf_call(bufnr, function()
    if vim.fn.mapcheck("grx", "n") == "" then
      vim.keymap.set("n", "grx", vim.lsp.codelens.run, { buffer = bufnr, desc = "vim.lsp.codelens.run()" })
    end
  end)
end

-- Not on_attach, which the user's own would replace.
vim.api.nvim_create_autocmd("LspAttach", {
  group = vim.api.nvim_create_augroup("faultline.lenses", {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "faultline" then
      show(client, event.buf)
    end
  end,
})

return M
