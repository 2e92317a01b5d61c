-- Every order ends, an arrival is real, and a body gives up only where it cannot get there.
-- LOPE_SEEDS tries more crossings, and LOPE_SEED only one.

local lu = require "luaunit"
local run_trial = require "order_trial"

local tests = {}

local SEEDS, ONLY = tonumber(os.getenv "LOPE_SEEDS") or 3000, tonumber(os.getenv "LOPE_SEED")

function tests.test_every_order_ends_as_it_should()
  local faults, endings = {}, {}
  for seed = ONLY or 1, ONLY or SEEDS do
    local ending, fault, trial = run_trial(seed)
    endings[ending] = true
    if fault then table.insert(faults, trial.title .. ": " .. fault) end
  end
  lu.assertEquals(faults, {})
  if not ONLY then lu.assertTrue(endings.arrive and endings.fell and endings.swept_away) end
end

return tests
