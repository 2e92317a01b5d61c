-- Runs one Lua block of the manual, in the folder of its page.
--
--   prelude.lua fragment FILE    runs it among the globals below
--   prelude.lua file FILE        plays it as the scene, behaviour, tuning or module that it is

-- luacheck: globals lope world horse player mover elapsed mouse_x mouse_y stick_x stick_y draw
lope = require "lope"
world = lope.world()

local how, file = arg[1], arg[2]

local function play()
  for _ = 1, world.valid and 300 or 0 do
    world:step(1 / 60)
    for _, event in ipairs(world:events()) do
      if event.name == "error" then error(event.message, 0) end
    end
  end
end

local function run_fragment()
  world:add_plane()
  horse = world:add_mover { name = "horse", tuning = "quadruped" }
  player = world:add_mover { name = "player", position = { 5, 0, 0 } }
  mover = horse
  elapsed, mouse_x, mouse_y, stick_x, stick_y = 1 / 60, 1, 0, 0, 1
  draw = function() end
  dofile(file)
end

local function all_within(keys, names)
  for key in pairs(keys) do
    if not names:find(" " .. key .. " ", 1, true) then return false end
  end
  return true
end

local function camera_keys()
  local names = " base "
  for _, setting in ipairs(lope.camera_settings()) do
    names = names .. setting.name .. " "
  end
  return names
end

local function is_module(keys)
  for _, value in pairs(keys) do
    if type(value) == "function" then return true end
  end
  return false
end

local function add(tuning)
  world:add_plane()
  world:add_mover({ tuning = tuning }):go_to { 3, 0, 1 }
end

local function run_file()
  local globals = setmetatable({}, { __index = _G })
  local result = assert(loadfile(file, "t", globals))() or globals
  if type(result) == "function" then
    world:run_scene(file)
  elseif all_within(result, " name params start update on states initial modes ") then
    add { base = "quadruped", behaviours = { file } }
  elseif all_within(result, camera_keys()) then
    world:add_camera { tuning = file }
  elseif not is_module(result) then
    add(file)
  end
end

(how == "file" and run_file or run_fragment)()
play()
