-- :Faultline, and its completion.

local clients = require("faultline.client")
local lists = require("faultline.lists")
local say = require("faultline.say")
local server = require("faultline.server")
local slice = require("faultline.slice")

---@class faultline.Arguments: faultline.Request
---@field pending? boolean
---@field lines? faultline.Lines

---@class faultline.Subcommand
---@field run fun(arguments: faultline.Arguments)
---@field options string[] as they are completed: those that take a value have "=" in them
---@field takes_target boolean
---@field takes_range? boolean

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

--- Makes a range, or else the cursor, the subject of an action, unless the user named another.
---@param action fun(client: vim.lsp.Client, request: faultline.Request)
---@return fun(arguments: faultline.Arguments)
local function on_subject(action)
  return connected(function(client, arguments)
    if arguments.target or arguments.pending then
      arguments.pending = nil
      return action(client, arguments)
    end
    local lines = arguments.lines
    arguments.lines = nil
    local function act(subject)
      action(client, vim.tbl_extend("error", arguments, subject))
    end
    if lines then
      clients.at_lines(client, lines, act)
    else
      clients.at_cursor(client, act)
    end
  end)
end

local slice_options = {
  "--pending",
  "--mode=auto",
  "--mode=full",
  "--mode=skeleton",
  "--mode=custom",
  "--direction=both",
  "--direction=up",
  "--direction=down",
  "--direction=none",
  "--depth=",
  "--budget=",
  "--base=",
}

--- The options that take a number, each with an example.
local numbers = { budget = 4000, depth = 1 }

---@type table<string, faultline.Subcommand>
local subcommands = {
  slice = { run = on_subject(slice.copy), options = slice_options, takes_target = true, takes_range = true },
  preview = {
    run = on_subject(slice.preview),
    options = slice_options,
    takes_target = true,
    takes_range = true,
  },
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

--- An option with a value needs no dashes, as it cannot be taken for a target.
---@param word string
---@return string
local function with_dashes(word)
  return word:match("^%l+=") and "--" .. word or word
end

---@param name string
---@param words string[]
---@param lines faultline.Lines?
---@return faultline.Arguments? arguments
---@return string? mistake
local function parse(name, words, lines)
  local subcommand, arguments, target = subcommands[name], { lines = lines }, {}
  for _, word in ipairs(words) do
    local option, value = with_dashes(word):match("^%-%-([^=]*)=?(.*)")
    if option and accepts(subcommand, with_dashes(word)) then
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
  elseif lines and not subcommand.takes_range then
    return nil, name .. " takes no range."
  elseif lines and (arguments.target or arguments.pending) then
    return nil, "a range takes the place of a target or --pending."
  end
  for option, example in pairs(numbers) do
    if arguments[option] and not arguments[option]:match("^[1-9]%d*$") then
      return nil, ("%s takes a number, as in %s=%d"):format(option, option, example)
    end
    arguments[option] = tonumber(arguments[option])
  end
  return arguments
end

---@param words string[]
---@param lines faultline.Lines?
function M.run(words, lines)
  local name = words[1] or "check"
  if not subcommands[name] then
    return say.warn("use one of " .. table.concat(names, " "))
  end
  local arguments, mistake = parse(name, vim.list_slice(words, 2), lines)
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

--- Those with a value come without their dashes, unless the user began with one.
---@param subcommand faultline.Subcommand
---@param typed string
---@return string[]
local function matching_options(subcommand, typed)
  local spelt = vim.tbl_map(function(option)
    return not vim.startswith(typed, "-") and option:match("^%-%-(.*=.*)") or option
  end, subcommand.options)
  return matches(spelt, typed)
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
  local options = matching_options(subcommand, last)
  if not subcommand.takes_target or vim.startswith(with_dashes(last), "-") then
    return options
  end
  local target = rest:gsub("%-%-%S+%s+", ""):gsub("%l+=%S*%s+", "")
  return vim.list_extend(options, matches(targets(name ~= "routes"), target))
end

return M
