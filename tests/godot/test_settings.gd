extends "res://tests/nodes_case.gd"
## Settings in the inspector and in scenes, and that nothing of Lope's is out of GDScript's reach.


const TYPES := "res://addons/lope/lua_types"


func properties_of(node: Node) -> Dictionary:
	var found := {}
	for property in node.get_property_list():
		found[property.name] = property
	return found


func reopened(node: Node) -> Node:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene.instantiate()


func test_every_setting_is_a_property_with_its_range_and_unit() -> void:
	var mover := add_mover()
	var camera: LopeCamera = add(LopeCamera.new())
	for node: Node in [mover, camera]:
		var properties := properties_of(node)
		var table := "settings" if node == mover else "camera_settings"
		for row: Dictionary in world.run_lua("return lope.%s()" % table):
			var key: String = "collision_mask" if row.name == "collides_with" else row.name
			if not check(key in properties and properties[key].usage & PROPERTY_USAGE_EDITOR, key):
				continue
			if properties[key].hint == PROPERTY_HINT_RANGE:
				var hint: PackedStringArray = properties[key].hint_string.split(",")
				equal([float(hint[0]), float(hint[1])], [float(row.min), float(row.max)], key)
				equal(hint[-1].begins_with("suffix:"), row.unit != "", key + "'s unit")
			if row.kind in ["number", "boolean"]:
				var wanted: Variant = row.presets.biped if node == mover else row.default
				equal(float(node.get(key)), float(wanted), key)
			node.set(key, node.get(key))
			check(node.get("overrides/" + key) != null, key + " is overridden")
	var presets: Array = properties_of(mover).preset.hint_string.split(",")
	presets.sort()
	equal(presets, world.run_lua("return lope.settings()[1].presets").keys())
	equal(properties_of(mover).acceleration.hint_string.get_slice("suffix:", 1), "m/s²")


func test_a_setting_shows_the_tuning_until_it_is_overridden() -> void:
	var mover := LopeMover.new()
	mover.preset = "cart"
	equal([mover.min_turn_radius, mover.strafe], [4.0, false])
	mover.tuning_file = write("barrow.lua", "base = 'cart'\nmin_turn_radius = 2")
	mover.min_turn_radius = 3
	equal([mover.min_turn_radius, mover.property_get_revert("min_turn_radius")], [3.0, 2.0])
	check(not properties_of(mover).preset.usage & PROPERTY_USAGE_EDITOR, "the preset is hidden")
	add_child(mover)
	equal(world.run_lua("return (...):get 'min_turn_radius'", [mover]), 3.0)
	mover.unset("min_turn_radius")
	equal(mover.min_turn_radius, 2.0)


func test_a_scene_keeps_the_overrides_and_nothing_else() -> void:
	var mover := LopeMover.new()
	var biped_radius := mover.radius
	mover.preset = "horse"
	mover.radius = biped_radius
	mover.costs = {"mud": 3, "lava": false}
	mover.gaits = [{"name": "amble", "speed": 2}]
	mover.set_collision_mask_value(3, false)
	mover = reopened(mover)
	mover.preset = "cart"
	add_child(mover)
	equal([mover.radius, mover.length], [biped_radius, 3.0])
	equal([mover.costs.mud, mover.costs.lava, mover.gaits[0].name], [3.0, false, "amble"])
	equal(world.run_lua("return (...):get 'collides_with'", [mover]), 0xFFFFFFFB)
	check(mover.get_collision_mask_value(2) and not mover.get_collision_mask_value(3))


func test_a_wrong_value_is_refused_with_its_cause() -> void:
	var mover := add_mover()
	expect_error("max_slope is 120.0, but must be from 0.0 to 89.0 degrees")
	mover.max_slope = 120
	equal(mover.max_slope, 45.0)
	expect_error("height")
	mover.radius = 5
	equal(mover.radius, 0.35)


## The names in a class of the editor's types for Lua, which their own test holds to the API.
func lua_members(file: String, lua_class: String) -> Array:
	var source := FileAccess.get_file_as_string(TYPES.path_join(file))
	var block := source.get_slice("---@class lope.%s\n" % lua_class, 1).get_slice("\nlocal ", 0)
	var found := RegEx.create_from_string("---@field (\\w+)").search_all(block)
	found += RegEx.create_from_string("function %s:(\\w+)" % lua_class).search_all(source)
	return found.map(func(each: RegExMatch) -> String: return each.get_string(1))


func test_every_order_input_and_fact_of_a_lua_mover_has_its_twin() -> void:
	# Null marks what a node has from Node3D, and the skeleton, which is the modifier's.
	var others := {
		"position": "get_tick_position", "path": "get_route", "legs": "get_leg_count",
		"foot": "get_leg", "hip": "get_leg", "scale": "scale_settings", "world": "get_lope_world",
		"save": "save_snapshot", "restore": "restore_snapshot", "paused": "is_behaviour_paused",
		"resume": "resume_behaviour", "set_velocity": "velocity", "set_mode": "mode",
		"emit": "emit_signal", "steering": "get_yaw_rate", "remove": "queue_free",
		"seek": "go_to", "valid": "is_inside_tree", "drawn": "global_transform", "distance_to": "global_position",
		"joint": null, "skeleton": null, "skin": null, "pose_joints": null, "skin_matrices": null,
	}
	var mover := add_mover()
	var members := lua_members("mover.lua", "Mover") + lua_members("lope.lua", "Steering")
	check(members.size() > 80, "there are %d members" % members.size())
	for member: String in members:
		var twin: Variant = others.get(member, member)
		var has := func(prefix: String) -> bool: return mover.has_method(prefix + twin)
		check(twin == null or twin in mover or ["get_", "is_", "has_"].any(has), member)


func test_every_order_input_and_fact_of_a_lua_camera_has_its_twin() -> void:
	var own := ["look", "view_matrix", "set_target", "valid", "remove"]
	var camera: LopeCamera = add(LopeCamera.new())
	var members := lua_members("camera.lua", "Camera")
	check(members.size() > 10)
	for member: String in members:
		check(member in own or member in camera or camera.has_method("get_" + member), member)


func test_every_fact_can_be_read() -> void:
	var mover := add_mover({"preset": "horse"})
	mover.go_to(Vector3(9, 0, 0))
	play(0.5)
	var read := 0
	for method in ClassDB.class_get_method_list("LopeMover", true):
		if method.args.is_empty() and method.name.get_slice("_", 0) in ["get", "is", "has"]:
			var value: Variant = mover.call(method.name)
			check(typeof(value) == method.return.type or method.return.type == TYPE_OBJECT, method.name)
			read += 1
	check(read > 45)
	for fact: String in ["speed", "bend", "lean", "pitch", "stride_phase", "gait", "vertical_speed"]:
		equal(mover.call("get_" + fact), world.run_lua("return (...)." + fact, [mover]), fact)
	for fact: String in ["yaw_rate", "goal_distance", "heading_error", "limited_by", "target"]:
		equal(mover.call("get_" + fact), world.run_lua("return (...).steering." + fact, [mover]), fact)


func test_every_event_has_a_signal() -> void:
	var signals := {
		"arrive": "arrived", "pivot_start": "pivot_started", "pivot_end": "pivot_ended",
		"land": "landed", "leave_ground": "left_ground", "mode": "mode_changed", "jump": "jumped",
		"enter": "volume_entered", "exit": "volume_exited", "crush": "crushed", "push": "pushed",
		"bump": "bumped", "link": "link_reached", "error": "script_failed", "reload": "reloaded",
	}
	var source := FileAccess.get_file_as_string(TYPES.path_join("events.lua"))
	source = source.get_slice("---@alias lope.EventName", 1).get_slice("\n\n", 0)
	var events := RegEx.create_from_string("---\\| \"(\\w+)\"").search_all(source)
	check(events.size() >= 15, "there are %d events" % events.size())
	var mover := add_mover()
	for event in events:
		var title: String = signals.get(event.get_string(1), event.get_string(1))
		check(mover.has_signal(title) or world.has_signal(title), title)


func test_a_wrong_preset_or_file_leaves_a_mover_as_it_was() -> void:
	var mover := add_mover({"preset": "dog"})
	mover.go_to(Vector3(3, 0, 0))
	expect_error("did you mean 'horse'")
	mover.preset = "hors"
	expect_error("there is no such file")
	mover.tuning_file = "res://nowhere.lua"
	equal([mover.preset, mover.tuning_file], ["dog", ""])
	finish(mover)
	near(mover.position, Vector3(3, 0, 0), 0.05)
