-- The quickfix window, with its entries in columns.

local M = {}

local max_height = 10

--- One long cell must not push all that follows off the screen.
---@return integer
local function max_width()
  return math.max(40, math.floor(vim.o.columns * 0.4))
end

---@return boolean
local function is_ours()
  return vim.fn.getqflist({ context = 0 }).context == "faultline"
end

--- Pads texts to the width of the widest.
---@param texts string[]
---@return string[]
function M.align(texts)
  local width = 0
  for _, text in ipairs(texts) do
    width = math.max(width, vim.api.nvim_strwidth(text))
  end
  return vim.tbl_map(function(text)
    return text .. (" "):rep(math.min(width, max_width()) - vim.api.nvim_strwidth(text))
  end, texts)
end

--- Drops the first folders of a place until it fits.
---@param place string
---@return string
local function shorten(place)
  local dropped = 1
  while vim.api.nvim_strwidth(place) > max_width() and dropped > 0 do
    place, dropped = place:gsub("^[^/\\]*[/\\][^/\\]+([/\\])", "…%1", 1)
  end
  return place
end

--- Leaves out the columns that Neovim would show, and keeps the bars that its syntax needs.
---@param info { id: integer, start_idx: integer, end_idx: integer }
---@return string[]
local function format(info)
  local items = vim.fn.getqflist({ id = info.id, items = 0 }).items
  local places = M.align(vim.tbl_map(function(item)
    local file = vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ":~:.")
    local severity = ({ E = " error", W = " warning" })[item.type] or ""
    return shorten(("%s|%d%s|"):format(vim.fn.strtrans(file), item.lnum, severity))
  end, items))
  local lines = {}
  for i = info.start_idx, info.end_idx do
    table.insert(lines, places[i] .. " " .. vim.fn.strtrans(items[i].text))
  end
  return lines
end

---@param title string
---@param items vim.quickfix.entry[]
function M.show(title, items)
  vim.fn.setqflist({}, " ", {
    title = "Faultline: " .. title,
    context = "faultline",
    items = items,
    quickfixtextfunc = vim.o.quickfixtextfunc == "" and format or nil,
  })
  vim.cmd("botright copen " .. math.min(#items, max_height))
  vim.wo[0][0].wrap = false
end

--- Takes down a list of ours that an empty answer has outdated. Anyone else's stays.
function M.clear()
  if is_ours() then
    vim.fn.setqflist({}, "r", { title = "Faultline", items = {} })
    vim.cmd.cclose()
    vim.cmd.redraw()
  end
end

return M
