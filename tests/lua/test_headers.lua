-- The public headers are the reference, so each must say what a caller needs to know.

local lu = require "luaunit"
local system = require "system"

local tests = {}

local function each_header(check)
  local folder, count = system.root .. "/src/include/lope/", 0
  for _, name in ipairs(system.list(folder)) do
    local text = system.read(folder .. name)
    if text:find "\nLOPE_API " then
      check(name, text)
      count = count + 1
    end
  end
  lu.assertTrue(count > 15)
end

function tests.test_each_header_says_which_threads_may_call_it()
  each_header(function(name, text) lu.assertStrContains(text:lower(), "thread", false, name) end)
end

-- A comment may serve the few declarations that follow it with no line between.
function tests.test_each_function_has_a_comment()
  each_header(function(name, text)
    for paragraph in (text .. "\n\n"):gmatch "(.-)\n\n" do
      local call = paragraph:match "^LOPE_API [^(]-([%w_]+)%("
      lu.assertTrue(not call or call:find "_def_init$" ~= nil, ("%s: %s"):format(name, call))
    end
  end)
end

function tests.test_each_object_that_is_made_says_who_owns_it()
  each_header(function(name, text)
    for comment, kind, call in text:gmatch "/%*([^/]-)%*/\nLOPE_API (lope_[%w_]+) %*([%w_]+)%(" do
      local made = call:find "_create$"
        or call:find "_read$"
        or call:find "_load"
        or kind == "lope_tuning"
      local says = comment:find "owns" or comment:find "[Dd]estroy"
      lu.assertTrue(not made or says ~= nil, ("%s: %s"):format(name, call))
    end
  end)
end

return tests
