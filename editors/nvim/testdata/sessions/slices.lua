-- A range is a subject, and options shape the slice.
return function(user)
  user.start("shop/services/orders.py")
  user.see("1 caller")

  local function copied(keys)
    vim.fn.delete(vim.fs.joinpath(vim.env.SCRATCH, "clipboard"))
    user.type(keys)
    user.expect(function()
      return vim.endswith(vim.trim(user.read("clipboard")), "\n```")
    end, "nothing was copied")
    return user.read("clipboard")
  end

  local selection = copied("22GVj:Faultline slice<CR>")
  assert(selection:find("orders.py, lines 22-23", 1, true), selection)
  assert(selection:find("def line_total(", 1, true), selection)

  local custom = copied("gv:Faultline sl<Tab> mode=c<Tab><CR>")
  user.same(table.concat(vim.iter(custom:gmatch("\n(%d+)\t")):totable(), " "), "22 23")

  user.type(":Faultline slice mode=sk<Tab> dep<Tab>1 direction=u<Tab> bu<Tab>800 plac<Tab>")
  user.see(":Faultline slice mode=skeleton depth=1 direction=up budget=800 shop/services/orders.py::place")
  local up = copied("<CR>")
  assert(up:find("def place_order(", 1, true), up)
  assert(not up:find("session.commit", 1, true) and not up:find("def take_stock", 1, true), up)

  user.run("Faultline slice budget=5 place")
  user.see("a budget of 5 is too small")
  user.type("<CR>")

  user.run("43Faultline preview")
  user.see("Y copies, q closes")
  user.see("orders.py, line 43")
  user.type("q")
end
