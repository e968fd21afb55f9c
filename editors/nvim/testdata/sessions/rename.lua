-- After a rename, one quick fix mends every use, in files that were not open.
return function(user)
  user.start("shop/services/pricing.py")
  user.go_to("line_total")
  user.type("cwprice_of<Esc>")
  user.see("Faultline: 6 errors")

  user.type("gra")
  user.see("Update all 6 uses of line_total, in 3 files")
  user.type("1<CR>")
  user.see_no("broken")
  user.run("edit shop/api/products.py")
  user.see("pricing.price_of(product, quantity)")
end
