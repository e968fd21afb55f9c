-- Slices, in the clipboard or in a window.

local execute = require("faultline.client").execute
local say = require("faultline.say")

---@class faultline.Slice
---@field text string
---@field tokens integer
---@field whole_tokens integer
---@field files table[]

local M = {}

---@param client vim.lsp.Client
---@param request faultline.Request
---@param on_slice fun(slice: faultline.Slice)
local function fetch(client, request, on_slice)
  execute(client, "slice", request, function(slice)
    if #slice.files == 0 and not (request.target or request.position or request.ranges) then
      -- It is only a sentence that says why, and must not displace what is in the clipboard.
      say.info(vim.trim((slice.text:gsub("```+", ""))))
    else
      on_slice(slice)
    end
  end)
end

---@param slice faultline.Slice
---@return string
local function size(slice)
  return ("%s (whole files: %s)"):format(say.count(slice.tokens, "token"), say.number(slice.whole_tokens))
end

---@param slice faultline.Slice
local function yank(slice)
  local has_clipboard = vim.fn.has("clipboard") == 1
  if has_clipboard then
    vim.fn.setreg("+", slice.text)
  end
  vim.fn.setreg('"', slice.text)
  say.info((has_clipboard and "copied %s" or "yanked %s; no clipboard"):format(size(slice)))
end

--- A floating window, as a split beside the quickfix window would leave no room for either.
---@param slice faultline.Slice
local function open_preview(slice)
  local lines = vim.split(slice.text, "\n", { trimempty = true })
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, lines)
  vim.bo[bufnr].modifiable, vim.bo[bufnr].bufhidden, vim.bo[bufnr].filetype = false, "wipe", "faultline"

  local width = math.max(1, math.min(120, vim.o.columns - 4))
  local height = math.max(1, math.min(#lines, vim.o.lines - 6))
  local window = vim.api.nvim_open_win(bufnr, true, {
    relative = "editor",
    row = math.floor((vim.o.lines - height) / 2) - 2,
    col = math.floor((vim.o.columns - width) / 2) - 1,
    width = width,
    height = height,
    style = "minimal",
    border = vim.list_contains({ "", "none" }, vim.o.winborder) and "rounded" or nil,
    title = " Slice: " .. size(slice) .. " ",
    footer = " Y copies, q closes ",
    footer_pos = "right",
  })
  vim.wo[window][0].breakindent = true

  local function close()
    if vim.api.nvim_win_is_valid(window) then
      vim.api.nvim_win_close(window, true)
    end
  end
  vim.keymap.set("n", "q", close, { buffer = bufnr, nowait = true, desc = "Close the slice" })
  vim.keymap.set("n", "Y", function()
    close()
    yank(slice)
  end, { buffer = bufnr, desc = "Copy the slice" })
  vim.api.nvim_create_autocmd("WinLeave", { buffer = bufnr, callback = vim.schedule_wrap(close) })
end

---@param client vim.lsp.Client
---@param request faultline.Request
function M.copy(client, request)
  fetch(client, request, yank)
end

---@param client vim.lsp.Client
---@param request faultline.Request
function M.preview(client, request)
  fetch(client, request, open_preview)
end

return M
