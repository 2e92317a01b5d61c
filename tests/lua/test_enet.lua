-- The example server and its clients, on loopback. A busy machine may hold up any of them for any
-- time, so each test waits for what must come true in the end.

local lu = require "luaunit"
local system = require "system"

local SCENE = system.root .. "/examples/network/ferry.lua"
local BAD_LINE = "--delay 75 --jitter 50 --loss 10"
local PATIENCE = 60 -- s

local function path_of(program)
  local path = system.build .. "/examples/network/" .. program
  local built = system.run({ "test", "-x", path }).status == 0
  lu.skipIf(not built, "needs the example server and client: install libenet-dev")
  return path
end

local Process = {}
Process.__index = Process

-- It ends by itself in the end, should the test be killed.
local function start(program, options)
  local words = { system.quote(path_of(program)), system.quote(SCENE), options }
  local folder = system.folder { out = "" }
  local line = "echo $$; exec %s --seconds 600 >%s/out 2>&1"
  local pipe = assert(io.popen(line:format(table.concat(words, " "), folder.path)))
  return setmetatable({ pipe = pipe, id = pipe:read "l", folder = folder }, Process)
end

function Process:text() return system.read(self.folder.path .. "/out") end

function Process:signal(name) system.output(("kill -%s %s"):format(name, self.id)) end

-- Returns its exit status.
function Process:wait()
  self.status = self.status or select(3, self.pipe:close())
  return self.status
end

function Process:__close()
  if not self.status then system.run("kill -KILL " .. self.id) end
  self:wait()
end

local function eventually(processes, condition)
  local deadline = os.time() + PATIENCE
  while os.time() < deadline do
    local result = condition()
    if result then return result end
    system.output "sleep 0.05"
  end
  local texts = {}
  for index, process in ipairs(processes) do
    texts[index] = process:text():sub(-1500)
  end
  lu.fail("it never came true:\n" .. table.concat(texts, "\n----\n"))
end

function Process:says(pattern)
  return eventually({ self }, function() return self:text():match(pattern) end)
end

-- The horses in its last report, by name.
function Process:horses()
  local horses, report = {}, self:text():match ".* in\n(.*)" or ""
  for name, line in report:gmatch "(%a+): ([^\n]*)\n" do
    local x, y, z = line:match "^at (%S+) (%S+) (%S+),"
    horses[name] = { x = tonumber(x), y = tonumber(y), z = tonumber(z), line = line }
  end
  return horses
end

function Process:welcomes() return select(2, self:text():gsub("welcomed", "")) end

-- On top of the deck, which is half a metre thick, and at one spot of it.
local function together(a, b)
  return a
    and b
    and a.y == 0.25
    and b.y == 0.25
    and math.abs(a.x - b.x) + math.abs(a.z - b.z) < 0.03
end

-- The bits can only be the same on a moving deck if the clocks are in step.
local function all_agree(server, clients)
  for name, rider in pairs(clients) do
    local own, truth = rider:horses()[name], server:horses()[name]
    if not (own and truth and own.line:find "agreed" and truth.line:find "agreed") then
      return false
    end
    for _, client in pairs(clients) do
      if not together(own, client:horses()[name]) then return false end
    end
  end
  return true
end

local tests = {}

function tests.test_two_clients_on_a_bad_line_agree_with_the_server_after_a_shove()
  local server <close> = start("server", "--port 0 --shove 0.5 " .. BAD_LINE)
  local options = ("--port %s --ride 1.5 %s"):format(server:says "port (%d+)\n", BAD_LINE)
  local ash <close> = start("client", options)
  server:says "Ash is shoved"
  local bay <close> = start("client", options)
  lu.assertTrue(tonumber(bay:says "welcomed at (%S+) s") >= 0.5)
  server:says "Bay is shoved"
  for _, client in ipairs { ash, bay } do
    client:says "pivots [1-9]"
    -- A client that is held up for long enough learns of the shove from a new snapshot.
    eventually(
      { client },
      function() return client:text():find "corrections [1-9]" or client:welcomes() > 1 end
    )
  end
  eventually(
    { server, ash, bay },
    function() return all_agree(server, { Ash = ash, Bay = bay }) end
  )

  bay:signal "TERM"
  lu.assertEquals(bay:wait(), 0)
  ash:says "Bay left"
  server:signal "TERM"
  ash:says "the server has gone"
  lu.assertEquals({ server:wait(), ash:wait() }, { 0, 0 })
  lu.assertNotStrContains(server:text() .. ash:text() .. bay:text(), "packet")
end

function tests.test_a_client_whose_clock_has_parted_from_the_servers_gets_back_in_step()
  local server <close> = start("server", "")
  local ash <close> = start("client", "--port " .. server:says "port (%d+)\n" .. " --ride 0")
  ash:says "welcomed"
  ash:signal "STOP"
  local welcomes, time = ash:welcomes(), tonumber(server:text():match ".*\n(%S+) s:" or 0)
  server:says(("\n%.2f s:"):format(time + 3))
  ash:signal "CONT"
  eventually({ server, ash }, function()
    local since = ash:text():match ".*welcomed(.*)"
    return ash:welcomes() > welcomes and since:find "agreed" and all_agree(server, { Ash = ash })
  end)
end

function tests.test_a_port_that_is_taken_is_reported()
  local server <close> = start("server", "")
  local port = server:says "port (%d+)\n"
  local result = system.run { path_of "server", SCENE, "--port", port, "--seconds", 0 }
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.err, "cannot open port " .. port)
end

function tests.test_bad_options_are_explained()
  for _, case in ipairs {
    { "server", "", "the scene is missing" },
    { "server", "a.lua b.lua", "'b.lua' is a second scene" },
    { "server", "a.lua --ride 1", "unknown option '--ride'" },
    { "server", "a.lua --delay", "--delay needs a number" },
    { "server", "a.lua --delay 5ms", "--delay is '5ms', but must be a number from 0 to 300" },
    { "server", "a.lua --loss nan", "from 0 to 100" },
    { "server", "a.lua --jitter -1", "from 0 to 300" },
    { "server", "a.lua --port 65536", "from 0 to 65535" },
    { "server", "a.lua --port 1.5", "a whole number" },
    { "client", "a.lua", "--port must be the server's port" },
    { "client", "a.lua --shove 1", "unknown option '--shove'" },
  } do
    local result = system.run(system.quote(path_of(case[1])) .. " " .. case[2])
    lu.assertEquals(result.status, 2)
    lu.assertStrContains(result.err, case[3])
  end
  local result = system.run { path_of "server", "nowhere.lua" }
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.err, "nowhere.lua")
  lu.assertStrContains(system.output { path_of "client", "--help" }, "--ride")
end

return tests
