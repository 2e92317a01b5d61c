extends "res://tests/case.gd"
## The lint of GDScript: Godot's own warnings, as errors, on the add-on, the demo and the tests.

const WARNINGS := "debug/gdscript/warnings/"
const ERROR := 2


func scripts_in(folder: String) -> PackedStringArray:
	var found: PackedStringArray = []
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			found += scripts_in(folder.path_join(entry))
		elif entry.ends_with(".gd"):
			found.append(folder.path_join(entry))
	return found


## Returns the settings as they were.
func set_warnings(settings: Dictionary) -> Dictionary:
	var before := {}
	for key: String in settings:
		before[key] = ProjectSettings.get_setting(key)
		ProjectSettings.set_setting(key, settings[key])
	ProjectSettings.settings_changed.emit()
	return before


func strict_settings() -> Dictionary:
	var settings := {WARNINGS + "directory_rules": {}, WARNINGS + "untyped_declaration": ERROR}
	for property in ProjectSettings.get_property_list():
		var key: String = property.name
		if key.begins_with(WARNINGS) and property.type == TYPE_INT:
			if ProjectSettings.get_setting(key) > 0:
				settings[key] = ERROR
	return settings


func compiles(source: String, path: String) -> bool:
	var script := GDScript.new()
	script.source_code = source
	script.resource_path = path
	return script.reload() == OK


func test_every_script_is_typed_and_free_of_warnings() -> void:
	var before := set_warnings(strict_settings())
	var paths := scripts_in("res://")
	check(paths.size() > 3)
	for path in paths:
		var source := FileAccess.get_file_as_string(path)
		check(compiles(source, path.get_basename() + "_linted.gd"), path)
	set_warnings(before)


## A block that extends nothing is part of a mover's script.
func test_the_manuals_blocks_compile() -> void:
	var before := set_warnings(strict_settings())
	for page in DirAccess.get_files_at("res://manual"):
		var blocks := FileAccess.get_file_as_string("res://manual/" + page).split("```gdscript\n")
		for i in range(1, blocks.size()):
			var source := blocks[i].get_slice("```", 0)
			if not source.begins_with("extends"):
				source = "extends LopeMover\n" + source
			check(compiles(source, "res://manual/%s_%d.gd" % [page, i]), "%s, block %d" % [page, i])
	set_warnings(before)


func test_the_lint_refuses_an_untyped_variable_in_the_add_on() -> void:
	var before := set_warnings(strict_settings())
	expect_error("has no static type")
	check(not compiles("var speed = 1", "res://addons/lope/untyped.gd"))
	set_warnings(before)
