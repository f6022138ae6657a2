-- Tells the wherewasi tray of the focus, the open files and their cursors. Never any of their text.
-- Installed by `wherewasi setup neovim`, which overwrites this file.
if vim.g.loaded_wherewasi or vim.g.vscode or vim.fn.has("nvim-0.7") == 0 then
  return
end
vim.g.loaded_wherewasi = true

local REPORT_MS, RETRY_MS, MOST_FILES = 500, 3000, 60

local uv = vim.uv or vim.loop
local is_windows = vim.fn.has("win32") == 1

local function read(name)
  local descriptor = uv.fs_open(name, "r", 0)
  if descriptor then
    local text = uv.fs_read(descriptor, 4096, 0)
    uv.fs_close(descriptor)
    return text ~= "" and text or nil
  end
end

local socket = read((debug.getinfo(1, "S").source:sub(2):gsub("lua$", "socket")))
if not socket then
  return
end

local window = ("neovim-%d-%.0f"):format(uv.os_getpid(), uv.hrtime())
local timer, is_due, is_offline = uv.new_timer(), false, false
-- Not every terminal tells of the focus. Until this one has, typing stands for it.
local focused, sure, input_at = true, false, uv.hrtime()

-- `done` is told whether the tray answered.
local function send(request, done)
  local pipe, line = uv.new_pipe(false), vim.json.encode(request) .. "\n"
  local function finish(answered)
    if not pipe:is_closing() then
      pipe:close()
      vim.schedule(function() done(answered) end)
    end
  end
  -- On Windows the file holds the name of the running tray's pipe. Without one, connecting fails as it should.
  pipe:connect(is_windows and read(socket) or socket, function(failure)
    if failure then
      return finish(false)
    end
    pipe:write(line)
    pipe:read_start(function(_, data) finish(data ~= nil) end)
  end)
  return pipe
end

local function open_files()
  local current, files = vim.api.nvim_get_current_buf(), {}
  local buffers = vim.fn.getbufinfo({ buflisted = 1 })
  local function rank(it) return it.bufnr == current and math.huge or it.lastused + #it.windows end
  table.sort(buffers, function(a, b) return rank(a) > rank(b) end)
  for _, it in ipairs(buffers) do
    local is_path = it.name:find("^/") or is_windows and (it.name:find("^%a:[/\\]") or it.name:find("^\\\\"))
    if is_path and vim.bo[it.bufnr].buftype == "" and #files < MOST_FILES then
      local shown_in = it.bufnr == current and 0 or it.windows[1]
      local at = shown_in and vim.api.nvim_win_get_cursor(shown_in)
        or it.loaded == 1 and vim.api.nvim_buf_get_mark(it.bufnr, '"')
        or { 0, 0 }
      local text = vim.api.nvim_buf_get_lines(it.bufnr, math.max(at[1] - 1, 0), at[1], false)[1] or ""
      local _, characters = text:sub(1, at[2]):gsub("[^\128-\191]", "")
      files[#files + 1] = { path = it.name, line = at[1], column = characters + 1, unsaved = it.changed == 1 }
    end
  end
  return files
end

local report
local recent, turn = {}, 0

local function report_in(milliseconds)
  is_due, turn = true, turn + 1
  local own = turn
  -- Restarting the timer does not take back a call that is already queued.
  timer:start(milliseconds, 0, vim.schedule_wrap(function() return own == turn and pcall(report) end))
end

-- The tray answers a report only once it has the next, so a connection that ends unanswered means it is gone.
function report()
  is_due, is_offline = false, false
  if #vim.api.nvim_list_uis() == 0 then
    return
  end
  local folder = vim.fn.getcwd()
  recent[2] = recent[1]
  recent[1] = send({
    request = "editor",
    action = "report",
    window = window,
    editor = "neovim",
    focused = focused,
    sure = sure,
    idle = (uv.hrtime() - input_at) / 1e9,
    folders = folder ~= "" and { { path = folder } } or nil,
    files = open_files(),
  }, function(answered)
    if not answered then
      is_offline = true
      report_in(RETRY_MS)
    end
  end)
end

local function changed()
  if not is_due then
    report_in(REPORT_MS)
  end
end

local function set_focus(value)
  focused, input_at = value, value and uv.hrtime() or input_at
  if not is_offline then
    report_in(0)
  end
end

local group = vim.api.nvim_create_augroup("wherewasi", {})
local function on(events, action)
  -- A callback that returns true would be removed.
  vim.api.nvim_create_autocmd(events, { group = group, callback = function(event) action(event) end })
end

on({ "FocusGained", "FocusLost" }, function(event)
  sure = true
  set_focus(event.event == "FocusGained")
end)
-- Not at once: old versions announce the resumption just before they stop.
on({ "UIEnter", "VimResume" }, function()
  focused, input_at = true, uv.hrtime()
  report_in(REPORT_MS)
end)
-- Ctrl-Z stops the process before a new report could go out, but ending a connection is immediate.
-- The last report may not have gone out yet, and then the tray holds the one before.
on({ "UILeave", "VimSuspend" }, function()
  focused = false
  for _, pipe in ipairs(recent) do
    if not pipe:is_closing() then
      pipe:close()
    end
  end
end)
on({ "BufEnter", "BufDelete", "BufFilePost", "BufWritePost", "CursorMoved", "CursorMovedI", "DirChanged" }, changed)
vim.on_key(function()
  input_at, focused = uv.hrtime(), focused or not sure
  changed()
end, vim.api.nvim_create_namespace("wherewasi"))

local function command(name, request, description)
  vim.api.nvim_create_user_command(name, function()
    local beside = vim.bo.buftype == "" and vim.fn.expand("%:p:h") or ""
    local folder = vim.fn.isdirectory(beside) == 1 and beside or vim.fn.getcwd()
    send({ request = request, folder = folder }, function(answered)
      if not answered then
        vim.notify("wherewasi: the tray is not running. Start it with `wherewasi tray`.", vim.log.levels.WARN)
      end
    end)
  end, { desc = description })
end

command("WherewasiCapture", "prompt", "Leave a note of what you are thinking")
command("WherewasiResume", "card", "Show where you were")
changed()
