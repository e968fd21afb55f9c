-- A user's session on a copy of examples/shop, judged by what is on the screen.

---@return string
local function screen()
  vim.cmd("redraw!")
  local rows = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    rows[row] = table.concat(cells):gsub("%s+$", "")
  end
  return table.concat(rows, "\n")
end

---@param text string
---@param wanted boolean
local function await(text, wanted)
  local function holds()
    return (screen():find(text, 1, true) ~= nil) == wanted
  end
  if not vim.wait(60000, holds, 20) then
    error(("the screen %s %q:\n%s"):format(wanted and "lacks" or "still has", text, screen()), 0)
  end
end

---@param text string
local function see(text)
  await(text, true)
end

---@param text string
local function see_no(text)
  await(text, false)
end

---@param pattern string
local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, "the buffer lacks " .. pattern)
end

---@param keys string
local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "ntx", false)
end

local function session()
  vim.o.lines, vim.o.columns = 60, 200
  vim.diagnostic.config({ virtual_text = true })
  vim.lsp.enable("faultline")

  vim.cmd.edit("shop/services/pricing.py")
  see("4 callers · 3 routes · 1 test")

  go_to("line_total")
  vim.lsp.buf.hover()
  see("POST /api/v1/orders")
  vim.cmd("fclose!")

  go_to([[quantity: int\zs)]])
  type_keys("i, currency: str<Esc>")
  see("the signature of line_total changed")
  see("and 3 routes broken")

  -- The caller has not been open, and the edit is not saved.
  vim.cmd.split("shop/api/products.py")
  go_to([[pricing\.line_total]])
  see('call to line_total lacks "currency", which is now required')
  see("GET /api/v1/products/{product_id}/quote")

  vim.lsp.buf.code_action({ apply = true })
  see("pruned]")
  vim.cmd.edit("shop/api/products.py")

  -- The lens in the other window must follow an edit in this one.
  go_to([[line_total(product, quantity\zs)]])
  type_keys('i, "EUR"<Esc>')
  see_no("call to line_total lacks")
  see("and 2 routes broken")
  see_no("and 3 routes broken")

  vim.cmd.undo()
  vim.cmd.close()
  vim.cmd.undo()
  see_no("broken")
  see("4 callers · 3 routes · 1 test")

  go_to("line_total")
  vim.lsp.codelens.run()
  see("quote_product → line_total")

  assert(vim.v.errmsg == "", vim.v.errmsg)
end

vim.schedule(function()
  local passed, reason = xpcall(session, debug.traceback)
  io.write(passed and "passed\n" or reason)
  vim.cmd(passed and "qall!" or "cquit!")
end)
