-- Components, schemas, Go and project files are served, and other JSON and TOML are not.
-- Ordinary Markdown starts no server.
return function(user)
  vim.fn.writefile({ "<script>", "function total() {}", "total();", "</script>" }, "Cart.svelte")
  vim.fn.writefile({ "module tool" }, "go.mod")
  vim.fn.writefile(
    { "package main", "func run() {}", "func start() { run() }", "func main() { start(); run() }" },
    "main.go"
  )
  vim.fn.writefile({ "---", "title: Guide", "---", "faultline: a word" }, "guide.md")
  user.start("guide.md")
  user.see("a word")
  user.same(user.value("string(luaeval('#vim.lsp.get_clients({ _uninitialized = true })'))"), "0")
  user.run("edit Cart.svelte")
  user.see("1 caller")
  user.run("edit main.go")
  user.see("2 callers")

  local function clients(file)
    return user.value(("string(luaeval('#vim.lsp.get_clients({ bufnr = _A })', bufnr('%s')))"):format(file))
  end
  user.run("edit data.json | edit pyproject.toml")
  for _, file in ipairs({ "tsconfig.app.json", "go.mod", "schema.prisma", ".faultline.toml", "README.md" }) do
    user.run("edit " .. file)
    user.expect(function()
      return clients(file) == "1"
    end, "no server has " .. file)
  end
  user.same(clients("data.json"), "0")
  user.same(clients("pyproject.toml"), "0")
  user.run("Faultline slice")
  user.see("nothing at the cursor")
end
