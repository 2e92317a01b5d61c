std = "lua54"
max_line_length = 100

-- Scenes, tunings and behaviours are given these.
files["lua"] = { read_globals = { "lope", "host" } }
files["tests/same_bits"] = files["lua"]
files["tests/fuzz"] = files["lua"]
files["tests/kept"] = files["lua"]
files["tests/soak"] = files["lua"]
-- A callback in an example names all of its arguments, to show what it is given.
files["examples"] = { read_globals = { "lope", "host" }, unused_args = false }
-- A tuning file's settings are its globals.
files["examples/**/horse.lua"] = { allow_defined_top = true, ignore = { "131" } }
files["examples/**/hero.lua"] = files["examples/**/horse.lua"]
files["examples/godot"] = files["examples/**/horse.lua"]
files["examples/wolf/wolf.lua"] = files["examples/**/horse.lua"]
files["examples/planets/camera.lua"] = files["examples/**/horse.lua"]
files["examples/sheepdog/dog.lua"] = files["examples/**/horse.lua"]
files["examples/sheepdog/sheep.lua"] = files["examples/**/horse.lua"]
-- Definitions have no bodies, and an annotation cannot be broken over lines.
files["lua/types"] = { globals = { "lope", "host" }, unused = false, ignore = { "111" } }
files["lua/types/events.lua"] = { max_line_length = false }
-- It hands LuaUnit its options.
files["tests/lua/run.lua"] = { globals = { "arg" } }
