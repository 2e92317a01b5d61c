extends "res://tests/nodes_case.gd"
## Saved games and rollback, with the nodes that come and go.


## A scene file whose root holds a mover with a child.
func write_wolf() -> PackedScene:
	var root := Node3D.new()
	var mover := add_mover({"name": "Body", "preset": "dog"}, root)
	var fur: Node3D = add(Node3D.new(), {"name": "Fur"}, mover)
	mover.owner = root
	fur.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, write("wolf.tscn", ""))
	return load("res://wolf.tscn")


func test_a_rollback_gives_the_same_bits_and_puts_the_nodes_back() -> void:
	add(LopeNavigation.new())
	var mover := add_mover({"preset": "horse"})
	var other := add_mover({"position": Vector3(9, 0, 9)})
	var camera: LopeCamera = add(LopeCamera.new(), {"target": mover})
	var link: LopeLink = add(LopeLink.new())
	var field: LopeGravityField = add(LopeGravityField.new(), {"position": Vector3(0, 99, 0), "reach": 5})
	var volume: LopeVolume = add(LopeVolume.new(), {"position": Vector3(-9, 0, 0)})
	mover.go_to(Vector3(6, 0, 6))
	play(1)
	var saved := world.save()
	var state := func() -> Array:
		return [mover.transform, mover.mass, camera.transform, camera.target, link.enabled,
				field.position, field.strength, volume.position, volume.water, world.gravity]
	var before: Array = state.call()
	play(1)
	var later := world.get_hash()
	mover.mass = 9
	camera.target = other
	link.enabled = false
	field.position.x = 7
	field.strength = 1
	volume.position.x = -7
	volume.water = true
	world.gravity = Vector3.DOWN
	play(1)
	check(world.restore(saved, true))
	equal(state.call(), before)
	play(1)
	equal(world.get_hash(), later)


func test_a_restore_frees_later_nodes_and_makes_freed_ones_again() -> void:
	play(TICK)
	var wolf: Node3D = add(write_wolf().instantiate(), {"name": "Wolf"})
	wolf.get_node("Body").go_to(Vector3(5, 0, 0))
	play(0.5)
	var saved := world.save()
	var at: Vector3 = wolf.get_node("Body").global_position
	wolf.queue_free()
	var later := add_mover({"position": Vector3(-5, 0, 0)})
	play(TICK)
	check(world.restore(saved))
	await ticks(2)
	check(not is_instance_valid(later) and not is_instance_valid(wolf))
	var body: LopeMover = get_node("Wolf/Body")
	equal([body.global_position, body.get_order(), body.has_node("Fur")], [at, "go_to", true])
	body.free()
	check(world.restore(saved))
	check(has_node("Wolf/Body/Fur"))
	equal(world.get_movers(), [get_node("Wolf/Body")])


func test_a_node_that_is_about_to_be_freed_is_not_saved() -> void:
	var mover := add_mover()
	play(TICK)
	mover.queue_free()
	var saved := world.save()
	await ticks(2)
	world.restore(saved)
	equal(world.get_movers(), [])


func test_a_paused_mover_is_saved_with_its_mode() -> void:
	var mover := add_mover({"position": Vector3(0, 3, 0), "mode": "fly"})
	mover.process_mode = PROCESS_MODE_DISABLED
	play(TICK)
	var saved := world.save()
	mover.process_mode = PROCESS_MODE_INHERIT
	mover.mode = "fall"
	play(1)
	world.restore(saved)
	play(1)
	equal([mover.mode, mover.position.y], ["fly", 3.0])


func test_an_edited_level_opens_the_save_and_says_what_differs() -> void:
	add_mover({"name": "Hero"})
	world.auto_step = true
	await ticks(0)
	$Hero.go_to(Vector3(0, 0, -15))
	play(1)
	var saved := world.save()
	var at: Vector3 = $Hero.position
	$Hero.free()
	world.free()
	world = new_world(self)
	var guard := add_mover({"name": "Guard", "position": Vector3(9, 0, 9)})
	var hero := add_mover({"name": "Hero", "max_speed": 7})
	var restores := record(world.restored)
	expect_error("restore: ")
	check(not world.restore(saved, true))
	check(world.restore(saved))
	await ticks(2)
	equal([hero.position, hero.max_speed, hero.get_order()], [at, 7.0, "go_to"])
	check(is_instance_valid(guard))
	check("mover 'Guard' is new in the scene" in restores[0][0], str(restores))


func add_csg_level() -> Node3D:
	var level: Node3D = add(Node3D.new(), {"position": Vector3(0, 50, 0)})
	add(CSGBox3D.new(), {"size": Vector3(20, 2, 20), "use_collision": true}, level)
	add(CSGBox3D.new(), {"size": Vector3(8, 6, 1), "use_collision": true}, level)
	add(LopeWorld.new(), {"name": "World"}, level)
	add(LopeNavigation.new(), {}, level)
	add_mover({"name": "Hero", "position": Vector3(0, 1, 5)}, level)
	return level


func test_a_save_opens_before_the_level_has_its_collision() -> void:
	var level := add_csg_level()
	await ticks(2)
	level.get_node("Hero").go_to(Vector3(0, 51, -5))
	await ticks(20)
	var saved: PackedByteArray = level.get_node("World").save()
	level.free()
	level = add_csg_level()
	check(level.get_node("World").restore(saved))
	await ticks(240)
	near(level.get_node("Hero").position, Vector3(0, 1, -5), 0.25)


func test_bad_bytes_are_refused_and_change_nothing() -> void:
	add_mover().go_to(Vector3(5, 0, 0))
	play(0.2)
	var saved: Dictionary = bytes_to_var(world.save())
	play(0.2)
	var before := world.get_hash()
	expect_error("restore: ")
	for change: Dictionary in [
		{"snapshot": saved.snapshot.slice(0, -9)}, {"nodes": [7]}, {"nodes": [{"rank": 9}]}, {"format": 2}
	]:
		check(not world.restore(var_to_bytes(saved.merged(change, true))), str(change.keys()))
	check(not world.restore(var_to_bytes("text")) and not world.restore([]))
	equal(world.get_hash(), before)
