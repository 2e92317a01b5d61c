extends "res://tests/nodes_case.gd"
## Nodes that are added, moved, re-parented, paused and freed; and the nodes beside the mover.


func test_a_scene_finds_a_world_that_comes_after_it() -> void:
	var level := Node3D.new()
	var mover := add_mover({"position": Vector3(6, 0, 0)}, level)
	add(LopeGravityField.new(), {}, level)
	var own: LopeWorld = add(LopeWorld.new(), {}, level)
	add_child(level)
	equal(mover.get_lope_world(), own)
	near(mover.get_frame().y, Vector3.RIGHT, 1e-6, "its up")
	equal(world.get_movers(), [])


func test_moving_the_node_teleports_the_mover() -> void:
	var mover := add_mover()
	play(0.1)
	mover.position = Vector3(5, 0, 5)
	equal(mover.get_tick_position(), Vector3(5, 0, 5))
	mover.look_at(Vector3(9, 0, 5))
	play(0.1)
	near(mover.get_frame().z, Vector3.LEFT, 1e-5)
	near(mover.position, Vector3(5, 0, 5), 0.01)


func test_a_mover_keeps_its_order_and_scale_under_another_parent() -> void:
	var mover := add_mover({"scale": Vector3(2, 2, 2)})
	var far: Node3D = add(Node3D.new(), {"position": Vector3(300, 7, 0), "rotation": Vector3(1, 2, 3)})
	mover.go_to(Vector3(8, 0, 0))
	play(0.5)
	var before := world.get_hash()
	mover.reparent(far)
	world.reparent(far)
	equal(world.get_hash(), before)
	finish(mover)
	near(mover.global_position, Vector3(8, 0, 0), mover.arrive_radius)
	near(mover.scale, Vector3(2, 2, 2), 1e-4)


func test_a_mover_out_of_the_tree_is_out_of_the_world() -> void:
	var mover := add_mover()
	play(TICK)
	remove_child(mover)
	play(TICK)
	equal(world.get_stats().movers, 0)
	expect_error("jump: the node is not in the scene tree")
	check(not mover.jump())
	add_child(mover)
	equal(world.get_movers(), [mover])
	mover.free()
	equal(world.get_stats().movers, 0)


func test_movers_outlive_their_world_and_join_the_next() -> void:
	var mover := add_mover()
	play(TICK)
	world.free()
	expect_error("there is no LopeWorld")
	equal(mover.get_speed(), 0.0)
	world = new_world(self)
	mover.go_to(Vector3(2, 0, 0))
	finish(mover)
	near(mover.position, Vector3(2, 0, 0), mover.arrive_radius)


func test_a_handler_may_free_other_movers_and_the_world() -> void:
	world.auto_step = true
	var first := add_mover()
	var second := add_mover({"position": Vector3(3, 0, 0)})
	var jumps := record(second.jumped)
	first.jumped.connect(second.free)
	first.jumped.connect(world.free)
	first.jump()
	second.jump()
	await ticks(2)
	check(not is_instance_valid(second) and not is_instance_valid(world))
	equal(jumps, [])


func test_a_function_may_free_the_world_in_the_middle_of_a_tick() -> void:
	world.auto_step = true
	world.add_function("doom", func() -> void: if is_instance_valid(world): world.free())
	write("doom.lua", "return { update = function(mover) host.doom() mover:move { 1, 0, 0 } end }")
	var tuning := write("doomed.lua", "behaviours = { 'doom.lua' }")
	add_mover({"tuning_file": tuning})
	add_mover({"tuning_file": tuning, "position": Vector3(3, 0, 0)})
	await ticks(2)
	check(not is_instance_valid(world))


func test_a_paused_mover_waits_and_goes_on() -> void:
	var mover := add_mover()
	mover.go_to(Vector3(10, 0, 0))
	play(0.5)
	mover.process_mode = PROCESS_MODE_DISABLED
	var at := mover.position
	var speed := mover.get_speed()
	play(5)
	equal([mover.position, mover.mode], [at, "walk"])
	mover.process_mode = PROCESS_MODE_INHERIT
	play(TICK)
	near(mover.get_speed(), speed, 1e-6, "its speed")
	finish(mover)
	near(mover.position, Vector3(10, 0, 0), mover.arrive_radius)


func test_a_paused_game_stands_still() -> void:
	world.auto_step = true
	var mover := add_mover()
	mover.go_to(Vector3(10, 0, 0))
	await ticks(10)
	get_tree().paused = true
	var before := [world.get_time(), mover.position]
	await ticks(10)
	equal([world.get_time(), mover.position], before)
	get_tree().paused = false
	await ticks(2)
	check(mover.position.x > before[1].x)


## Draws three or so frames to a tick, and returns how far the node went in each.
func strides(node: Node3D, interpolated: bool) -> Array[float]:
	get_tree().physics_interpolation = interpolated
	Engine.physics_ticks_per_second = 19
	var found: Array[float] = []
	var last := 0.0
	for frame in 90:
		await get_tree().process_frame
		var camera := node as Camera3D
		var drawn := camera.get_camera_transform() if camera else node.get_global_transform_interpolated()
		var x := drawn.origin.x
		if frame > 70:
			found.append(x - last)
		last = x
	Engine.physics_ticks_per_second = 60
	get_tree().physics_interpolation = false
	return found


func test_movement_is_even_between_ticks() -> void:
	world.auto_step = true
	var jitter_fix := Engine.physics_jitter_fix
	Engine.physics_jitter_fix = 0
	for interpolated: bool in [false, true]:
		var mover := add_mover({"max_speed": 3})
		var hat: Node3D = add(MeshInstance3D.new(), {}, mover)
		var camera: LopeCamera = add(LopeCamera.new(), {"target": mover}, mover)
		mover.go_to(Vector3(19, 0, 0))
		for node: Node3D in [hat, camera]:
			for stride in await strides(node, interpolated):
				near(stride, 3.0 / 60, 0.002, "a frame's stride")
		await ticks(1)
		near(mover.position, mover.get_tick_position(), 1e-5, "the node in a physics tick")
		mover.free()
	Engine.physics_jitter_fix = jitter_fix


func test_a_stopped_clock_and_a_paused_mover_do_not_shake() -> void:
	world.auto_step = true
	Engine.physics_ticks_per_second = 19
	var mover := add_mover()
	mover.go_to(Vector3(19, 0, 0))
	for stop: Array in [[Engine, "time_scale", 0], [mover, "process_mode", PROCESS_MODE_DISABLED]]:
		await ticks(3)
		var before: Variant = stop[0].get(stop[1])
		stop[0].set(stop[1], stop[2])
		await ticks(3)
		var at := mover.position
		for frame in 7:
			await get_tree().process_frame
			equal(mover.position, at, stop[1])
		stop[0].set(stop[1], before)
	Engine.physics_ticks_per_second = 60


func test_a_teleport_by_a_script_is_not_drawn_as_a_streak() -> void:
	world.auto_step = true
	Engine.physics_ticks_per_second = 19
	write("blink.lua", "return { on = { blink = function(mover) mover:teleport { 9, 0, 0 } end } }")
	for interpolated: bool in [false, true]:
		get_tree().physics_interpolation = interpolated
		var mover := add_mover({"tuning_file": write("imp.lua", "behaviours = { 'blink.lua' }")})
		var hat: Node3D = add(MeshInstance3D.new(), {}, mover)
		await ticks(2)
		mover.send("blink")
		var seen := {}
		for frame in 9:
			await get_tree().process_frame
			seen[snappedf(hat.get_global_transform_interpolated().origin.x, 0.01)] = true
		seen.erase(0.0)
		equal(seen.keys(), [9.0])
		mover.free()
	Engine.physics_ticks_per_second = 60
	get_tree().physics_interpolation = false


func test_drawn_frames_change_no_result() -> void:
	var hashes := []
	for by_itself: bool in [true, false]:
		Engine.physics_ticks_per_second = 25
		await ticks(1)
		var level: Node3D = add(Node3D.new())
		var own := new_world(level)
		var horse := add_mover({"preset": "horse"}, level)
		add(LopeCamera.new(), {"target": horse}, horse)
		add(LopeVolume.new(), {}, horse)
		own.auto_step = by_itself
		horse.go_to(Vector3(5, 0, 5))
		while own.get_time() < 1:
			if by_itself:
				await get_tree().process_frame
				own.save()
			else:
				own.save()
				own.step(1.0 / 25)
		await ticks(0)
		hashes.append([own.get_time(), horse.get_hash(), horse.get_child(0).global_transform])
		level.free()
	Engine.physics_ticks_per_second = 60
	equal(hashes[0], hashes[1])


func test_threads_give_the_same_bits_on_the_scenes_own_ground() -> void:
	add(CSGBox3D.new(), {"position": Vector3(0, 49, 0), "size": Vector3(99, 2, 99), "use_collision": true})
	await ticks(1)
	var hashes := []
	for threads: int in [1, 2]:
		var own: LopeWorld = add(LopeWorld.new(), {"threads": threads, "auto_step": false})
		for i in 200:
			var start := Vector3(30, 0, 0).rotated(Vector3.UP, TAU * i / 200) + Vector3(0, 50, 0)
			add_mover({"position": start, "collision_layer": 0}, own).go_to(Vector3(0, 50, 0))
		for tick in 20:
			own.step(TICK)
		check(own.get_movers().all(func(mover: LopeMover) -> bool: return mover.is_grounded()))
		hashes.append(own.get_hash())
		own.free()
	equal(hashes[0], hashes[1])


func test_a_mover_carries_a_volume_but_not_another_mover() -> void:
	var carrier := add_mover()
	var child := add_mover({"position": Vector3(0, 0, 5)}, carrier)
	var aura: LopeVolume = add(LopeVolume.new(), {"position": Vector3(0, 1, 0)}, carrier)
	var entries := record(aura.mover_entered)
	var stranger := add_mover({"position": Vector3(8, 0, 0.9)})
	play(TICK)
	var saved := world.save()
	carrier.go_to(Vector3(8, 0, 0))
	finish(carrier)
	near(child.global_position, Vector3(0, 0, 5), 1e-3)
	equal(entries, [[carrier], [stranger]])
	world.restore(saved)
	near(aura.position, Vector3(0, 1, 0), 1e-4)


func test_each_node_warns_of_what_is_wrong_with_it() -> void:
	var tuning := write("odd.lua", "\nmass = -1")
	var cases := {
		"res://odd.lua:2: mass": add_mover({"tuning_file": tuning}),
		"res://absent.lua": add_mover({"tuning_file": "res://absent.lua"}),
		"height": add_mover({"radius": 2}),
		"wander": add_mover({"params": {"wander": {}}}),
		"scale": add(LopeVolume.new(), {"scale": Vector3(1, 2, 1)}),
		"size": add(LopeVolume.new(), {"size": Vector3(1, 0, 1)}),
		"no target": add(LopeCamera.new()),
		"needs a mesh": add(LopeGravityField.new(), {"kind": LopeGravityField.KIND_MESH}),
		"where it starts": add(LopeLink.new(), {"end_position": Vector3.ZERO}),
		"absent.nav": add(LopeNavigation.new(), {"baked_files": ["res://absent.nav"]}),
	}
	for cause: String in cases:
		var warnings: PackedStringArray = cases[cause].get_warnings()
		check(warnings.size() == 1 and cause in warnings[0], "%s: %s" % [cause, warnings])
		cases[cause].free()
	var mover := add_mover({"tuning_file": write("deaf.lua", "behaviours = { { name = 'ear', on = { arive = print } } }")})
	mover.owner = self
	equal(mover.get_warnings(), PackedStringArray())
	check("arive" in world.get_warnings()[0])
	world.free()
	check("LopeWorld" in mover.get_warnings()[0])


func test_a_camera_follows_orbits_and_loses_its_target() -> void:
	var mover := add_mover({"position": Vector3(3, 0, 0)})
	var settings := {"target": mover, "distance": 5, "height": 2, "pitch": 0}
	var camera: LopeCamera = add(LopeCamera.new(), settings)
	play(TICK)
	near(camera.position, Vector3(3, 2, 5), 0.01)
	camera.orbit(90)
	near(camera.position, Vector3(8, 2, 0), 0.01)
	near(-camera.basis.z, Vector3.LEFT, 1e-5)
	near(camera.input(0, 1), Vector3.LEFT, 1e-5)
	mover.preset = "quadruped"
	mover.go_to(Vector3(3, 0, -8))
	play(8)
	near(camera.position, mover.position + Vector3(5, 2, 0), 0.05)
	mover.free()
	play(TICK)
	equal(camera.target, null)
	camera.follow(Vector3(-9, 0, 0))
	play(TICK)
	camera.cut()
	near(camera.position, Vector3(-4, 2, 0), 0.01)


func test_each_kind_of_field_pulls_as_its_node_is_placed() -> void:
	var placing := {"position": Vector3(0, 50, 0), "rotation": Vector3(0, 0, PI / 2), "strength": 2}
	var field: LopeGravityField = add(LopeGravityField.new(), placing)
	var point := Vector3(3, 54, 0)
	near(world.gravity_at(point), Vector3(-1.2, -1.6, 0), 1e-5, "a sphere's")
	field.kind = LopeGravityField.KIND_LINE
	near(world.gravity_at(point), Vector3(0, -2, 0), 1e-5, "a line's")
	field.kind = LopeGravityField.KIND_UNIFORM
	near(world.gravity_at(point), Vector3(2, 0, 0), 1e-5, "a uniform field's")
	field.kind = LopeGravityField.KIND_BOX
	field.position.x = 20
	near(world.gravity_at(point), Vector3(2, 0, 0), 1e-5, "a box's")
	field.reach = 5
	equal(world.gravity_at(point), world.gravity)
	field.mesh = BoxMesh.new()
	field.kind = LopeGravityField.KIND_MESH
	var mover := add_mover({"position": Vector3(22, 50, 0)})
	play(2)
	near(mover.position, Vector3(20.5, 50, 0), 0.02, "a mover on the mesh")
	near(field.rotation, Vector3(0, 0, PI / 2), 1e-5)
	field.free()
	equal(world.gravity_at(Vector3(22, 50, 0)), world.gravity)


func test_a_volume_signals_once_also_while_it_moves() -> void:
	var mover := add_mover()
	var volume: LopeVolume = add(LopeVolume.new(), {"position": Vector3(-3, 0.5, 0), "material": "mud"})
	var entries := record(volume.mover_entered)
	var exits := record(mover.volume_exited)
	for i in 60:
		volume.position.x += 0.1
		world.step(TICK)
		if i == 30:
			equal([entries.size(), exits.size(), mover.get_material()], [1, 0, "mud"])
	equal([entries, exits], [[[mover]], [[volume]]])
	volume.size = Vector3(20, 8, 20)
	volume.water = true
	play(1)
	equal(mover.mode, "swim")
	volume.free()
	play(TICK)
	equal(exits.back(), [null])


func test_go_to_takes_a_route_for_each_body() -> void:
	add_box(Vector3(-10.5, 1, 0), Vector3(20, 2, 1))
	add_box(Vector3(7.5, 1, 0), Vector3(14, 2, 1))
	var navigation: LopeNavigation = add(LopeNavigation.new())
	var large := add_mover({"position": Vector3(-3, 0, 4), "radius": 0.8})
	play(TICK)
	var small := add_mover({"position": Vector3(3, 0, 4), "radius": 0.25})
	for mover: LopeMover in [large, small]:
		var goal := mover.position * Vector3(1, 1, -1)
		var route := Array(navigation.find_route(mover, mover.position, goal))
		var goes_round := route.any(func(point: Vector3) -> bool: return point.x > 14)
		equal(goes_round, mover == large, "going round the wall")
		mover.go_to(goal)
		finish(mover)
		near(mover.position, goal, mover.arrive_radius)
	check(absf(navigation.nearest_point(small, Vector3(5, 0, 0.1)).z) >= 0.75)
	check(navigation.random_point(small, Vector3(5, 0, 5), 2).distance_to(Vector3(5, 0, 5)) <= 2)
	equal(navigation.nearest_point(small, Vector3(90, 0, 0)), null)
	navigation.free()
	small.go_to(Vector3(3, 0, 4))
	finish(small)
	check(small.position.z < 0, "with no surface it walks into the wall")


func test_a_jumper_gets_a_surface_beside_a_walker_of_its_size() -> void:
	add_box(Vector3(26.5, -0.5, 0), Vector3(10, 1, 10))
	add(LopeNavigation.new(), {"background": true})
	var walker := add_mover({"position": Vector3(17, 0, 2)})
	var jumper := add_mover({"position": Vector3(17, 0, -2), "jump_distance": 3})
	for mover: LopeMover in [walker, jumper]:
		mover.go_to(mover.position + Vector3(8, 0, 0))
		finish(mover)
	equal([walker.position.x < 20, jumper.position.x > 24], [true, true])


func test_the_game_takes_a_mover_over_a_link() -> void:
	add_box(Vector3(0, 2, -6), Vector3(6, 4, 6))
	world.claims_links = true
	add(LopeNavigation.new())
	var ends := {"position": Vector3(0, 0, -2), "end_position": Vector3(0, 4, -2), "kind": "ladder"}
	var link: LopeLink = add(LopeLink.new(), ends)
	var mover := add_mover()
	var climbers := record(link.mover_reached)
	var climb := func(_link: LopeLink, _point: Vector3, destination: Vector3) -> void:
		equal(mover.get_link(), link)
		mover.hold_link()
		mover.teleport(destination)
		mover.finish_link()
	mover.link_reached.connect(climb)
	mover.go_to(Vector3(1, 4, -7))
	finish(mover)
	near(mover.position, Vector3(1, 4, -7), mover.arrive_radius)
	equal(climbers, [[mover]])
	link.enabled = false
	var blocks := record(mover.blocked)
	mover.go_to(Vector3(9, 0, 9))
	finish(mover)
	equal(blocks[0][0], "unreachable")


func test_a_mover_that_a_script_removes_takes_its_node_along() -> void:
	var mover := add_mover({"name": "Sheep"})
	var removals := record(mover.removed)
	world.run_lua("world:find('Sheep'):remove()")
	play(TICK)
	await ticks(2)
	check(not is_instance_valid(mover))
	equal(removals.size(), 1)


func churn(random: RandomNumberGenerator, nodes: Array, saves: Array) -> void:
	var classes := ["LopeMover", "LopeMover", "LopeCamera", "LopeVolume", "LopeLink", "LopeGravityField"]
	var node: Node3D = nodes.pick_random() if nodes else null
	var place := Vector3(random.randf_range(-9, 9), 0, random.randf_range(-9, 9))
	match random.randi_range(0, 8) if node else 0:
		0, 1:
			add(ClassDB.instantiate(classes.pick_random()), {"position": place})
		2:
			node.free()
		3:
			node.global_position = place
		4:
			var parent: Node3D = nodes.pick_random()
			if parent != node and not node.is_ancestor_of(parent):
				node.reparent(parent)
		5:
			node.process_mode = PROCESS_MODE_DISABLED
			world.step(TICK)
			node.process_mode = PROCESS_MODE_INHERIT
		6:
			saves.append([world.save(), world.get_hash()])
		7:
			if saves:
				var saved: Array = saves.pick_random()
				check(world.restore(saved[0], true))
				equal(world.get_hash(), saved[1], "the hash after a restore")
		8:
			if node is LopeMover:
				node.go_to(place)


func test_random_changes_leave_one_node_for_each_mover_and_leak_nothing() -> void:
	world.auto_step = true
	await ticks(1)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var random := RandomNumberGenerator.new()
	random.seed = 19
	seed(19)
	var saves := []
	for i in 300:
		churn(random, get_tree().get_nodes_in_group("_lope_members"), saves)
		await ticks(1)
		await ticks(1)
		equal(world.get_stats().movers, find_children("*", "LopeMover", true, false).size(), "movers")
	for child in get_children():
		if child != world:
			child.free()
	await ticks(1)
	equal(Performance.get_monitor(Performance.OBJECT_COUNT), objects + 1, "the count of objects")
