-- The manual says what the product does.

local lu = require "luaunit"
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

function tests.test_every_link_leads_to_a_file()
  local pages = { "README.md" }
  for _, name in ipairs(system.list(system.root .. "/docs")) do
    pages[#pages + 1] = name:find "%.md$" and "docs/" .. name or nil
  end
  for _, page in ipairs(pages) do
    for target in system.read(system.root .. "/" .. page):gmatch "%]%(([%w./_-]+)[#)]" do
      system.read(("%s/%s%s"):format(system.root, page:match "^docs/" or "", target))
    end
  end
end

return tests
