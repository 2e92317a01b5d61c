extends "res://tests/nodes_case.gd"
## What must also hold in an exported game. These cases write nothing under res://.

const SENTRY := "res://tests/files/sentry.tscn"
const SAVE := "user://sentry.save"


func test_a_tuning_has_its_behaviour_and_its_module() -> void:
	var sentry: LopeMover = add(load(SENTRY).instantiate())
	equal(sentry.max_speed, 3.0)
	play(TICK)
	equal(sentry.get_goal(), Vector3(3, 0, 0))


func test_a_mesh_that_a_script_names_is_there() -> void:
	world.run_lua("world:run_scene 'res://tests/files/stage.lua'")
	var mover := add_mover({"position": Vector3(0, 1, 0)})
	var other := add_mover({"position": Vector3(30, 3, 0)})
	play(1)
	near(mover.position.y, 0.25, 0.01, "the OBJ's height")
	near(other.position.y, 2.0, 0.01, "the glTF's height")


func test_a_tuning_has_its_model() -> void:
	var pony := add_mover({"tuning_file": "res://tests/files/pony.lua"})
	play(TICK)
	equal(world.run_lua("return (...).legs", [pony]), 4, "the legs")
	equal(world.run_lua("return (...):skeleton().neck", [pony])[-1], "head")


func outcome() -> String:
	play(4)
	var sentry: LopeMover = $Sentry
	return "%d %s %s" % [world.get_hash(), sentry.get_state("rounds"), sentry.has_node("Collar")]


## It starts the game again, which runs only this case, with the save that is then there.
func test_a_save_opens_in_a_new_run() -> void:
	add(LopeNavigation.new())
	add_mover({"name": "Bystander", "position": Vector3(-5, 0, 0)})
	if "again" in OS.get_cmdline_user_args():
		check(world.restore(FileAccess.get_file_as_bytes(SAVE), true))
		print("outcome: ", outcome())
		return
	play(TICK)
	add(load(SENTRY).instantiate())
	play(3)
	FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(world.save())
	var arguments := ["--headless", "--", "pack/a_save_opens_in_a_new_run", "again"]
	if OS.has_feature("editor"):
		arguments = ["--path", ProjectSettings.globalize_path("res://"), "tests/runner.tscn"] + arguments
	var printed := []
	equal(OS.execute(OS.get_executable_path(), arguments, printed, true), 0, "the exit code")
	var wanted := outcome()
	check($Sentry.get_state("rounds").visits >= 2)
	check("outcome: %s\n" % wanted in printed[0], "%s, not %s" % [printed[0], wanted])
	DirAccess.remove_absolute(SAVE)
