-- The configuration of the user in every session.

vim.cmd.packadd("faultline/editors/nvim")
vim.lsp.enable("faultline")

vim.o.swapfile = false
vim.o.statusline = "%f %m%=%{v:lua.require'faultline'.statusline()}"
vim.diagnostic.config({ virtual_text = true })

local clipboard = vim.env.SCRATCH .. "/clipboard"
local function copy(lines)
  vim.fn.writefile(lines, clipboard)
end
local function paste()
  return vim.fn.readfile(clipboard)
end
vim.g.clipboard = { copy = { ["+"] = copy, ["*"] = copy }, paste = { ["+"] = paste, ["*"] = paste } }

-- How a session learns what is not on the screen. The file appears only once it is whole.
vim.cmd([[
  function Answer(name, value)
    call writefile(split(a:value, "\n"), $SCRATCH . '/partial')
    call rename($SCRATCH . '/partial', $SCRATCH . '/' . a:name)
  endfunction
]])
