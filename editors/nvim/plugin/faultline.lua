vim.api.nvim_create_user_command("Faultline", function(call)
  require("faultline.command").run(call.fargs, call.range > 0 and { call.line1, call.line2 } or nil)
end, {
  nargs = "*",
  range = true,
  desc = "Show what an edit breaks, or copy the lines needed to fix it",
  complete = function(_, line, column)
    return require("faultline.command").complete(line:sub(1, column))
  end,
})
