extends "res://tests/nodes_case.gd"
## Tunings and behaviours under res://, and what passes between them and GDScript.

const ECHO := """
return {
  params = { loudness = 1 },
  start = function(mover, params, state) state.heard = 0 end,
  on = {
    call = function(mover, event, params, state)
      state.heard = state.heard + params.loudness
      mover:emit("echo", event.data)
    end,
  },
}"""


## The watch goes by the clock. A slow machine only makes this take more steps.
func play_until(done: Callable) -> void:
	var start := Time.get_ticks_msec()
	while not done.call() and Time.get_ticks_msec() - start < 20000:
		OS.delay_msec(5)
		world.step(TICK)


func add_echo() -> LopeMover:
	write("echo.lua", ECHO)
	return add_mover({"tuning_file": write("parrot.lua", "behaviours = { 'echo.lua' }")})


func test_data_passes_to_a_behaviour_and_back() -> void:
	var mover := add_echo()
	var messages := record(mover.message)
	var data := {"at": Vector3(1, 2, 3), "who": mover, "list": [1, 2.5, "é", {"deep": true}], 7: {}}
	mover.send("call", data)
	mover.send("call", PackedInt32Array([4, 5]))
	mover.send("call")
	play(TICK)
	equal(messages, [["echo", data], ["echo", [4, 5]], ["echo", null]])


func test_params_and_state_are_read_and_written() -> void:
	var mover := add_echo()
	mover.params = {"echo": {"loudness": 3}}
	equal(mover.get_behaviours(), PackedStringArray(["echo"]))
	mover.send("call")
	play(TICK)
	mover.set_param("echo", "loudness", 10)
	mover.set_state("echo", "names", ["a"])
	mover.send("call")
	play(TICK)
	equal(mover.get_state("echo"), {"heard": 13, "names": ["a"]})
	mover.params = {}
	equal(mover.get_params("echo"), {"loudness": 1})


func test_a_state_that_is_a_list_keeps_its_items() -> void:
	write("tally.lua", "return { start = function(_, _, state) state[1] = 'one' end }")
	var behaviour := world.add_behaviour("res://tally.lua")
	play(TICK)
	equal(world.get_state(behaviour), {1: "one"})


func test_a_behaviour_calls_a_function_of_the_game() -> void:
	world.add_function("sum", func(a: float, rest: Array) -> Dictionary: return {"is": a + rest[0]})
	write("adder.lua", "return { update = function(_, _, _, state) state.sum = host.sum(1.5, { 2 }) end }")
	var behaviour := world.add_behaviour("res://adder.lua")
	play(TICK)
	equal(world.get_state(behaviour), {"sum": {"is": 3.5}})


func test_saves_within_one_second_all_reload_under_the_overrides() -> void:
	write("speeds.lua", "return { top = 3 }")
	var tuning := write("runner.lua", "max_speed = require('speeds').top\nmass = 50")
	var mover := add_mover({"tuning_file": tuning, "mass": 80})
	var reloads := record(world.reloaded)
	equal([mover.max_speed, mover.mass], [3.0, 80.0])
	for top: float in [4, 5]:
		write("speeds.lua", "return { top = %d }" % top)
		play_until(func() -> bool: return mover.max_speed == top)
		equal([mover.max_speed, mover.mass], [top, 80.0])
	check(reloads.any(func(r: Array) -> bool: return r[0] == "res://speeds.lua"), str(reloads))


func test_a_broken_save_is_reported_with_its_line_and_the_last_version_stays() -> void:
	var mover := add_mover({"tuning_file": write("pony.lua", "max_speed = 3")})
	var reports := record(world.script_failed)
	play(TICK)
	write("pony.lua", "max_speed = 4\nturn_rat = 5")
	expect_error("res://pony.lua:2: res://pony.lua:2: unknown setting 'turn_rat'")
	equal(world.reload(), 0)
	equal(reports[0].slice(2), ["res://pony.lua", 2])
	equal(mover.max_speed, 3.0)


func test_a_mover_whose_file_is_wrong_starts_once_it_is_mended() -> void:
	var mover := add_mover({"tuning_file": write("late.lua", "\nmax_slope = 120")})
	expect_error("res://late.lua:2: res://late.lua:2: max_slope is 120")
	play(1)
	check(not mover.jump())
	write("late.lua", "max_slope = 30")
	play(1)
	equal(world.get_movers(), [mover])


func test_a_failing_behaviour_is_paused_and_signalled() -> void:
	write("clumsy.lua", "return {\n  update = function() error('tripped') end,\n}")
	var mover := add_mover({"tuning_file": write("oaf.lua", "behaviours = { 'clumsy.lua' }")})
	var reports := record(mover.script_failed)
	expect_error("res://clumsy.lua:2: res://clumsy.lua:2: tripped")
	play(0.1)
	equal(reports.size(), 1)
	equal(reports[0].slice(1), ["clumsy", "res://clumsy.lua", 2])
	check(mover.is_behaviour_paused("clumsy"))


func test_a_script_cannot_name_a_file_outside_the_project() -> void:
	var outside := "user://outside.lua"
	FileAccess.open(outside, FileAccess.WRITE).store_string("max_speed = 1")
	add_mover({"tuning_file": write("nosy.lua", "base = '%s'" % outside)})
	expect_error("res://nosy.lua:1")
	equal(world.get_movers(), [])
	var modded := LopeMover.new()
	modded.tuning_file = outside
	equal(modded.max_speed, 1.0, "the speed from a file that the game names")
	add_child(modded)
	equal(world.get_movers(), [modded])
	DirAccess.remove_absolute(outside)


func test_a_baked_surface_needs_no_building() -> void:
	var mover := add_mover()
	var navigation: LopeNavigation = add(LopeNavigation.new())
	var file := write("yard.nav", "")
	FileAccess.open(file, FileAccess.WRITE).store_buffer(navigation.bake(mover))
	var regions := navigation.get_regions(mover)
	navigation.baked_files = [file]
	navigation.reach = 1
	check(regions.size() > 0)
	equal(navigation.get_regions(mover).size(), regions.size())
	check(navigation.find_route(mover, Vector3.ZERO, Vector3(15, 0, 15)).size() >= 2)


func test_a_broken_glb_is_refused() -> void:
	write("torn.glb", "{ \"asset\": ")
	expect_error("res://torn.glb")
	world.run_lua("world:add_mesh { file = 'res://torn.glb' }")
