-- The manual says what the product does. Every code block in README.md and docs/ is run, in order,
-- in a scratch folder for its page that holds a copy of examples/. By the block's kind:
--
--   lua         If it starts with `-- name.lua`, it is saved under that name and played. Others run
--               among the globals of manual/prelude.lua. `--> text` is a line that it must print.
--   lua wrong   The same, but it must be refused.
--   sh          Each line must succeed, with `lope` on the PATH. `--watch` and a window are ended
--               for it. A synopsis is held against `--help`. What CI runs anyway is not run again.
--   console     Each `$ command` must print what follows it, where `...` stands for any text.
--   c           It is compiled: as it stands if it has a `main`, else after manual/prelude.h.
--   gdscript    It is compiled in Godot, by tests/godot/test_scripts.gd.
--   js          It is run in Node.js, by tests/packages/web/manual.test.js.
--   json        It is parsed.
--   text        Output or pseudocode, which is not run.
--
-- A block of any other kind, or of none, fails.

local lu = require "luaunit"
local pages = require "manual.pages"
local runner = require "manual.runner"
local system = require "system"

local tests = {}

function tests.test_the_settings_page_is_what_its_script_writes()
  local page = system.output {
    "env",
    "LUA_CPATH=" .. package.cpath,
    arg[-1],
    system.root .. "/scripts/settings_page.lua",
  }
  lu.assertEquals(
    system.read(system.root .. "/docs/settings.md"),
    page .. "\n",
    "run scripts/redraw"
  )
end

-- As GitHub makes them.
local function anchors_of(text)
  local anchors = {}
  for heading in ("\n" .. text):gmatch "\n#+ ([^\n]+)" do
    anchors[heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

function tests.test_every_link_leads_to_a_file_and_its_heading()
  for _, page in ipairs(pages.list()) do
    for target, anchor in pages.read(page):gmatch "%]%(([%w./_-]*)#?([%w_-]*)%)" do
      local text = pages.read(target == "" and page or (page:match "^docs/" or "") .. target)
      lu.assertTrue(anchor == "" or anchors_of(text)[anchor], ("%s: #%s"):format(page, anchor))
    end
  end
end

for _, page in ipairs(pages.list()) do
  tests["test_the_blocks_of_" .. page:match "([^/]*)%.md$"] = function()
    local failures, left_out = runner.run(page, pages.read(page))
    if #failures > 0 then lu.fail(table.concat(failures, "\n")) end
    lu.skipIf(left_out, left_out)
  end
end

function tests.test_a_wrong_block_of_each_kind_fails()
  for _, case in ipairs {
    { "", "anything", "kind ''" },
    { "python", "pass", "kind 'python'" },
    { "lua", "horse:goto_ { 1, 0, 0 }", "goto_" },
    { "lua", "print(1 + 1) --> 3", "but it printed\n2" },
    { "lua", "-- a.lua\nturn_rat = 3", "turn_rat" },
    { "lua", "-- a.lua\nreturn { update = function(mover) mover:fly() end }", "fly" },
    { "lua", "-- a.lua\nreturn function(world) world:add_box {} end", "size" },
    { "lua wrong", "-- a.lua\nturn_rate = 3", "should be refused" },
    { "sh", "lope run nowhere.lua", "nowhere.lua" },
    { "sh", "lope run nowhere.lua --watch", "ended with status" },
    { "sh", "lope run SCENE [--fast]", "--fast" },
    { "sh", "scripts/nothing", "scripts/nothing" },
    { "console", "$ lope run meadow.lua\ncow: ...", "but it printed\nhorse" },
    { "c", "lope_world_step(world);", "lope_world_step" },
    { "json", "{ 1 }", "exit status" },
  } do
    local failures = runner.run("page.md", ("# Page\n\n```%s\n%s\n```\n"):format(case[1], case[2]))
    lu.assertStrContains(failures[1] or "it passed: " .. case[1], "page.md:3: ")
    lu.assertStrContains(failures[1], case[3])
  end
  lu.assertEquals(#runner.run("page.md", "Indented:\n\n    world:step(1)\n"), 1)
end

return tests
