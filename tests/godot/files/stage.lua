local shape = "dais"

return function(world)
  world:add_mesh { file = shape .. ".obj" }
  world:add_mesh { file = "ledge.gltf" }
end
