---@meta _
-- Pathfinding: navigation surfaces, and routes.

---@class lope.World
local World = {}

---Where one kind of body can walk. A surface does the job of a navmesh.
---@class lope.Surface
---@field valid boolean false once it is removed, or replaced by another for the same body
---@field node_count integer regions
---@field island_count integer parts with no way between them
---@field spacing number the finest detail that a build resolves, which is the body's radius
---@field range number `math.huge` for none
---@field snap number how far a start or a goal may be from the surface
---@field surveyed integer regions that have been checked or built, by the build and all repairs
---@field repairing boolean the surface is not yet built, or has yet to catch up with a change
---@field progress number an estimate of the share of that work which is done; 1 when there is none
---@field streamed boolean the game says which tiles it has
---@field tile_size number metres along each side of a tile
---@field tile_count integer tiles that are built
---@field tiles_left integer tiles that are known to need building or checking
local Surface = {}

---Does at once all the building and repair that is left.
function Surface:finish() end

---The point of the surface that is nearest a point.
---@param point lope.VecLike|lope.Mover
---@param within? number default `snap`; may be `math.huge`
---@param mover? lope.Mover whose `costs` the point respects; default the first argument, if a mover
---@return lope.Vec?
function Surface:nearest(point, within, mover) end

---A point within `radius` of another, on the island that is nearest it. It draws on the stream of
---a script's `math.random`, so it rolls back.
---@param near lope.VecLike|lope.Mover
---@param radius number
---@param mover? lope.Mover whose `costs` the point respects; default the first argument, if a mover
---@return lope.Vec?
function Surface:random_point(near, radius, mover) end

---A convex piece of the ground that the body's feet can be on.
---@class lope.Region
---@field corners lope.Vec[] anticlockwise from above
---@field borders boolean[] whether the edge from each corner is a wall or a ledge
---@field up lope.Vec
---@field island? integer from 1; nil while the surface is `repairing`
---@field material? string

---@return lope.Region[]
function Surface:regions() end

---@return string bytes for `world:load_navigation`
function Surface:save() end

---The name of a tile, such as "3_-2_0_0".
---@alias lope.Tile string

---@return lope.Tile[] tiles those that the surface has, or is to build
function Surface:tiles() end

---@param min lope.VecLike
---@param max lope.VecLike
---@return lope.Tile[] tiles those that may hold ground in the box, built or not
function Surface:tiles_in(min, max) end

---Has a tile of a streamed surface built by the coming ticks, or by `finish`.
---@param tile lope.Tile
function Surface:build_tile(tile) end

---@param tile lope.Tile
---@return string bytes for `load_tiles`
function Surface:save_tile(tile) end

---Adds the tiles of a saved tile or surface to a streamed surface. Add their solids first.
---@param source string|lope.SurfaceFile the bytes, or a file that holds them
function Surface:load_tiles(source) end

---Frees a tile of a streamed surface.
---@param tile lope.Tile
function Surface:drop_tile(tile) end

function Surface:remove() end

---@class lope.NavigationOptions
---@field tuning? lope.Tuning|lope.Mover whose body; default one surface for each kind of mover
---@field from? lope.VecLike[]|lope.VecLike the seed points; default the movers' feet
---@field from_movers? boolean the movers' feet are seeds as well as `from`
---@field range? number from the nearest seed; default 100 m with a plane, else no limit
---@field snap? number default 3 m, or the body's height or length
---@field max_nodes? integer default 1,000,000
---@field background? boolean the call returns at once, and the ticks build the surface
---@field streamed? boolean the surface starts with no tiles, and has those that are built or loaded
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

---A ladder, door, lift or teleporter that routes may use.
---@class lope.Link
---@field valid boolean false once it is removed
---@field name string?
---@field kind string?
---@field from lope.Vec
---@field to lope.Vec
---@field cost number in metres of plain ground
---@field one_way boolean
---@field enabled boolean
local Link = {}

---@class lope.LinkChanges
---@field from? lope.VecLike
---@field to? lope.VecLike
---@field kind? string
---@field cost? number
---@field one_way? boolean
---@field enabled? boolean
---@field [string] lope.NoSuchKey

---@param changes lope.LinkChanges
function Link:set(changes) end

function Link:remove() end

---@class lope.LinkOptions
---@field from lope.VecLike where the feet are at one end
---@field to lope.VecLike and at the other
---@field kind? string for behaviours to read
---@field cost? number in metres of plain ground; default its length
---@field one_way? boolean default false
---@field enabled? boolean default true
---@field name? string
---@field [string] lope.NoSuchKey

---@param options lope.LinkOptions
---@return lope.Link
function World:add_link(options) end

---@return lope.Link[] links oldest first
function World:links() end
