-- A server that is killed comes back without a word. One that keeps dying is given up, with one.
return function(user)
  local function kill()
    assert(vim.uv.kill(table.remove(user.starts()), "sigkill"))
  end
  user.fake_server('exec faultline "$@"')
  user.start("--cmd", "let g:faultline_server = $SCRATCH . '/server'", "shop/services/pricing.py")
  user.go_to([[quantity: int\zs)]])
  user.type("i, currency: str<Esc>")
  user.see("4 calls broken")

  kill()
  user.expect(function()
    return #user.starts() == 2
  end, "the server was not restarted")
  user.see("4 calls broken")
  user.see("Faultline: 4 errors")
  -- Four findings and their summary: none is left of the first server.
  user.same(user.value("string(len(v:lua.vim.diagnostic.get()))"), "5")
  user.same(user.value("execute('messages')"):match("[^\n]*[Ff]aultline.*"), nil)

  user.fake_server("exit 2")
  kill()
  user.see("Faultline: the server keeps crashing. See :checkhealth faultline")
  user.see_no("broken")
  user.run("split shop/services/orders.py")
  user.see("def place(")
  local messages = user.value("execute('messages')")
  assert(select(2, messages:gsub("[Ff]aultline[: ]", "")) == 1, messages)
  user.run("close | checkhealth faultline")
  user.see("The server kept crashing in")
  user.run("close")
  user.same(#user.starts(), 4)

  user.fake_server('exec faultline "$@"')
  user.run("Faultline restart")
  user.see("4 calls broken")
  user.run("Faultline restart")
  user.expect(function()
    return #user.starts() == 6
  end, "the server was not restarted")
  user.see("4 calls broken")

  -- To be stopped is not to crash.
  user.run("lua vim.lsp.get_clients()[1]:stop()")
  user.see_no("broken")
  user.run("sleep 1")
  user.same(user.value("string(luaeval('#vim.lsp.get_clients()'))"), "0")
  user.same(#user.starts(), 6)
end
