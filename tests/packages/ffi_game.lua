-- For LuaJIT: loads the library named by LIBRARY, plays SCENE, and prints where the horse is.
local ffi = require "ffi"

ffi.cdef [[
typedef struct { double x, y, z; } point;
typedef struct { uint64_t id; } mover;
void *lope_world_create(const void *def, void *error);
void *lope_script_create(void *world, const void *def, void *error);
bool lope_script_run_scene(void *script, const char *file, void *error);
bool lope_world_step(void *world, double seconds, void *error);
mover lope_world_find(void *world, const char *name);
point lope_mover_position(void *world, mover mover);
]]

local lope = ffi.load(os.getenv "LIBRARY")
local world = lope.lope_world_create(nil, nil)
local script = lope.lope_script_create(world, nil, nil)
assert(lope.lope_script_run_scene(script, os.getenv "SCENE", nil))
for _ = 1, 240 do
  assert(lope.lope_world_step(world, 1 / 60, nil))
end
local feet = lope.lope_mover_position(world, lope.lope_world_find(world, "horse"))
print(feet.x, feet.y, feet.z)
