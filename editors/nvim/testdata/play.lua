-- Usage: nvim -l play.lua SESSION
-- Runs a second Neovim in a terminal, so that a session types keys and reads the screen as a user does.

local here = vim.fs.dirname(arg[0])
local patience_ms = 60000
local terminal

local user = { columns = 180 }

function user.screen()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

function user.expect(holds, complaint)
  if not vim.wait(patience_ms, holds, 20) then
    error(("%s:\n%s"):format(complaint, user.screen()), 2)
  end
end

-- Runs of spaces count as one, as columns are padded.
local function shows(text)
  return user.screen():gsub(" +", " "):find(text, 1, true) ~= nil
end

function user.see(text)
  user.expect(function()
    return shows(text)
  end, "the screen lacks " .. text)
end

function user.see_no(text)
  user.expect(function()
    return not shows(text)
  end, "the screen still has " .. text)
end

function user.type(keys)
  -- A bare escape would be read as Alt, together with the next key.
  vim.fn.chansend(terminal, (keys:gsub("<Esc>", "\27[27u"):gsub("<CR>", "\r"):gsub("<Tab>", "\t")))
end

function user.run(command)
  user.type(":" .. command .. "<CR>")
end

function user.go_to(pattern)
  user.run(("call search('%s', 'cw')"):format(pattern))
end

function user.read(name)
  local path = vim.fs.joinpath(vim.env.SCRATCH, name)
  return vim.uv.fs_stat(path) and table.concat(vim.fn.readfile(path), "\n") or ""
end

local asked = 0

-- Returns the value of an expression of Vimscript, as text.
function user.value(expression)
  asked = asked + 1
  local name = "value" .. asked
  user.run(("call Answer('%s', %s)"):format(name, expression))
  user.expect(function()
    return vim.uv.fs_stat(vim.fs.joinpath(vim.env.SCRATCH, name)) ~= nil
  end, "there is no value of " .. expression)
  return user.read(name)
end

function user.same(actual, expected)
  if actual ~= expected then
    error(("got %s, not %s"):format(vim.inspect(actual), vim.inspect(expected)), 2)
  end
end

function user.start(...)
  vim.o.lines, vim.o.columns = 60, user.columns
  local size = { relative = "editor", row = 0, col = 0, width = user.columns, height = 58 }
  vim.api.nvim_open_win(vim.api.nvim_create_buf(false, true), true, size)
  terminal = vim.fn.jobstart({ vim.v.progpath, "-u", here .. "/init.lua", ... }, { term = true })
  user.see("~")
end

-- Writes a shell script to stand for the server. Each start adds its process id to the file "starts".
function user.fake_server(command)
  local path = vim.fs.joinpath(vim.env.SCRATCH, "server")
  vim.fn.writefile({ "#!/bin/sh", '[ "$1" = lsp ] && echo $$ >>"$SCRATCH/starts"', command }, path)
  vim.fn.setfperm(path, "rwx------")
end

function user.starts()
  return vim.tbl_map(tonumber, vim.split(user.read("starts"), "\n", { trimempty = true }))
end

dofile(("%s/sessions/%s.lua"):format(here, arg[1]))(user)

local messages = user.value("execute('messages')")
assert(not messages:find("E%d+:") and not messages:find("traceback"), messages)
-- The server writes its cache as it ends, into a folder that the test is about to remove.
user.run(
  "lua vim.lsp.enable('faultline', false) vim.wait(60000, function() return not vim.lsp.get_clients()[1] end)"
)
user.run("qall!")
assert(vim.fn.jobwait({ terminal }, patience_ms)[1] == 0, "Neovim did not quit")
io.write("passed\n")
