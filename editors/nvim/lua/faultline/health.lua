-- :checkhealth faultline

local server = require("faultline.server")
local status = require("faultline.status")

local M = {}

local health = vim.health
local version_timeout_ms = 10000
local install = "Install it: go install github.com/faultline/faultline/cmd/faultline@latest"

local function check_program()
  local cmd = vim.lsp.config.faultline.cmd
  local program = type(cmd) == "table" and cmd[1] or server.program()
  if vim.fn.executable(program) == 0 then
    local advice = { install, "Or set vim.g.faultline_server to its path.", "Then run :Faultline restart" }
    return health.error(("The server `%s` was not found"):format(program), advice)
  end
  local path = vim.fn.exepath(program)
  local started, process = pcall(vim.system, { path, "--version" }, { text = true })
  local ran = started and process:wait(version_timeout_ms) or { stderr = process }
  if ran.code == 0 then
    health.ok(("%s (%s)"):format(vim.trim(ran.stdout), path))
  else
    health.error(("`%s --version` failed. %s"):format(path, vim.trim(ran.stderr or "")), install)
  end
end

local function check_set_up()
  if vim.lsp.is_enabled("faultline") then
    health.ok("Enabled for " .. table.concat(vim.lsp.config.faultline.filetypes, ", "))
  else
    health.warn("Not enabled", 'Add vim.lsp.enable("faultline") to init.lua')
  end
  if vim.fn.executable("git") == 0 then
    health.warn("git was not found, so there is no baseline to compare edits with")
  end
  if vim.fn.has("clipboard") == 0 then
    health.warn("No clipboard: slices go to the unnamed register only", "See :help clipboard-tool")
  end
end

local function check_projects()
  local clients, abandoned = vim.lsp.get_clients({ name = "faultline" }), server.abandoned()
  for _, client in ipairs(clients) do
    local root, now = client.root_dir or "Files outside a project", status.of(client)
    if not now or now.state == "indexing" then
      health.info(root .. ": indexing")
    elseif now.problem then
      health.warn(root .. ": " .. now.problem)
    else
      local damage = status.damage(now)
      health.ok(root .. ": " .. (damage == "" and "nothing broken" or damage))
    end
  end
  for _, root in ipairs(abandoned) do
    health.error(
      ("The server kept crashing in %s"):format(root == "" and "files outside a project" or root),
      {
        "Its last words are in " .. vim.lsp.log.get_filename(),
        "Try again with :Faultline restart",
      }
    )
  end
  if #clients + #abandoned == 0 then
    health.info("No server is running. One starts when you open a source file.")
  end
end

function M.check()
  health.start("Set-up")
  if vim.fn.has("nvim-0.11.3") == 0 then
    return health.error("Faultline needs Neovim 0.11.3 or later")
  end
  check_program()
  check_set_up()
  health.start("Projects")
  check_projects()
end

return M
