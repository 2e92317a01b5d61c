-- A host's world reaches Lua only as a scene's argument.
return function(world) package.loaded.jolt_stage.opened = world end
