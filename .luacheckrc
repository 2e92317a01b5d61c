std = "lua54"
max_line_length = 100

-- Scenes, tunings and behaviours are given `lope`.
files["lua"] = { read_globals = { "lope" } }
-- A callback in an example names all of its arguments, to show what it is given.
files["examples"] = { read_globals = { "lope" }, unused_args = false }
-- A tuning file's settings are its globals.
files["examples/**/horse.lua"] = { allow_defined_top = true, ignore = { "131" } }
-- Definitions have no bodies.
files["lua/types"] = { globals = { "lope" }, unused = false }
-- It hands LuaUnit its options.
files["tests/lua/run.lua"] = { globals = { "arg" } }
