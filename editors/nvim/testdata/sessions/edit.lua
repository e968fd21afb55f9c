-- The main job: break a function, see what broke, copy the slice, and undo.
return function(user)
  user.start("shop/services/pricing.py")
  user.see("4 callers | 3 routes | 1 test")
  user.see_no("Faultline:")

  user.go_to("line_total")
  user.type("K")
  user.see("POST /api/v1/orders/preview")

  user.go_to([[quantity: int\zs)]])
  user.type("i, currency: str<Esc>")
  user.see("the signature of line_total changed")
  user.see("4 calls broken | 3 routes broken")
  user.see("Faultline: 4 errors, 3 routes broken")

  -- The caller has not been open, and the edit is not saved.
  user.run("split | Faultline check")
  user.see('shop/api/products.py|31 error| call to line_total lacks "currency"')
  user.see("tests/test_pricing.py|9 error|")
  user.type("<CR>")
  user.see('quantity)) ■ call to line_total lacks "currency"')
  user.same(user.value("expand('<cword>')"), "line_total")

  user.run("Faultline slice")
  user.see("tokens (whole files: ")
  local slice = user.read("clipboard")
  assert(slice:find("^```") and slice:find('lacks "currency"', 1, true), slice)
  assert(slice:find("quantity: int, currency: str", 1, true), slice)
  assert(not slice:find("tests/test_pricing.py", 1, true), slice)
  user.same(user.value('@"'), vim.trim(slice))

  user.run("Faultline slice --pending")
  user.expect(function()
    return user.read("clipboard"):find("tests/test_pricing.py", 1, true) ~= nil
  end, "the clipboard lacks the pending change")

  user.type("gra")
  user.see("context slice")
  user.type("1<CR>")
  user.see("Y copies, q closes")
  user.see("pruned]")
  user.type("Y")
  user.see_no("pruned]")
  user.expect(function()
    return user.read("clipboard") == slice
  end, "the clipboard lacks the finding")

  -- The lens in the other window must follow an edit in this one.
  user.go_to([[line_total(product, quantity\zs)]])
  user.type('i, "EUR"<Esc>')
  user.see("3 calls broken | 2 routes broken")

  user.type("u")
  user.run("close | buffer pricing | undo")
  user.see("4 callers | 3 routes | 1 test")
  user.run("Faultline")
  user.see("Faultline: nothing has changed.")
  user.see_no("broken")
  user.see_no("lacks")
  user.same(user.value("string(v:lua.vim.diagnostic.get())"), "[]")
end
