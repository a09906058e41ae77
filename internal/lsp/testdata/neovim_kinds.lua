-- Opens a JSON file that is none of tfwire's, and then each file of the arguments, and says what is shown in it.
vim.cmd.edit("package.json")
local other = vim.api.nvim_get_current_buf()

for _, name in ipairs(arg) do
  vim.cmd.edit(name)
  local function shown()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0 and vim.diagnostic.get(0)[1]
  end
  assert(vim.wait(60000, shown, 10), "waited in vain for a server in " .. name)
  print(("%s: %s\n"):format(name, shown().code))
end

print(("package.json has %d servers\n"):format(#vim.lsp.get_clients({ bufnr = other })))
