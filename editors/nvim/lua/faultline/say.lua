-- Messages. In 80 columns, one of over 68 characters makes Neovim stop for a key press.

local M = {}

---@param text string
function M.info(text)
  vim.notify("Faultline: " .. text, vim.log.levels.INFO)
end

---@param text string
function M.warn(text)
  vim.notify("Faultline: " .. text, vim.log.levels.WARN)
end

--- Returns, say, "12,400".
---@param number integer
---@return string
function M.number(number)
  local backwards = tostring(number):reverse():gsub("%d%d%d", "%0,"):gsub(",$", "")
  return backwards:reverse()
end

--- Returns, say, "1 route" or "3 routes".
---@param number integer
---@param noun string
---@return string
function M.count(number, noun)
  return ("%s %s%s"):format(M.number(number), noun, number == 1 and "" or "s")
end

return M
