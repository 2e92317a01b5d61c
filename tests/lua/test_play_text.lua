-- The text in lope-play's window, read from screenshots. The answers come from the shapes of the
-- letters, so they hold in any font. A character that has no font is a box with its number in it.

local lu = require "luaunit"
local files = require "files"
local system = require "system"

local PLAY = system.build .. "/src/play/lope-play"
local WIDTH, HEIGHT = 400, 720
local RED = "\xb4\x20\x2a" -- behind an error

local function need(command, reason)
  local there = system.run(command).status == 0
  lu.skipIf(not there and os.getenv "LOPE_FEATURES" ~= "enabled", reason)
  lu.assertTrue(there, reason)
end

-- The rows of pixels, three bytes to each, on an X server of its own and away from any desktop.
local function screenshot(scene)
  local folder <close> = files.folder { ["s.lua"] = "return function(world) " .. scene .. " end" }
  local line = "env -u WAYLAND_DISPLAY -u XMODIFIERS SDL_VIDEODRIVER=x11 XDG_RUNTIME_DIR=$PWD"
    .. " DBUS_SESSION_BUS_ADDRESS=unix:path=none DBUS_SYSTEM_BUS_ADDRESS=unix:path=none"
    .. " xvfb-run -a -f auth -s '-screen 0 %dx%dx24' %s s.lua --screenshot s.png"
  local result = system.run(line:format(WIDTH, HEIGHT, system.quote(PLAY)), folder "")
  lu.assertEquals(result.status, scene:find "error" and 1 or 0, result.out .. result.err)
  lu.assertNotStrContains(result.out .. result.err, "Pango")
  local pixels = system.run("pngtopnm s.png", folder "").out:match "^P6\n%d+ %d+\n255\n(.*)"
  local rows = {}
  for y = 1, HEIGHT do
    rows[y] = pixels:sub((y - 1) * 3 * WIDTH + 1, y * 3 * WIDTH)
  end
  return rows
end

-- The rows of the banner that shows an error.
local function banner(message)
  local rows = {}
  for _, row in ipairs(screenshot(("error(%q, 0)"):format(message))) do
    if row:sub(-3) == RED then rows[#rows + 1] = row end
  end
  lu.assertTrue(#rows > 0, "no banner")
  return rows
end

-- The first mover's name is in the top line, and the second's is over its head.
local function names(first, second)
  local scene = "world:add_plane() world:add_mover { name = '%s' }"
    .. " world:add_mover { name = '%s', position = { 1, 0, -3 } }"
  return table.concat(screenshot(scene:format(first, second)))
end

-- How many level strokes of a letter are at least 5 pixels long, and so no uprights.
local function count_strokes(letter)
  local count, within = 0, false
  for _, row in ipairs(banner((" "):rep(30) .. letter)) do
    local past_the_file_name = row:sub(3 * WIDTH // 4 + 1)
    local ink = past_the_file_name:gsub(
      ".(.).",
      function(green) return green:byte() > 110 and "#" or " " end
    )
    local long = ink:find(("#"):rep(5)) ~= nil
    count, within = count + (long and not within and 1 or 0), long
  end
  return count
end

local tests = {}

function tests.setUp()
  need({ "test", "-x", PLAY }, "lope-play is not built")
  need("command -v xvfb-run xauth && command -v pngtopnm", "needs Xvfb, xauth and netpbm")
end

function tests.test_an_accent_shows_however_it_is_encoded()
  local composed = names("Zo\u{eb}", "Ren\u{e9}")
  lu.assertTrue(composed == names("Zoe\u{308}", "Rene\u{301}"))
  lu.assertFalse(composed == names("Zo\u{e9}", "Ren\u{e9}"))
  lu.assertFalse(composed == names("Zo\u{eb}", "Ren\u{eb}"))
end

function tests.test_greek_and_cyrillic_letters_have_their_own_strokes()
  for letter, strokes in pairs { ["Ξ"] = 3, ["Π"] = 1, ["Ш"] = 1, ["Б"] = 3 } do
    lu.assertEquals(count_strokes(letter), strokes, letter)
  end
end

function tests.test_chinese_numerals_have_one_two_and_three_strokes()
  need("fc-list :lang=zh-cn | grep .", "needs a Chinese font")
  for strokes, numeral in ipairs { "一", "二", "三" } do
    lu.assertEquals(count_strokes(numeral), strokes)
  end
end

function tests.test_hebrew_runs_from_right_to_left()
  local alef, bet, left_to_right, pop = "\u{5d0}", "\u{5d1}", "\u{202d}", "\u{202c}"
  local word = table.concat(banner(alef .. bet))
  lu.assertTrue(word == table.concat(banner(left_to_right .. bet .. alef .. pop)))
  lu.assertFalse(word == table.concat(banner(bet .. alef)))
end

function tests.test_broken_bytes_are_replacement_characters_and_markup_is_text()
  lu.assertTrue(names([[a\xffb]], [[\xed\xa0\x80\xd0]]) == names("a\u{fffd}b", ("\u{fffd}"):rep(4)))
  lu.assertFalse(names("<span>a</span>", "&#98;") == names("a", "b"))
end

function tests.test_a_long_message_is_wrapped_and_leaves_room_for_the_game()
  local line = #banner "я"
  for _, piece in ipairs { "я", "я\u{2028}", "я\u{2029}" } do
    local lines = #banner(piece:rep(1000)) / line
    lu.assertTrue(lines > 4 and lines <= 6, lines)
  end
end

return tests
