-- What a declaration affects, what is broken, and what is served, as quickfix lists.

local execute = require("faultline.client").execute
local quickfix = require("faultline.quickfix")
local say = require("faultline.say")
local status = require("faultline.status")

---@class faultline.Location: lsp.Location
---@field label string
---@field detail string

local M = {}

local whole_impact = { "findings", "callers", "routes", "entry_points", "tests" }
local whole_note = { "findings", "code", "routes", "tests" }

--- The lists that need other words than their names, in a title.
local titles = { broken = "broken routes", entry_points = "entry points", unknown = "possible uses" }

--- What tells entries apart where lists are joined.
local tags = {
  findings = "",
  callers = "use    ",
  code = "code   ",
  routes = "route  ",
  entry_points = "entry  ",
  tests = "test   ",
}

---@param client vim.lsp.Client
---@param file string as the server's commands give it
---@return string
local function path_of(client, file)
  local absolute = vim.fn.isabsolutepath(file) == 1
  local root = client.workspace_folders and client.workspace_folders[1].uri
  return absolute and file or vim.fs.joinpath(root and vim.uri_to_fname(root) or vim.fn.getcwd(), file)
end

--- Gives entries their columns in bytes, their line as text, and their location as user data.
---@param client vim.lsp.Client
---@param locations faultline.Location[]
---@return vim.quickfix.entry[]
local function to_items(client, locations)
  local order = {}
  for i, location in ipairs(locations) do
    order[location] = i
  end
  -- Neovim sorts them by file, but the server has put the most urgent first.
  local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
  table.sort(items, function(a, b)
    return order[a.user_data] < order[b.user_data]
  end)
  return items
end

---@param client vim.lsp.Client
---@param item vim.quickfix.entry
---@return string? type
local function severity_of(client, item)
  local filter = { namespace = vim.lsp.diagnostic.get_namespace(client.id), lnum = item.lnum - 1 }
  for _, diagnostic in ipairs(vim.diagnostic.get(vim.fn.bufadd(item.filename), filter)) do
    if diagnostic.message == item.user_data.label then
      return diagnostic.severity == vim.diagnostic.severity.ERROR and "E" or "W"
    end
  end
end

---@param client vim.lsp.Client
---@param list string
---@param locations faultline.Location[]
---@return vim.quickfix.entry[]
local function describe(client, list, locations)
  local items = to_items(client, locations)
  local labels = quickfix.align(vim.tbl_map(function(location)
    return location.label
  end, locations))
  for i, item in ipairs(items) do
    local shows_code = list == "callers" or list == "unknown"
    item.text = vim.trim(labels[i] .. "  " .. (shows_code and vim.trim(item.text) or locations[i].detail))
    item.type = list == "findings" and severity_of(client, item) or nil
  end
  return items
end

--- Joins the lists of the whole impact. A use that is a finding is listed as that alone.
---@param order string[]
---@param lists table<string, vim.quickfix.entry[]>
---@return vim.quickfix.entry[]
local function join(order, lists)
  local items, has_finding = {}, {}
  for _, list in ipairs(order) do
    for _, item in ipairs(lists[list]) do
      local place = item.filename .. ":" .. item.lnum
      has_finding[place] = has_finding[place] or list == "findings"
      if not (list == "callers" and has_finding[place]) then
        item.text = tags[list] .. item.text
        table.insert(items, item)
      end
    end
  end
  return items
end

---@param target string an id, or the path of a file
---@return boolean
local function is_note(target)
  return not target:find("::", 1, true)
    and vim.list_contains({ "md", "markdown" }, vim.fn.fnamemodify(target, ":e"):lower())
end

--- Lists what one lens counts, or with no list named, all that a subject affects.
---@param client vim.lsp.Client
---@param request faultline.Request
function M.impact(client, request)
  local wanted, lists = request.list and { request.list } or whole_impact, {}

  ---@param target string
  local function show(target)
    local name = target:gsub(".*::", "")
    local items = request.list and lists[request.list] or join(wanted, lists)
    if #items == 0 then
      quickfix.clear()
      return say.info(("nothing is known to use %s."):format(name))
    end
    quickfix.show(("%s of %s"):format(titles[request.list] or request.list or "impact", name), items)
  end

  -- One after another, so that a bad target is reported once.
  ---@param i integer
  local function fetch(i)
    execute(client, "locations", vim.tbl_extend("force", request, { list = wanted[i] }), function(result)
      lists[wanted[i]] = describe(client, wanted[i], result.locations)
      if not request.list and is_note(result.target) then
        wanted = whole_note
      end
      if i < #wanted then
        fetch(i + 1)
      else
        show(result.target)
      end
    end)
  end
  fetch(1)
end

local hard = 1

---@param scored { score: number }[]
---@return integer
local function count_hard(scored)
  return #vim.tbl_filter(function(item)
    return item.score == hard
  end, scored)
end

---@param report table
---@return string
local function all_clear(report)
  if #report.changes == 0 then
    return "nothing has changed."
  end
  local text = ("%s, nothing broken"):format(say.count(#report.changes, "change"))
  if report.unresolved > 0 then
    text = ("%s; %s not followed"):format(text, say.count(report.unresolved, "call"))
  end
  if #report.skipped > 0 then
    text = ("%s; %s skipped"):format(text, say.count(#report.skipped, "file"))
  end
  return text .. "."
end

--- Lists all that the pending change breaks, or may.
---@param client vim.lsp.Client
---@param request faultline.Request
function M.check(client, request)
  execute(client, "check", request, function(report)
    table.sort(report.findings, function(a, b)
      return a.repair_order < b.repair_order
    end)
    local items = to_items(
      client,
      vim.tbl_map(function(finding)
        local at = { line = finding.line - 1, character = finding.column - 1 }
        return {
          uri = vim.uri_from_fname(path_of(client, finding.file)),
          range = { start = at, ["end"] = at },
        }
      end, report.findings)
    )
    for i, finding in ipairs(report.findings) do
      items[i].text, items[i].type = finding.message, finding.score == hard and "E" or "W"
    end
    for _, file in ipairs(report.unparsed) do
      local text = "this file does not parse, so its changes are not all checked"
      table.insert(items, { filename = path_of(client, file), lnum = 1, type = "E", text = text })
    end
    if #items == 0 then
      quickfix.clear()
      return say.info(all_clear(report))
    end
    local errors = count_hard(report.findings)
    local title = status.damage({
      errors = errors,
      warnings = #report.findings - errors,
      brokenRoutes = count_hard(report.routes),
      unparsed = #report.unparsed,
    })
    quickfix.show(title, items)
  end)
end

--- Lists the routes that have a text in their method or path, each at its handler.
---@param client vim.lsp.Client
---@param filter string?
function M.routes(client, filter)
  execute(client, "routes", {}, function(result)
    local items = {}
    for _, route in ipairs(result.routes) do
      if (route.method .. " " .. route.path):lower():find((filter or ""):lower(), 1, true) then
        local file, text = route.handler.file, ("%-6s %s"):format(route.method, route.path)
        table.insert(
          items,
          { filename = file ~= "" and path_of(client, file) or nil, lnum = route.handler.line, text = text }
        )
      end
    end
    if #items == 0 then
      quickfix.clear()
      return say.info(filter and ("no route has %q in it."):format(filter) or "no routes were found.")
    end
    quickfix.show(say.count(#items, "route"), items)
  end)
end

return M
