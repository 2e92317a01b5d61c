-- Files as editors and other programs save them, and files beyond the limits.

local lope = require "lope"
local lu = require "luaunit"
local files = require "files"
local system = require "system"

local tests = {}

local GAME = {
  ["scène.lua"] = [[
return function(world)
  world:add_mesh { file = "pré.obj" }
  world:add_mover { name = "Zoë", tuning = "bête.lua", position = { 0, 0.5, 0 } }
end
]],
  ["bête.lua"] = '-- très vite\nmax_speed = 4.5\nbehaviours = { "allée.lua" }\n',
  ["allée.lua"] = "return {\n  start = function(mover) mover:go_to { 2.5, 0.5, -3.5 } end,\n}\n",
  ["pré.obj"] = "# un pré\n" .. files.floor(0.5, 9.5),
}

local function play(save)
  local folder <close>, world = files.folder(), lope.world()
  for name, text in pairs(GAME) do
    folder("jeu d'été/" .. name, save(text))
  end
  world:run_scene(folder "jeu d'été/scène.lua")
  lu.assertEquals(#files.run(world, 120, "arrive"), 1)
  local mover = world:find "Zoë"
  files.near(mover.position, lope.vec(2.5, 0.5, -3.5), 0.26)
  return { mover:get "max_speed", mover.position:unpack() }
end

local function recoded(format, mark)
  return function(text)
    return (
      (mark .. text):gsub(utf8.charpattern, function(c) return format:pack(utf8.codepoint(c)) end)
    )
  end
end

local function as_it_is(text) return text end

function tests.test_every_form_gives_the_clean_result()
  local clean = play(as_it_is)
  lu.assertEquals(clean[1], 4.5)
  for name, save in pairs {
    mark = function(text) return "\u{feff}" .. text end,
    crlf = function(text) return (text:gsub("\n", "\r\n")) end,
    cr = function(text) return (text:gsub("\n", "\r")) end,
    no_last_newline = function(text) return text:sub(1, -2) end,
    shebang = function(text) return "#!lope\n" .. text end,
    utf16 = recoded("<I2", "\u{feff}"),
    utf16_big_endian = recoded(">I2", "\u{feff}"),
    utf32 = recoded("<I4", "\u{feff}"),
    latin1_comment = function(text)
      return (text:find "^[#v]" and "#" or "--") .. " caf\xe9\n" .. text
    end,
  } do
    lu.assertEquals(play(save), clean, name)
  end
end

function tests.test_a_host_in_a_decimal_comma_locale()
  if not os.getenv "LOCPATH" then
    local folder <close> = files.folder()
    local made = system.run { "localedef", "-i", "de_DE", "-f", "UTF-8", folder "de" }
    lu.skipIf(made.status ~= 0, "needs localedef and the locale de_DE")
    local again = { arg[-1], arg[0], "saved_files", "decimal_comma_locale" }
    return system.output { "env", "LOCPATH=" .. folder "", table.unpack(again) }
  end
  local clean = play(as_it_is)
  local _ <close> = setmetatable({}, { __close = function() os.setlocale "C" end })
  lu.assertEquals({ os.setlocale "de", tostring(1.5) }, { "de", "1,5" })
  lu.assertEquals(play(as_it_is), clean)
  files.refused(function() lope.steering { max_slope = 99.5 } end, "max_slope is 99.5,")
end

local function refused(name, text, ...)
  local folder <close> = files.folder { [name] = text }
  local world, path = lope.world(), folder(name)
  if text == "" then system.output { "truncate", "-s", "600M", path } end
  files.refused(function()
    if name:find "obj$" then return world:add_mesh { file = path } end
    return world:add_mover { tuning = path }
  end, name, ...)
end

function tests.test_utf16_with_no_mark_is_refused_with_the_cause()
  local unmarked = recoded("<I2", "")
  refused("a.lua", unmarked "max_speed = 3", "UTF-16", "no byte-order mark", "save it as UTF-8")
  refused("a.obj", unmarked "v 0 0 0", "UTF-16", "no byte-order mark", "save it as UTF-8")
end

function tests.test_a_file_past_a_limit_is_refused_with_the_limit()
  refused("a.lua", "", "16 MB")
  refused("a.obj", "", "512 MB")
  refused("a.lua", "gaits = " .. ("{"):rep(1e5) .. ("}"):rep(1e5), "nests too deeply")
  refused("a.lua", "gaits = " .. ("{"):rep(40) .. ("}"):rep(40), "32 tables deep")
  refused("a.lua", "local t = {} for _ = 1, 30 do t = { t, t } end gaits = t", "100000 values")
  refused("a.lua", "gaits = { " .. ("1,"):rep(2e5) .. "}", "250000 words")
  refused("a.obj", "v 0 0 0\nf" .. (" 1"):rep(100001), ":2: ", "100000 corners")
  refused("a.obj", "v 0 0 0\n" .. ("f" .. (" 1"):rep(1e5) .. "\n"):rep(101), "10000000 triangles")
end

function tests.test_what_is_not_a_file_is_refused()
  local folder <close> = files.folder()
  system.output { "mkfifo", folder "pipe.lua" }
  files.refused(function() lope.steering(folder "pipe.lua") end, "not a plain file")
  files.refused(function() lope.steering(("a/"):rep(1e6) .. ".lua") end, "cannot read")
end

return tests
