-- Runs the manual's `sh` and `console` blocks.

local system = require "system"

local shell = {}

local PROGRAMS = { lope = "/src/cli/lope", ["lope-play"] = "/src/play/lope-play" }

-- Ends a command that would go on for ever, once it has printed or had a second. It fails if
-- that command has ended by itself with a fault.
local ENDLESS = [[
endless() {
  : >.printed
  "$@" >.printed 2>&1 &
  tries=0
  while [ ! -s .printed ] && [ $((tries += 1)) -lt 20 ] && kill -0 $! 2>/dev/null; do
    sleep 0.05
  done
  sleep 0.3
  if kill $! 2>/dev/null; then wait $! 2>/dev/null || :; else wait $! || failed=$?; fi
  cat .printed
  return ${failed:-0}
}
]]

-- The window meets nothing of the desktop. Graphics drivers leak, which is no fault of Lope's.
local OFF_SCREEN = "SDL_VIDEODRIVER=offscreen LSAN_OPTIONS=detect_leaks=0"
  .. " DBUS_SESSION_BUS_ADDRESS=unix:path=no-bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=no-bus "

local function environment()
  local build, folders = system.quote(system.build), {}
  for _, path in pairs(PROGRAMS) do
    folders[#folders + 1] = build .. path:match "^(.*)/"
  end
  return table.concat({
    ('export PATH=%s:"$PATH"'):format(table.concat(folders, ":")),
    ('export PKG_CONFIG_PATH=%s/meson-uninstalled:"$PKG_CONFIG_PATH"'):format(build),
    "export LUA_CPATH=" .. system.quote(package.cpath),
    "exec </dev/null 2>&1",
    ENDLESS,
  }, "\n")
end

-- What the command prints, on both streams, and its status.
function shell.run(line, folder)
  local result = system.run({ "timeout", "120", "sh", "-c", environment() .. line }, folder)
  return result.out, result.status
end

local function succeed(line, folder)
  local out, status = shell.run(line, folder)
  if status ~= 0 then error(("'%s' ended with status %d:\n%s"):format(line, status, out), 0) end
  return out
end

-- .ci/run has its own steps. scripts/packages installs with Meson, and builds the playground.
local function is_run_elsewhere(line)
  local script = line:match "^scripts/[%w_]+"
  if script == "scripts/playground" then return true end
  if script then return system.read(system.root .. "/.ci/run"):find("step " .. script .. "%s") end
  return line:find "^meson setup " or line:find "^meson install "
end

local function is_synopsis(line)
  return PROGRAMS[line:match "^%S+"] and (line:find "%[" or line:find "| %-%-" or line:find " %u%u")
end

local function check_synopsis(line, folder)
  local command = line:match "^%S+ %l+" or line:match "^%S+"
  local help = succeed(command .. " --help", folder)
  for option in line:gmatch "%-%-[%l-]+" do
    local known = option == "--help" or option == "--version" or help:find(option, 1, true)
    if not known then error(("'%s --help' does not have %s"):format(command, option), 0) end
  end
end

-- A watch outlives a bad file, so that file is checked first.
local function ending(line)
  if line:find "^lope%-play " then
    return OFF_SCREEN .. line .. (line:find "%-%-screenshot" and "" or " --screenshot shot.png")
  end
  if not line:find "^lope .* %-%-watch" then return line end
  return ("lope check %s >/dev/null && endless %s"):format(line:match "%S+%.lua", line)
end

local window_trouble

-- Why no window can be drawn here, or false.
local function lacks_window(folder)
  if window_trouble == nil then
    local out, status = shell.run(ending "lope-play examples/meadow/meadow.lua", folder)
    window_trouble = status ~= 0 and "needs lope-play, and OpenGL: " .. out:match "[^\n]*"
  end
  return window_trouble
end

-- `...` in what is shown stands for any text.
function shell.check_output(out, shown)
  local pattern = shown:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", ".-")
  if out:find("^" .. pattern .. "$") then return end
  error(("the page shows\n%sbut it printed\n%s"):format(shown, out), 0)
end

-- With `shown`, the command may also report a fault, since the page then shows that.
local function run_command(line, shown, page)
  line = line:gsub("%s+#[^\n]*", "")
  if line:find "^%s*$" or line:find "^#" or is_run_elsewhere(line) then return end
  -- A replay may need what the window would have recorded.
  local windowed = line:find "^lope%-play" or page.left_out and line:find "^lope replay"
  if windowed and lacks_window(page.folder) then
    page.left_out = window_trouble
  elseif is_synopsis(line) then
    check_synopsis(line, page.folder)
  elseif shown and shown ~= "" then
    local out, status = shell.run(ending(line), page.folder)
    shell.check_output(out, shown)
    if status > 1 then error(("'%s' ended with status %d"):format(line, status), 0) end
  else
    local out = succeed(ending(line), page.folder)
    if shown then shell.check_output(out, shown) end
  end
end

local function joined(text) return (text:gsub("\\\n%s*", "")) end

function shell.sh(block, page)
  -- A synopsis may go on over indented lines.
  for line in joined(block.text):gsub("\n%s+%[", " ["):gmatch "[^\n]+" do
    run_command(line, nil, page)
  end
end

function shell.console(block, page)
  if not block.text:find "^%$ " then error("a console block starts with '$ '", 0) end
  for part in ("\n" .. joined(block.text)):gsub("\n%$ ", "\n\0"):gmatch "\0([^\0]*)" do
    local line, shown = part:match "^([^\n]*)\n(.*)$"
    run_command(line, (shown:gsub("\n\n+$", "\n")), page)
  end
end

return shell
