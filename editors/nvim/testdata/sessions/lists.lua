-- Every number leads to what it counts. Also completion, help and health.
return function(user)
  -- Commands work before any file is open.
  user.start()
  user.run("Faultline routes QUOTE")
  user.see("shop/api/products.py|29| GET /api/v1/products/{product_id}/quote")
  user.see("Faultline: 1 route")
  user.run("cclose | edit shop/services/pricing.py")
  user.see("4 callers | 3 routes | 1 test")

  user.go_to("line_total")
  user.type("grx")
  user.see("2: 3 routes")
  user.type("2<CR>")
  user.see("Faultline: routes of line_total")
  user.see("GET /api/v1/products/{product_id}/quote quote_product → line_total")
  user.see("4 callers | 3 routes | 1 test")

  user.run("cclose | Faultline impact")
  user.see("shop/services/orders.py|22| use place total = line_total(product, line.quantity)")
  user.see("route POST /api/v1/orders place_order → place → line_total")
  user.see("test test_line_total_adds_tax_and_bulk_discount")

  -- From the quickfix window too.
  user.run("Faultline impact Product.price_cents")
  user.see("Faultline: impact of Product.price_cents")
  user.run("cclose")

  user.type(":Faultline im<Tab> line_<Tab>")
  user.see(":Faultline impact shop/services/pricing.py::line_total")
  user.type("<CR>")
  user.see("Faultline: impact of line_total")
  user.run("cclose")
  user.type(":Faultline pre<Tab> --mode=sk<Tab> POST /api/v1/orders/p<Tab>")
  user.see(":Faultline preview --mode=skeleton POST /api/v1/orders/preview")
  user.type("<CR>")
  user.see("def preview_order(")
  user.type("q")
  user.see_no("def preview_order(")

  -- Columns are bytes here, and UTF-16 in the protocol.
  user.type('Go<Esc>0C"é😀", line_total()<Esc>')
  user.go_to([[quantity: int\zs)]])
  user.type("i, currency: str<Esc>")
  user.run("Faultline impact line_total")
  user.see("shop/services/pricing.py|16")
  user.go_to("pricing.py|16")
  user.type("<CR>")
  user.same(user.value("getline('.')[col('.') - 1:]"), "line_total()")
  user.see("5 calls broken")
  user.run("cclose | edit!")
  user.see_no("broken")
  user.see("4 callers | 3 routes | 1 test")

  user.run("checkhealth faultline")
  user.see("Enabled for python")
  user.see("café shop: nothing broken")
  user.see_no("ERROR")

  user.run("help :Faultline-slice")
  user.see("Copy the lines needed")
  -- No plugin manager makes the tags of a folder inside a repository, so they are committed.
  local tags = user.value("expand('%:p:h')") .. "/tags"
  local committed = vim.fn.readfile(tags)
  vim.cmd.helptags(vim.fs.dirname(tags))
  assert(vim.deep_equal(committed, vim.fn.readfile(tags)), "run :helptags editors/nvim/doc")
end
