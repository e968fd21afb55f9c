-- The life of a server: finding its program and its root, and starting it again after a crash.

local say = require("faultline.say")
local status = require("faultline.status")

local M = {}

local max_restarts = 3
local restart_pause_ms = 500

---@type table<string, integer> by root, which is "" for files outside any project
local crashes = {}
local told_missing = false

---@return string
function M.program()
  return vim.fs.normalize(vim.g.faultline_server or "faultline")
end

---@return boolean
function M.installed()
  return vim.fn.executable(M.program()) == 1
end

---@return string[] roots whose server is no longer restarted
function M.abandoned()
  return vim.tbl_filter(function(root)
    return crashes[root] > max_restarts
  end, vim.tbl_keys(crashes))
end

--- Says why no server can run for a root, if none can.
---@param root string?
---@return string?
function M.obstacle(root)
  if type(vim.lsp.config.faultline.cmd) == "function" and not M.installed() then
    return "the server is not installed. See :checkhealth faultline"
  elseif vim.list_contains(M.abandoned(), root or "") then
    return "the server keeps crashing. See :checkhealth faultline"
  end
end

---@param bufnr integer
---@return string?
function M.root(bufnr)
  local config = vim.lsp.config.faultline
  if type(config.root_dir) == "string" then
    return config.root_dir --[[@as string]]
  elseif config.root_dir ~= M.admit then
    local chosen
    config.root_dir(bufnr, function(root)
      chosen = root
    end)
    return chosen
  end
  local named = vim.bo[bufnr].buftype == "" and vim.api.nvim_buf_get_name(bufnr) ~= ""
  local root = vim.fs.root(named and bufnr or vim.fn.getcwd(), config.root_markers)
  -- A repository of dotfiles does not make the home folder a project.
  return root ~= vim.fs.normalize("~") and root or nil
end

--- Tells JSON, YAML and TOML that the server has no use for from project files.
---@param bufnr integer
---@return boolean
local function is_data(bufnr)
  local name = vim.fs.basename(vim.api.nvim_buf_get_name(bufnr))
  return vim.list_contains({ "json", "jsonc", "yaml", "toml" }, vim.bo[bufnr].filetype)
    and not vim.list_contains({ "package.json", "pnpm-workspace.yaml", ".faultline.toml" }, name)
    and not name:find("^[tj]sconfig.*%.json$")
end

--- Whether a buffer has our key in its front matter.
---@param bufnr integer
---@return boolean
local function is_note(bufnr)
  if not vim.fn.getbufoneline(bufnr, 1):find("^%-%-%-%s*$") then
    return false
  end
  for _, line in ipairs(vim.api.nvim_buf_get_lines(bufnr, 1, -1, false)) do
    if line:find("^[\"']?faultline[\"']?%s*:") then
      return true
    elseif line:find("^%-%-%-%s*$") then
      break
    end
  end
  return false
end

--- Whether a buffer is ordinary Markdown.
---@param bufnr integer
---@return boolean
function M.is_prose(bufnr)
  return vim.bo[bufnr].filetype == "markdown" and not is_note(bufnr)
end

--- Ordinary Markdown is no reason to index a repository. It may become a note, so a server that runs takes it.
---@param bufnr integer
---@return boolean
local function deserves_server(bufnr)
  if not M.is_prose(bufnr) then
    return true
  end
  local root = M.root(bufnr)
  return root ~= nil
    and vim.iter(vim.lsp.get_clients({ name = "faultline" })):any(function(client)
      return client.root_dir == root and not client:is_stopped()
    end)
end

--- Stands between a buffer and its server, as Neovim would only log that the program is missing.
---@param bufnr integer
---@param start fun(root: string?)
function M.admit(bufnr, start)
  if is_data(bufnr) or not deserves_server(bufnr) then
    return
  end
  local root = M.root(bufnr)
  local obstacle = M.obstacle(root)
  if not obstacle then
    start(root)
  elseif not M.installed() and not told_missing then
    told_missing = true
    -- Later, or the name of the file that is being opened would overwrite it.
    vim.schedule(function()
      say.warn(obstacle)
    end)
  end
end

---@param bufnr integer
---@return boolean
function M.serves(bufnr)
  return vim.bo[bufnr].buftype == ""
    and vim.api.nvim_buf_get_name(bufnr) ~= ""
    and vim.list_contains(vim.lsp.config.faultline.filetypes, vim.bo[bufnr].filetype)
    and not is_data(bufnr)
end

--- Returns the client for a buffer's project, which may be new and not yet initialized.
---@param bufnr integer
---@return vim.lsp.Client?
function M.start(bufnr)
  local config = vim.deepcopy(vim.lsp.config.faultline)
  config.root_dir = M.root(bufnr)
  local id = vim.lsp.start(config, { bufnr = bufnr, attach = M.serves(bufnr) })
  return id and vim.lsp.get_client_by_id(id)
end

local function attach_all()
  for _, bufnr in ipairs(vim.lsp.is_enabled("faultline") and vim.api.nvim_list_bufs() or {}) do
    local wanted = vim.api.nvim_buf_is_loaded(bufnr) and M.serves(bufnr) and deserves_server(bufnr)
    if wanted and not M.obstacle(M.root(bufnr)) then
      M.start(bufnr)
    end
  end
end

--- Stops every server, forgives its crashes, and starts it again.
function M.restart()
  crashes = {}
  local clients = vim.lsp.get_clients({ name = "faultline" })
  for _, client in ipairs(clients) do
    client:stop(true)
  end
  -- Neovim takes a buffer's lenses down with the old client, even after a new one has come.
  vim.wait(5000, function()
    return #vim.lsp.get_clients({ name = "faultline" }) == 0
  end)
  attach_all()
end

---@param client vim.lsp.Client
---@return boolean
local function owes_answer(client)
  return vim.iter(vim.tbl_values(client.requests)):any(function(request)
    return request.method == "workspace/executeCommand"
  end)
end

---@param root string?
---@param client vim.lsp.Client? none if it crashed before it was initialized
local function recover(root, client)
  crashes[root or ""] = (crashes[root or ""] or 0) + 1
  local obstacle = M.obstacle(root)
  if obstacle then
    return say.warn(obstacle)
  elseif client and owes_answer(client) then
    say.warn("the server crashed, and is restarting. Try again.")
  end
  vim.defer_fn(attach_all, restart_pause_ms)
end

--- Takes down what a server showed. Neovim 0.12 leaves its diagnostics in closed files.
---@param config vim.lsp.ClientConfig
---@return vim.lsp.Client?
local function retire(config)
  for _, client in ipairs(vim.lsp.get_clients({ name = "faultline" })) do
    if client.config == config then
      vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(client.id))
      status.set(client.id, nil)
      return client
    end
  end
end

--- Runs the server as a plain `cmd` would, and watches how it ends.
---@param dispatchers vim.lsp.rpc.Dispatchers
---@param config vim.lsp.ClientConfig
---@return vim.lsp.rpc.PublicClient
function M.spawn(dispatchers, config)
  local dismissed = false
  local watched = vim.tbl_extend("force", dispatchers, {
    on_exit = vim.schedule_wrap(function()
      local client = retire(config)
      -- Told the real exit code, Neovim would add a message of its own for each restart.
      dispatchers.on_exit(0, 0)
      if not dismissed then
        recover(config.root_dir, client)
      end
    end),
  })
  local options = { cwd = config.cmd_cwd, env = config.cmd_env, detached = config.detached }
  local rpc = vim.lsp.rpc.start({ vim.fn.exepath(M.program()), "lsp" }, watched, options)

  return vim.tbl_extend("force", rpc, {
    request = function(method, ...)
      dismissed = dismissed or method == "shutdown"
      return rpc.request(method, ...)
    end,
    terminate = function()
      dismissed = true
      rpc.terminate()
    end,
  })
end

return M
