-- lua-language-server, set up as the manual says, passes the examples and flags mistakes in them.

local lu = require "luaunit"
local pages = require "manual.pages"
local system = require "system"

local function server()
  local search = "ls -d $PWD/.tools/lua-language-server-*/bin/lua-language-server"
  local found = system.run(search .. " || command -v lua-language-server", system.root)
  lu.skipIf(found.status ~= 0, "needs lua-language-server: scripts/lint installs it")
  return found.out:match "[^\n]+"
end

-- A designer's folder: the wolf and the rider, and the manual's .luarc.json.
local function designers_folder()
  local folder = system.folder()
  system.output({ "cp", "-R", "wolf", "rider", folder.path }, system.root .. "/examples")
  for _, block in ipairs(pages.blocks(pages.read "docs/lua.md")) do
    if block.kind == "json" then
      local config = block.text:gsub("/usr/local/share/lope/types", system.root .. "/lua/types")
      system.write(folder.path .. "/.luarc.json", config)
    end
  end
  return folder
end

-- The set of "file:line" that it warns of.
local function warnings(folder)
  local logs <close> = system.folder()
  local words = { server(), "--check", ".", "--checklevel", "Warning", "--logpath", logs.path }
  local out, places = system.run(words, folder.path).out, {}
  lu.assertStrContains(out, "Diagnosis complete")
  for place in out:gsub("\27%[[%d;]*m", ""):gmatch "([%w_/]+%.lua:%d+):%d+ %[" do
    places[place] = true
  end
  return places
end

local MISTAKES = {
  { "wolf/wolf.lua", "turn_rate = 160", "turn_rat = 160" },
  { "wolf/forest.lua", "add_plane", "add_plain" },
  { "wolf/forest.lua", "center =", "centre =" },
  { "wolf/forest.lua", "distance =", "distanse =" },
  { "wolf/hunt.lua", "mover:sees", "mover:see" },
  { "wolf/hunt.lua", "loop =", "lop =" },
  { "wolf/hunt.lua", "steering:limit_gait", "steering:limit_gate" },
  { "wolf/hunt.lua", "mover:stop%(%)", "mover:set { max_sped = 0 }" },
  { "wolf/hunt.lua", "arrive = function%(%)", "land = function(_, event) print(event.sped)" },
  { "rider/horse.lua", "acceleration = 5", "acceleration = os.time()" },
  { "rider/paddock.lua", '"horse.lua"', "{ flee = { rang = 3 } }" },
  { "rider/stamina.lua", "mover.gait", "mover.gate" },
  { "rider/stamina.lua", "start =", "begin =" },
  { "rider/stamina.lua", "enter =", "entry =" },
  { "rider/rider.lua", "mover:set_input%b()", "mover:scale { gravty = 2 }" },
}

local tests = {}

function tests.test_the_examples_are_clean()
  local folder <close> = designers_folder()
  lu.assertEquals(warnings(folder), {})
end

function tests.test_each_mistake_is_flagged_on_its_line()
  local folder <close>, expected = designers_folder(), {}
  for _, mistake in ipairs(MISTAKES) do
    local path = folder.path .. "/" .. mistake[1]
    local text = system.read(path)
    local _, breaks = text:sub(1, (assert(text:find(mistake[2]), mistake[2]))):gsub("\n", "")
    system.write(path, (text:gsub(mistake[2], mistake[3], 1)))
    expected[mistake[1] .. ":" .. breaks + 1] = true
  end
  lu.assertEquals(warnings(folder), expected)
end

return tests
