---@meta _
-- Pathfinding: navigation surfaces, and routes.

---@class lope.World
local World = {}

---Where one kind of body can walk. A surface does the job of a navmesh.
---@class lope.Surface
---@field valid boolean false once it is removed, or replaced by another for the same body
---@field node_count integer
---@field island_count integer parts with no way between them
---@field spacing number metres between nodes
---@field range number `math.huge` for none
---@field snap number how far a start or a goal may be from the surface
---@field surveyed integer nodes that have been checked or walked from, by the build and all repairs
---@field repairing boolean the surface has yet to catch up with a change of solids or of its body
local Surface = {}

---@return string bytes for `world:load_navigation`
function Surface:save() end

function Surface:remove() end

---@class lope.NavigationOptions
---@field tuning? lope.Tuning|lope.Mover whose body; default one surface for each kind of mover
---@field from? lope.VecLike[]|lope.VecLike the seed points; default the movers' feet
---@field range? number from the nearest seed; default 100 m with a plane, else no limit
---@field snap? number default 3 m, or the body's height or length
---@field max_nodes? integer default 1,000,000
---@field [string] lope.NoSuchKey

---Builds a surface. From then on, `go_to` takes routes.
---@param options? lope.NavigationOptions
---@return lope.Surface
function World:build_navigation(options) end

---@class lope.SurfaceFile
---@field file string

---@param source string|lope.SurfaceFile the bytes of `surface:save()`, or a file that holds them
---@return lope.Surface
function World:load_navigation(source) end

---@return lope.Surface[] surfaces oldest first
function World:surfaces() end

---@alias lope.NoRoute "no_surface"|"start_off_surface"|"goal_off_surface"|"unreachable"

---A path on the ground that such a body can drive.
---@param from lope.VecLike|lope.Mover
---@param to lope.VecLike|lope.Mover
---@param tuning? lope.Tuning|lope.Mover default `from`, if that is a mover
---@return lope.Path?
---@return lope.NoRoute? reason
function World:route(from, to, tuning) end
