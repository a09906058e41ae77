-- What a user does after following the manual: open a child, see the fault, take the quick fix.
local function await(what, holds)
  assert(vim.wait(60000, holds, 10), "waited in vain for " .. what)
end

vim.cmd.edit("modules/net/main.tf")
local child = vim.api.nvim_get_current_buf()
await("a diagnostic", function() return #vim.diagnostic.get(child) > 0 end)
local shown = vim.diagnostic.get(child)[1]
print(("shown: %s at %d:%d\n"):format(shown.code, shown.lnum + 1, shown.col + 1))

vim.ui.select = function(items, options, choose)
  print("chosen: " .. options.format_item(items[1]) .. "\n")
  choose(items[1], 1)
end
vim.lsp.buf.code_action()
await("the diagnostic to clear", function() return #vim.diagnostic.get() == 0 end)
print("cleared before saving\n")

vim.cmd.wall()
