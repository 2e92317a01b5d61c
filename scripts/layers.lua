-- Checks that each folder under src/ includes only the folders before it.
-- Usage: lua5.4 scripts/layers.lua FILE...

local ORDER = [[
  include base tuning gravity path steer collide walk nav mover avoid camera durable world
  snapshot net migrations formats adapters script cli play
]]
local PUBLIC_ONLY = { include = true, cli = true, play = true }
-- The window shares these with the command. They too use the public headers alone, but for the
-- container of stored files and the migration of recordings.
local SHARED = {
  ["base/bytes.h"] = "cli",
  ["cli/clock.h"] = "play",
  ["cli/command.h"] = "play",
  ["cli/geometry.h"] = "play",
  ["cli/list.h"] = "play",
  ["cli/net.h"] = "play",
  ["cli/output.h"] = "play",
  ["cli/paths.h"] = "play",
  ["cli/reasons.h"] = "play",
  ["cli/recorder.h"] = "play",
  ["cli/saves.h"] = "play",
  ["cli/stage.h"] = "play",
  ["cli/text.h"] = "play",
  ["migrations/recording_1.h"] = "cli",
  ["migrations/snapshot_1.h"] = "snapshot",
}
local LUA_HEADERS = { ["lua.h"] = true, ["lauxlib.h"] = true, ["lualib.h"] = true }

local rank, count = {}, 0
for folder in ORDER:gmatch "%S+" do
  count = count + 1
  rank[folder] = count
end

-- What is wrong with including `header` from `folder`, if anything.
local function objection(folder, header)
  local other = header:match "^([^/]+)/"
  if header:find "%.%./" then return "'..' hides which folder it is in" end
  if LUA_HEADERS[header:match "[^/]*$"] and folder ~= "script" then
    return "only src/script knows Lua"
  end
  if (other == "recastnavigation" or header == "lope/detour.h") and folder ~= "adapters" then
    return "only src/adapters knows Detour"
  end
  if (other == "Jolt" or header == "lope/jolt.h") and folder ~= "adapters" then
    return "only src/adapters knows Jolt"
  end
  if other == "cglm" and PUBLIC_ONLY[folder] then return "cglm is private to the library" end
  if header == "lope/script.h" and rank[folder] < rank.script then
    return "the core knows no scripts"
  end
  if not rank[other] or other == folder or SHARED[header] == folder then return nil end
  if PUBLIC_ONLY[folder] then return "it may use the public headers alone" end
  if rank[other] > rank[folder] then return ("%s comes after %s"):format(other, folder) end
end

local clean = true

local function report(file, line, message)
  print(("%s:%d: %s"):format(file, line, message))
  clean = false
end

local function check(file, folder)
  local number = 0
  for line in io.lines(file) do
    number = number + 1
    local header = line:match '^%s*#%s*include%s*[<"]([^>"]+)'
    local reason = header and objection(folder, header)
    if reason then report(file, number, ("includes %s, but %s"):format(header, reason)) end
  end
end

for _, file in ipairs(arg) do
  local folder = file:match "src/([^/]+)/"
  if rank[folder] then
    check(file, folder)
  else
    report(file, 1, "its folder has no place in the order of scripts/layers.lua")
  end
end
os.exit(clean)
