-- Without the server there is one message, and no need to leave Neovim to mend it.
return function(user)
  user.start("--cmd", "let g:faultline_server = $SCRATCH . '/server'", "shop/services/pricing.py")
  user.see("Faultline: the server is not installed. See :checkhealth faultline")
  user.run("edit shop/services/orders.py")
  user.see("def place(")
  local messages = user.value("execute('messages')")
  assert(select(2, messages:gsub("not installed", "")) == 1, messages)

  user.run("Faultline slice")
  user.see("the server is not installed")
  user.same(user.read("clipboard"), "")

  user.run("checkhealth faultline")
  user.see("was not found")
  user.see("go install")
  user.run("close")

  user.fake_server('exec faultline "$@"')
  user.run("buffer pricing | Faultline restart")
  user.see("4 callers | 3 routes | 1 test")
end
