"""Asking a running Neovim."""

import os
from contextlib import closing

from wherewasi.editors.positions import EditorPosition, path_in
from wherewasi.editors.readers import EditorQuery, Tabs
from wherewasi.editors.servers.neovim import Neovim, sockets_of

_OPEN_FILES = """
local current, found = vim.api.nvim_get_current_buf(), {}
local buffers = vim.fn.getbufinfo({ buflisted = 1 })
local function rank(it) return it.bufnr == current and math.huge or it.lastused + #it.windows end
table.sort(buffers, function(a, b) return rank(a) > rank(b) end)
for _, it in ipairs(buffers) do
  if it.name ~= "" and vim.bo[it.bufnr].buftype == "" and #found < 200 then
    local window = it.bufnr == current and 0 or it.windows[1]
    local at = window and vim.api.nvim_win_get_cursor(window)
      or it.loaded == 1 and vim.api.nvim_buf_get_mark(it.bufnr, '"') or { 0, 0 }
    local text = vim.api.nvim_buf_get_lines(it.bufnr, math.max(at[1] - 1, 0), at[1], false)[1] or ""
    local _, characters = text:sub(1, at[2]):gsub("[^\\128-\\191]", "")
    found[#found + 1] = { it.name, at[1], characters + 1, it.changed == 1 }
  end
end
return found
"""


def read(query: EditorQuery) -> Tabs:
    waiting = None
    for _, socket in sockets_of(query.processes):
        try:
            with closing(Neovim(socket)) as neovim:
                positions = positions_in(neovim)
        except OSError as error:
            waiting = error
            continue
        if any(path_in(query.root, position.path) for position in positions):
            return Tabs(positions)
    if waiting:
        raise waiting
    return Tabs()


def positions_in(neovim: Neovim) -> list[EditorPosition]:
    if neovim.waiting_in():  # it would answer nothing else until the next key
        raise BlockingIOError("Neovim is waiting for a key")
    return [EditorPosition(os.fsdecode(path), *place) for path, *place in neovim.run(_OPEN_FILES)]
