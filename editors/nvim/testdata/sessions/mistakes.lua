-- A command that cannot be done says why, and leaves the clipboard alone.
return function(user)
  user.columns = 80
  user.start("shop/services/pricing.py")
  user.see("callers")
  user.run([[let [@+, @"] = ['mine', 'mine'] | 8]])

  local function refused(command, reason)
    user.run("echo 'next'")
    user.see("\nnext")
    user.run(command)
    user.see("Faultline: " .. reason)
    user.see_no("Press ENTER")
  end
  refused("Faultline slice", "nothing at the cursor")
  refused("Faultline impact", "nothing at the cursor")
  refused("Faultline slice --pending", "Nothing has changed")
  refused("Faultline slice --pending line_total", "give a target or --pending")
  refused("Faultline slice --budget=lots line_total", "--budget takes a number")
  refused("Faultline slice --budget line_total", "slice does not take --budget")
  refused("Faultline check everything", "check does not take everything")
  refused("Faultline slise", "use one of check impact")
  refused("Faultline routes %s[", 'no route has "%s[" in it')
  user.run("Faultline slice line_totl")
  user.see("Did you mean")
  user.see("shop/services/pricing.py::line_total")
  user.type("<CR>")
  refused("edit README.md | Faultline slice", "nothing at the cursor")
  refused("enew | Faultline slice", "nothing at the cursor")
  refused("lua vim.lsp.enable('faultline', false) vim.cmd.Faultline()", "it is off")

  user.same(user.read("clipboard"), "mine")
  user.same(user.value('@"'), "mine")
end
