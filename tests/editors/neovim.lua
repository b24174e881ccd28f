-- Edits a copy of examples/LanternFen, and prints as JSON what Neovim showed. neovim.test.js judges that.
local PATIENCE_MS = 60000

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE_MS, condition, 20), "gave up waiting for " .. what)
end

local function open(file)
  vim.cmd.edit(vim.fn.fnameescape(file))
  wait_for("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
end

local function move_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, "found no " .. pattern)
end

local function findings()
  return vim.tbl_map(function(it)
    local text = vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    return { code = it.code, source = it.source, message = it.message, text = text }
  end, vim.diagnostic.get(0))
end

local function completions()
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local result = assert(client:request_sync("textDocument/completion", position, PATIENCE_MS, 0)).result
  return vim.tbl_map(function(item) return item.label end, result.items or result)
end

local function hover()
  vim.lsp.buf.hover()
  wait_for("the hover", function() return vim.b.lsp_floating_preview ~= nil end)
  local buffer = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function definition()
  local from = vim.api.nvim_get_current_buf()
  vim.lsp.buf.definition()
  wait_for("the definition", function() return vim.api.nvim_get_current_buf() ~= from end)
  return { file = vim.api.nvim_buf_get_name(0), line = vim.api.nvim_get_current_line() }
end

local seen = {}

vim.cmd.edit(vim.fn.fnameescape(arg[1]))
local outsider = vim.api.nvim_get_current_buf()

open("monsters.txt")
vim.cmd("%substitute/fen_victory/fen_vicory/")
wait_for("a finding", function() return #findings() > 0 end)
seen.findings = findings()
vim.cmd("silent undo")
vim.wait(PATIENCE_MS, function() return #findings() == 0 end, 20)
seen.findings_after_undo = findings()

move_to([[fen_\zsvictory]])
seen.completions = completions()
seen.definition = definition()

open("events/toad.txt")
move_to([[^fight \zsbog_toad]])
seen.hover = hover()

seen.clients_outside = #vim.lsp.get_clients({ bufnr = outsider })
io.stdout:write(vim.json.encode(seen))
