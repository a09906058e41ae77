-- What a user does with grr and grn on an alias that a child declares.
local function await(what, holds)
  assert(vim.wait(60000, holds, 10), "waited in vain for " .. what)
end

vim.cmd.edit("site/main.tf")
await("the server", function() return #vim.lsp.get_clients({ bufnr = 0, method = "textDocument/rename" }) > 0 end)
vim.fn.search([[provider = aws\.\zsedge]])

local references
vim.lsp.buf.references(nil, { on_list = function(list) references = list.items end })
await("the references", function() return references ~= nil end)
print(("references: %d\n"):format(#references))

vim.ui.input = function(options, answer)
  print("offered: " .. options.default .. "\n")
  answer("global")
end
vim.lsp.buf.rename()
await("the rename", function() return vim.api.nvim_get_current_line():find("aws.global", 1, true) ~= nil end)

vim.cmd.wall()
