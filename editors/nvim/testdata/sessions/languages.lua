-- Components, schemas, Go and project files are served, and other JSON is not.
return function(user)
  vim.fn.writefile({ "<script>", "function total() {}", "total();", "</script>" }, "Cart.svelte")
  vim.fn.writefile({ "module tool" }, "go.mod")
  vim.fn.writefile(
    { "package main", "func run() {}", "func start() { run() }", "func main() { start(); run() }" },
    "main.go"
  )
  user.start("Cart.svelte")
  user.see("1 caller")
  user.run("edit main.go")
  user.see("2 callers")

  local function clients(file)
    return user.value(("string(luaeval('#vim.lsp.get_clients({ bufnr = _A })', bufnr('%s')))"):format(file))
  end
  user.run("edit data.json")
  for _, file in ipairs({ "tsconfig.app.json", "go.mod", "schema.prisma" }) do
    user.run("edit " .. file)
    user.expect(function()
      return clients(file) == "1"
    end, "no server has " .. file)
  end
  user.same(clients("data.json"), "0")
end
