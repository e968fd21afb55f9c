-- :Faultline, and its completion.

local clients = require("faultline.client")
local lists = require("faultline.lists")
local say = require("faultline.say")
local server = require("faultline.server")
local slice = require("faultline.slice")

---@class faultline.Arguments: faultline.Request
---@field pending? boolean

---@class faultline.Subcommand
---@field run fun(arguments: faultline.Arguments)
---@field options string[] as they are completed: those that take a value have "=" in them
---@field takes_target boolean

local M = {}

--- Completion holds up typing, so it does without a server that is busy.
local completion_timeout_ms = 500

---@param action fun(client: vim.lsp.Client, arguments: faultline.Arguments)
---@return fun(arguments: faultline.Arguments)
local function connected(action)
  return function(arguments)
    local client = clients.connect()
    if client then
      action(client, arguments)
    end
  end
end

--- Makes the cursor the subject of an action, unless the user named another.
---@param action fun(client: vim.lsp.Client, request: faultline.Request)
---@return fun(arguments: faultline.Arguments)
local function on_subject(action)
  return connected(function(client, arguments)
    if arguments.target or arguments.pending then
      arguments.pending = nil
      return action(client, arguments)
    end
    clients.at_cursor(client, function(subject)
      action(client, vim.tbl_extend("error", arguments, subject))
    end)
  end)
end

local slice_options = { "--pending", "--budget=", "--mode=auto", "--mode=full", "--mode=skeleton", "--base=" }

---@type table<string, faultline.Subcommand>
local subcommands = {
  slice = { run = on_subject(slice.copy), options = slice_options, takes_target = true },
  preview = { run = on_subject(slice.preview), options = slice_options, takes_target = true },
  impact = { run = on_subject(lists.impact), options = {}, takes_target = true },
  check = { run = connected(lists.check), options = { "--base=" }, takes_target = false },
  routes = {
    run = connected(function(client, arguments)
      lists.routes(client, arguments.target)
    end),
    options = {},
    takes_target = true,
  },
  restart = {
    run = function()
      server.restart()
      if clients.connect() then
        say.info("restarted.")
      end
    end,
    options = {},
    takes_target = false,
  },
}

local names = vim.fn.sort(vim.tbl_keys(subcommands))

---@param subcommand faultline.Subcommand
---@param word string
---@return boolean
local function accepts(subcommand, word)
  return vim.iter(subcommand.options):any(function(option)
    return option:match("^[^=]*=?") == word:match("^[^=]*=?")
  end)
end

---@param name string
---@param words string[]
---@return faultline.Arguments? arguments
---@return string? mistake
local function parse(name, words)
  local subcommand, arguments, target = subcommands[name], {}, {}
  for _, word in ipairs(words) do
    local option, value = word:match("^%-%-([^=]*)=?(.*)")
    if option and accepts(subcommand, word) then
      arguments[option] = not word:find("=") or value
    elseif not option and subcommand.takes_target then
      table.insert(target, word)
    else
      return nil, ("%s does not take %s. See :h faultline"):format(name, word)
    end
  end
  if #target > 0 then
    -- A route has a space in it, so it may come in the quotes that a shell would need.
    arguments.target = table.concat(target, " "):gsub("^(['\"])(.*)%1$", "%2")
  end
  if arguments.target and arguments.pending then
    return nil, "give a target or --pending, not both."
  elseif arguments.budget and not arguments.budget:match("^[1-9]%d*$") then
    return nil, "--budget takes a number, as in --budget=4000"
  end
  arguments.budget = tonumber(arguments.budget)
  return arguments
end

---@param words string[]
function M.run(words)
  local name = words[1] or "check"
  if not subcommands[name] then
    return say.warn("use one of " .. table.concat(names, " "))
  end
  local arguments, mistake = parse(name, vim.list_slice(words, 2))
  if arguments then
    subcommands[name].run(arguments)
  else
    say.warn(mistake --[[@as string]])
  end
end

---@param client vim.lsp.Client
---@param method string
---@param params table
---@return table
local function ask(client, method, params)
  return (client:request_sync(method, params, completion_timeout_ms) or {}).result or {}
end

--- Returns the names of the declarations in this buffer that have a lens, and the routes.
---@param with_names boolean
---@return string[]
local function targets(with_names)
  local client, found = clients.attached(), {}
  if not client then
    return found
  end
  if with_names then
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    for _, lens in ipairs(ask(client, "textDocument/codeLens", params)) do
      table.insert(found, lens.command.arguments[1].target)
    end
  end
  for _, route in ipairs(ask(client, "workspace/executeCommand", clients.params("routes", {})).routes or {}) do
    table.insert(found, route.method .. " " .. route.path)
  end
  return vim.fn.uniq(found)
end

--- Neovim replaces only the last word of what was typed. An id is also found by its name.
---@param candidates string[]
---@param typed string
---@return string[]
local function matches(candidates, typed)
  local kept, found = #typed - #typed:match("%S*$"), {}
  for _, candidate in ipairs(candidates) do
    if vim.startswith(candidate, typed) or vim.startswith(candidate:gsub(".*::", ""), typed) then
      table.insert(found, candidate:sub(kept + 1))
    end
  end
  return found
end

---@param line string the command line, up to the cursor
---@return string[]
function M.complete(line)
  local name, rest = line:match("%f[%a]F%a*%s+(%S+)%s+(.*)")
  local last = line:match("%S*$")
  if not name then
    return matches(names, last)
  end
  local subcommand = subcommands[name]
  if not subcommand then
    return {}
  end
  local options = matches(subcommand.options, last)
  if not subcommand.takes_target or vim.startswith(last, "-") then
    return options
  end
  return vim.list_extend(options, matches(targets(name ~= "routes"), (rest:gsub("%-%-%S+%s+", ""))))
end

return M
