-- What each server last said of the pending change, for status lines.

local say = require("faultline.say")

---@class faultline.Status
---@field state "indexing"|"ready"
---@field changes integer
---@field errors integer
---@field warnings integer
---@field brokenRoutes integer
---@field unparsed integer
---@field problem? string

local M = {}

---@type table<integer, faultline.Status> by client
local latest = {}

---@param client_id integer
---@param status faultline.Status?
function M.set(client_id, status)
  if not vim.deep_equal(latest[client_id], status) then
    latest[client_id] = status
    vim.api.nvim_exec_autocmds("User", { pattern = "FaultlineStatus", modeline = false })
    vim.cmd.redrawstatus({ bang = true })
  end
end

---@type lsp.Handler
function M.on_status(_, status, context)
  M.set(context.client_id, status)
end

---@param client vim.lsp.Client
---@return faultline.Status?
function M.of(client)
  return latest[client.id]
end

---@param bufnr? integer the current buffer by default
---@return faultline.Status?
function M.get(bufnr)
  local client = vim.lsp.get_clients({ name = "faultline", bufnr = bufnr or 0 })[1]
  return client and M.of(client)
end

--- Returns, say, "3 errors, 2 routes broken", or nothing if all is well.
---@param status { errors: integer, warnings: integer, brokenRoutes: integer, unparsed: integer }
---@return string
function M.damage(status)
  local parts = {}
  for _, figure in ipairs({
    { status.errors, "error", "" },
    { status.warnings, "warning", "" },
    { status.brokenRoutes, "route", " broken" },
    { status.unparsed, "file", " unparsed" },
  }) do
    if figure[1] > 0 then
      table.insert(parts, say.count(figure[1], figure[2]) .. figure[3])
    end
  end
  return table.concat(parts, ", ")
end

---@param bufnr? integer the current buffer by default
---@return string
function M.line(bufnr)
  local status = M.get(bufnr)
  if not status then
    return ""
  elseif status.state == "indexing" then
    return "Faultline: indexing"
  end
  local text = status.problem and "see :checkhealth faultline" or M.damage(status)
  return text == "" and "" or "Faultline: " .. text
end

return M
