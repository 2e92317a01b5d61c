-- lope.vec

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local vec, near, refused = lope.vec, files.near, files.refused
local tests = {}

function tests.test_arithmetic()
  local a, b = vec(1, 2, 3), vec(4, 6, 8)
  lu.assertTrue(a + b == vec(5, 8, 11))
  lu.assertTrue(b - a == vec(3, 4, 5))
  lu.assertTrue(a * 2 == vec(2, 4, 6))
  lu.assertTrue(2 * a == vec(2, 4, 6))
  lu.assertTrue(b / 2 == vec(2, 3, 4))
  lu.assertTrue(-a == vec(-1, -2, -3))
  lu.assertFalse(a == b)
  lu.assertFalse(a == lope.frame())
end

function tests.test_measures()
  lu.assertEquals(vec(2, 3, 6):length(), 7)
  lu.assertEquals(vec(1, 1, 1):distance { 3, 4, 7 }, 7)
  lu.assertEquals(vec(1, 2, 3):dot { 4, -5, 6 }, 12)
  near(vec(0, 3, 4):unit(), { 0, 0.6, 0.8 })
  near(vec(1, 2, 3):lerp({ 3, 2, -1 }, 0.25), { 1.5, 2, 2 })
  lu.assertEquals({ vec(1, 2, 3):unpack() }, { 1, 2, 3 })
end

function tests.test_space_is_right_handed()
  near(vec(1, 0, 0):cross { 0, 1, 0 }, { 0, 0, 1 })
  near(vec(0, 0, -1):rotate({ 0, 5, 0 }, 90), { -1, 0, 0 })
end

function tests.test_the_unit_of_nothing_is_nothing() lu.assertTrue(vec():unit() == vec(0, 0, 0)) end

function tests.test_tables_go_where_vectors_go()
  lu.assertTrue(vec(1, 1, 1) + { 1, 2, 3 } == vec(2, 3, 4))
  lu.assertTrue({ x = 1, y = 2, z = 3 } - vec(1, 1, 1) == vec(0, 1, 2))
  lu.assertTrue(vec { x = 1, y = 2, z = 3 } == vec { 1, 2, 3 })
end

function tests.test_it_keeps_a_millimetre_at_100_km()
  lu.assertAlmostEquals((vec(100000.001, 0, 0) - vec(100000, 0, 0)).x, 0.001, 1e-10)
end

function tests.test_it_is_immutable()
  local v = vec(1, 2, 3)
  refused(function() v.x = 5 end, "immutable", "lope.vec")
  lu.assertEquals({ v.x, v.y, v.z }, { 1, 2, 3 })
end

function tests.test_it_prints()
  lu.assertEquals(tostring(vec(1, -2.5, -0.0)), "vec(1, -2.5, 0)")
  lu.assertEquals("at " .. vec(1, 2, 3), "at vec(1, 2, 3)")
end

function tests.test_no_operation_gives_nan_or_infinity()
  local huge = vec(1e308, 0, 0)
  refused(function() return vec(0 / 0, 0, 0) end, "'x'", "finite", "NaN")
  refused(function() return vec(0, math.huge, 0) end, "'y'", "finite")
  refused(function() return vec(1, 2, 3) / 0 end, "zero")
  refused(function() return vec(1, 2, 3) * math.huge end, "finite")
  refused(function() return huge + huge end, "finite")
  refused(function() return huge:length() end, "finite")
  refused(function() return huge:unit() end, "finite")
  refused(function() return huge:dot(huge) end, "finite")
  refused(function() return vec(1, 0, 0):rotate({ 0, 0, 0 }, 10) end, "axis", "zero")
end

function tests.test_wrong_operands_are_named()
  refused(function() return vec(1, 2) end, "'z'", "nil")
  refused(function() return vec("1", 2, 3) end, "'x'", 'the string "1"')
  refused(function() return vec(1, 2, 3) + 1 end, "expected a vector", "the number 1")
  refused(function() return vec(1, 2, 3) * vec(1, 2, 3) end, ":dot")
  refused(function() return 1 / vec(1, 2, 3) end, "expected a vector")
end

return tests
