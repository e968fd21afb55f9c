-- Asking the server, about what the user is looking at.

local say = require("faultline.say")
local server = require("faultline.server")
local status = require("faultline.status")

--- The argument of every command of the server.
---@class faultline.Request
---@field target? string
---@field uri? string
---@field position? lsp.Position
---@field ranges? lsp.Range[]
---@field list? string
---@field base? string
---@field mode? string
---@field direction? string
---@field depth? integer
---@field budget? integer

---@alias faultline.Lines [integer, integer] the first and the last, from 1

local M = {}

local start_timeout_ms = 10000

--- From the quickfix window or a preview, the user means the file that they came from.
---@return integer
local function working_buffer()
  local previous = vim.fn.winbufnr(vim.fn.winnr("#"))
  return vim.bo.buftype ~= "" and previous > 0 and previous or vim.api.nvim_get_current_buf()
end

---@return vim.lsp.Client?
function M.attached()
  return vim.lsp.get_clients({ name = "faultline", bufnr = working_buffer() })[1]
end

--- Returns the client of the current project, started if need be, or else says why there is none.
---@return vim.lsp.Client?
function M.connect()
  if not vim.lsp.is_enabled("faultline") then
    return say.warn('it is off. Run :lua vim.lsp.enable("faultline")')
  end
  local client = M.attached()
  if client and not client:is_stopped() then
    return client
  end
  local bufnr = working_buffer()
  local obstacle = server.obstacle(server.root(bufnr))
  if obstacle then
    return say.warn(obstacle)
  end
  client = server.start(bufnr)
  vim.wait(start_timeout_ms, function()
    return not client or client.initialized or client:is_stopped()
  end)
  if client and client.initialized then
    return client
  end
  say.warn("the server did not start. See :checkhealth faultline")
end

---@param name string
---@param request faultline.Request
---@return lsp.ExecuteCommandParams
function M.params(name, request)
  return { command = "faultline." .. name, arguments = { next(request) and request or vim.empty_dict() } }
end

--- Runs a command of the server. If that fails, it says why in place of calling back.
---@param client vim.lsp.Client
---@param name string
---@param request faultline.Request
---@param on_result fun(result: table)
function M.execute(client, name, request, on_result)
  local waiting = (status.of(client) or {}).state == "indexing"
  if waiting then
    say.info("waiting for the index…")
  end
  client:request("workspace/executeCommand", M.params(name, request), function(err, result)
    if waiting then
      vim.cmd.redraw() -- or two messages would stop for a key press
    end
    if err then
      say.warn(err.message)
    else
      on_result(result)
    end
  end)
end

--- Calls back with the cursor as a subject, or else says that nothing is there.
---@param client vim.lsp.Client
---@param on_subject fun(subject: faultline.Request)
function M.at_cursor(client, on_subject)
  local nothing = "nothing at the cursor. Move to a name, or give one."
  local bufnr = vim.api.nvim_get_current_buf()
  if not client.attached_buffers[bufnr] or server.is_prose(bufnr) then
    return say.warn(nothing)
  end
  local here = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local subject = { uri = here.textDocument.uri, position = here.position }
  if vim.bo[bufnr].filetype == "markdown" then
    return on_subject(subject)
  end
  local file = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr))

  -- Between declarations the server falls back on the whole file, which nobody means.
  M.execute(client, "locations", vim.tbl_extend("error", subject, { list = "findings" }), function(found)
    local namespace = vim.lsp.diagnostic.get_namespace(client.id)
    local findings = vim.diagnostic.get(bufnr, { namespace = namespace, lnum = here.position.line })
    if vim.endswith(file, "/" .. found.target) and #findings == 0 then
      say.warn(nothing)
    else
      on_subject(subject)
    end
  end)
end

--- Calls back with lines of the current buffer as a subject, or else says that it is no source file.
---@param client vim.lsp.Client
---@param lines faultline.Lines
---@param on_subject fun(subject: faultline.Request)
function M.at_lines(client, lines, on_subject)
  local bufnr = vim.api.nvim_get_current_buf()
  if not client.attached_buffers[bufnr] or server.is_prose(bufnr) then
    return say.warn("the range is not in a source file.")
  end
  local range =
    { start = { line = lines[1] - 1, character = 0 }, ["end"] = { line = lines[2], character = 0 } }
  on_subject({ uri = vim.uri_from_bufnr(0), ranges = { range } })
end

return M
