-- Counts test cases in Meson's testlog.json files, where each line holds one program's TAP output.
-- Meson itself counts only programs. Usage: lua5.4 tests/tally.lua LOG...

local counts = { passed = 0, failed = 0, skipped = 0 }

-- A string member of a JSON line. Of its escapes, only the line breaks matter here.
local function member(record, key)
  local plain = record:gsub("\\(.)", { n = "\n", t = " ", ['"'] = "'", ["\\"] = "/" })
  return plain:match('"' .. key .. '": "([^"]*)"') or ""
end

local function outcome(line)
  if not (line:find "^ok " or line:find "^not ok ") then return nil end
  return line:find "# SKIP" and "skipped" or line:find "^ok" and "passed" or "failed"
end

local function count_program(record)
  local name, failed_before, cases = member(record, "name"), counts.failed, 0
  for line in member(record, "stdout"):gmatch "[^\n]+" do
    local kind = outcome(line)
    if kind then
      counts[kind], cases = counts[kind] + 1, cases + 1
      local detail = line:match "# SKIP%s*(.*)" or line:match "ok[%s%d-]*(.*)"
      if kind ~= "passed" then print(("%s in %s: %s"):format(kind, name, detail)) end
    end
  end
  -- A crash, a leak or a timeout need not leave a "not ok" behind.
  local result = cases == 0 and "it ran no test" or member(record, "result")
  if result ~= "OK" and counts.failed == failed_before then
    counts.failed = counts.failed + 1
    print(("failed in %s: %s"):format(name, result))
  end
end

for _, log in ipairs(arg) do
  for record in io.lines(log) do
    count_program(record)
  end
end

local skipped = counts.skipped > 0 and (", %d skipped"):format(counts.skipped) or ""
print(("%d passed, %d failed%s"):format(counts.passed, counts.failed, skipped))
os.exit(counts.passed > 0 and counts.failed == 0)
