---@meta _
-- Roles and packets.

---@alias lope.Role "authority"|"predicted"|"remote"

---@alias lope.PacketKind
---| "input" from a predicted mover to its authority
---| "state" from an authority back to its predicted mover
---| "pose" from an authority to its remote copies

---@class lope.RoleOptions
---@field client? boolean authority: a client drives the mover
---@field inputs? string[] the names of `set_input` that travel; the same at both ends
---@field input_limit? number those inputs are clamped to plus or minus this; default 1
---@field patience? number authority: seconds that it waits for input; default 0.3
---@field smoothing? number seconds in which 63% of a correction is drawn; default 0.1
---@field delay? number remote: seconds behind its newest pose; default 0.1
---@field extrapolation? number remote: seconds that it goes on without poses; default 0.25
---@field [string] lope.NoSuchKey

---Counts since the mover's role was set.
---@class lope.NetworkFacts
---@field corrections integer predicted
---@field replayed_ticks integer predicted
---@field guessed_ticks integer authority: run without input, because none came
---@field dropped_inputs integer authority: never run, because they came too late or too fast
---@field waiting_inputs integer not yet run by the authority
---@field agreed boolean by the last comparison, both ends have the same bits
---@field behind number predicted: seconds that the server's clock was ahead when its input arrived
---@field error number metres between where the mover is drawn and where it is
---@field extrapolated number remote: seconds past its newest pose
