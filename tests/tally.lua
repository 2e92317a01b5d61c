-- Counts test cases in Meson's testlog.json files, where each line holds one program's TAP output.
-- Meson itself counts only programs. A log named *.tap is plain TAP.
-- Usage: lua5.4 tests/tally.lua LOG...

-- A case that is in several logs counts once, with its worst outcome.
local RANK = { passed = 1, skipped = 2, failed = 3 }
local outcomes = {}

-- A string member of a JSON line. Of its escapes, only the line breaks matter here.
local function member(record, key)
  local plain = record:gsub("\\(.)", { n = "\n", t = " ", ['"'] = "'", ["\\"] = "/" })
  return plain:match('"' .. key .. '": "([^"]*)"') or ""
end

local function outcome(line)
  if not (line:find "^ok " or line:find "^not ok ") then return nil end
  return line:find "# SKIP" and "skipped" or line:find "^ok" and "passed" or "failed"
end

local function note(program, case, kind, detail)
  local key = program .. "/" .. case
  if RANK[kind] <= (RANK[outcomes[key]] or 0) then return end
  outcomes[key] = kind
  if kind ~= "passed" then print(("%s in %s: %s"):format(kind, program, detail)) end
end

local function read_program(name, output, result)
  local cases, failed = 0, false
  for line in output:gmatch "[^\n]+" do
    local kind = outcome(line)
    if kind then
      cases, failed = cases + 1, failed or kind == "failed"
      note(name, cases, kind, line:match "# SKIP%s*(.*)" or line:match "ok[%s%d-]*(.*)")
    end
  end
  -- A crash, a leak or a timeout need not leave a "not ok" behind.
  if cases == 0 then result = "it ran no test" end
  if result ~= "OK" and not failed then note(name, "exit", "failed", result) end
end

local function read_tap(path, output)
  local cases = select(2, ("\n" .. output):gsub("\nn?o?t? ?ok ", ""))
  local planned = tonumber(output:match "\n1%.%.(%d+)")
  read_program(path, output, cases == planned and "OK" or "it did not run all that it planned")
end

for _, path in ipairs(arg) do
  local log <close> = io.open(path)
  if log and path:find "%.tap$" then
    read_tap(path, log:read "a")
  elseif log then
    for record in log:lines() do
      read_program(member(record, "name"), member(record, "stdout"), member(record, "result"))
    end
  else
    note(path, "log", "failed", "no tests were run")
  end
end

local counts = { passed = 0, failed = 0, skipped = 0 }
for _, kind in pairs(outcomes) do
  counts[kind] = counts[kind] + 1
end
local skipped = counts.skipped > 0 and (", %d skipped"):format(counts.skipped) or ""
print(("%d passed, %d failed%s"):format(counts.passed, counts.failed, skipped))
os.exit(counts.passed > 0 and counts.failed == 0)
