-- Checks that each folder under src/ includes only the folders before it, and is not crowded.
-- Usage: lua5.4 scripts/layers.lua FILE...

local ORDER = [[
  include base tuning collide gravity path steer walk nav controller avoid agent pose
  mover camera durable world
  snapshot net migrations formats adapters script support plot stage cli play hosts
]]
-- Of the library, a tool may include only the public headers and src/base.
local TOOLS = { support = true, plot = true, stage = true, cli = true, play = true, hosts = true }
-- Each header here may also be included by the folder beside it.
local EXCEPTIONS = {
  ["migrations/recording_1.h"] = "stage",
  ["migrations/snapshot_1.h"] = "snapshot",
  ["migrations/surface_1.h"] = "world",
  ["script/assets/disk.h"] = "support",
}
local MAX_FILES = 40 -- in one folder, not counting its subfolders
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
  if other == "cglm" and folder == "include" then return "public headers need no cglm" end
  if header == "lope/script.h" and rank[folder] < rank.script then
    return "the core knows no scripts"
  end
  if not rank[other] or other == folder or EXCEPTIONS[header] == folder then return nil end
  if TOOLS[folder] and not TOOLS[other] and other ~= "base" then
    return "a tool uses the library through its public headers"
  end
  if folder == "play" and other == "cli" then return "what both programs need is in src/stage" end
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

local file_counts = {}

local function count_file(file)
  local parent = file:match "^(.*)/"
  file_counts[parent] = (file_counts[parent] or 0) + 1
  if file_counts[parent] == MAX_FILES + 1 then
    report(file, 1, ("%s has more than %d files; split it by job"):format(parent, MAX_FILES))
  end
end

for _, file in ipairs(arg) do
  count_file(file)
  local folder = file:match "src/([^/]+)/"
  if rank[folder] then
    check(file, folder)
  else
    report(file, 1, "its folder has no place in the order of scripts/layers.lua")
  end
end
os.exit(clean)
