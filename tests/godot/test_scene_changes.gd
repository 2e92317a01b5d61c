extends "res://tests/scene_case.gd"
## The level changes while the game runs.


## So many far bodies that a change cannot be found in time by reading each body in its turn.
func add_far_bodies() -> void:
	var shape := box(Vector3.ONE)
	for i in 400:
		put(StaticBody3D.new(), shape, Vector3(500 + 3 * i, 0, 0))


## The mover is asleep on the floor when `change` takes that away.
func falls_after(change: Callable) -> void:
	add_far_bodies()
	var mover := mover_at(Vector3(0.5, 0, 0.5))
	await ticks(40)
	check(mover.is_grounded(), "it never stood")
	change.call()
	await ticks(3)
	check(not mover.is_grounded(), "it still stands")


func test_a_floor_is_freed() -> void:
	await falls_after(ground().free)


func test_a_floor_leaves_the_tree() -> void:
	var floor_body := ground()
	await falls_after(remove_child.bind(floor_body))
	add_child(floor_body)
	near(height_at(9, 9), 0.0, 1e-6)


func test_a_shape_is_disabled() -> void:
	await falls_after(ground().get_child(0).set.bind("disabled", true))


func test_a_shape_is_freed() -> void:
	await falls_after(ground().get_child(0).free)


func test_a_shape_is_moved_within_its_body() -> void:
	await falls_after(ground().get_child(0).set.bind("position", Vector3(0, -9, 0)))


func test_a_shape_is_resized() -> void:
	await falls_after(ground().get_child(0).shape.set.bind("size", Vector3.ONE * 0.1))


func test_a_body_is_scaled() -> void:
	await falls_after(ground().set.bind("scale", Vector3.ONE * 0.001))


func test_a_body_stops_processing() -> void:
	await falls_after(ground().set.bind("process_mode", PROCESS_MODE_DISABLED))


func test_a_parent_is_teleported() -> void:
	var parent := Node3D.new()
	add_child(parent)
	ground().reparent(parent)
	await falls_after(parent.set.bind("position", Vector3(0, 0, 200)))


func test_a_cell_is_cleared() -> void:
	var grid := grid_map()
	grid.set_cell_item(Vector3i(0, -1, 0), 0)
	grid.set_cell_item(Vector3i(5, -1, 0), 0)
	add_child(grid)
	await falls_after(grid.set_cell_item.bind(Vector3i(0, -1, 0), GridMap.INVALID_CELL_ITEM))


func test_a_grid_map_is_cleared() -> void:
	var grid := grid_map()
	grid.set_cell_item(Vector3i(0, -1, 0), 0)
	add_child(grid)
	await falls_after(grid.clear)


func test_a_hole_is_cut_in_csg() -> void:
	var slab := csg_box(Vector3(9, 1, 9), Vector3(0, -0.5, 0))
	var cut := func() -> void:
		csg_box(Vector3(4, 4, 4), Vector3.ZERO, slab).operation = CSGShape3D.OPERATION_SUBTRACTION
	await falls_after(cut)


func test_csg_stops_colliding_and_starts_again() -> void:
	var slab := csg_box(Vector3(9, 1, 9), Vector3(0, -0.5, 0))
	await falls_after(slab.set.bind("use_collision", false))
	slab.use_collision = true
	await ticks(3)
	near(height_at(3, 3), 0.0, 1e-5)


func test_a_height_map_is_dug() -> void:
	var map := HeightMapShape3D.new()
	put(StaticBody3D.new(), map, Vector3(0.5, 0, 0.5))
	await falls_after(map.set.bind("map_data", PackedFloat32Array([-5, -5, -5, -5])))


func test_a_far_wall_is_teleported_into_the_way() -> void:
	ground()
	var wall := block(Vector3(1, 3, 20), Vector3(0, 1.5, 900))
	add_far_bodies()
	var mover := mover_at()
	await walk(mover, Vector3.RIGHT, 30)
	var face := mover.position.x + 0.8
	wall.position = Vector3(face + 0.5, 1.5, 0)
	await walk(mover, Vector3.RIGHT, 30)
	near(mover.position.x, face - mover.radius, 0.02)


func test_a_far_shape_is_moved_under_a_falling_mover() -> void:
	var holder: Node3D = block(Vector3(3, 1, 3), Vector3(0, 0, 900)).get_child(0)
	add_far_bodies()
	var mover := mover_at()
	await ticks(10)
	holder.global_position = Vector3(0, -1.5, 0)
	await ticks(30)
	near(mover.position.y, -1.0, 0.01)


func test_far_changes_are_found_in_turn_or_on_request() -> void:
	var pillar := block(Vector3.ONE, Vector3.ZERO)
	var grid := grid_map()
	add_child(grid)
	add_far_bodies()
	await ticks(3)
	pillar.position.y = 2
	world.refresh_collision(pillar)
	near(height_at(0, 0), 2.5, 1e-6)
	await ticks(40)
	pillar.position.y = 4
	grid.set_cell_item(Vector3i(70, 0, 0), 0)
	await ticks(60)
	near(height_at(0, 0), 4.5, 1e-6)
	near(height_at(70.5, 0.5), 1.0, 1e-6)


func test_a_body_made_on_the_server_alone() -> void:
	var shape := PhysicsServer3D.box_shape_create()
	PhysicsServer3D.shape_set_data(shape, Vector3(5, 0.5, 5))
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape, Transform3D(Basis(), Vector3(0, -0.5, 0)))
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	await falls_after(PhysicsServer3D.free_rid.bind(body))
	PhysicsServer3D.free_rid(shape)


func test_another_world_is_not_solid() -> void:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	ground().reparent(viewport)
	equal(height_at(0, 0), -INF)


## Two rooms, with a door at z = 0 and a gap at z = 9.
func two_rooms() -> StaticBody3D:
	ground(24)
	block(Vector3(0.5, 3, 11), Vector3(0, 1.5, -6.5))
	block(Vector3(0.5, 3, 7), Vector3(0, 1.5, 4.5))
	add_child(LopeNavigation.new())
	return block(Vector3(0.5, 3, 2), Vector3(0, 1.5, 0))


## Sends the mover to the other room, and returns the z at which it crossed.
func crossing(mover: LopeMover) -> float:
	var side := signf(mover.position.x)
	var crossed := INF
	mover.go_to(Vector3(-6 * side, 0, 0))
	for i in 600:
		await ticks(1)
		if crossed == INF and mover.position.x * side < 0:
			crossed = mover.position.z
		if mover.position.x * side < -5.5:
			break
	return crossed


func test_routes_follow_a_door_that_is_disabled_moved_and_freed() -> void:
	var door := two_rooms()
	var mover := mover_at(Vector3(-6, 0, 0))
	await ticks(5)
	check(await crossing(mover) > 8, "shut")
	door.get_child(0).disabled = true
	await ticks(60)
	near(await crossing(mover), 0.0, 1, "disabled")
	door.get_child(0).disabled = false
	await ticks(60)
	check(await crossing(mover) > 8, "shut again")
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(door, "position:y", 5.0, 0.5)
	await ticks(120)
	near(await crossing(mover), 0.0, 1, "raised")
	door.position.y = 1.5
	await ticks(90)
	check(await crossing(mover) > 8, "dropped")
	door.free()
	await ticks(60)
	near(await crossing(mover), 0.0, 1, "freed")


func test_routes_go_round_a_crate_that_has_come_to_rest() -> void:
	two_rooms().free()
	var mover := mover_at(Vector3(-6, 0, 0))
	await ticks(5)
	near(await crossing(mover), 0.0, 1, "open")
	crate(5000, Vector3(0, 6, 0), Vector3(1.8, 2, 1.8))
	await ticks(200)
	check(await crossing(mover) > 8, "blocked")


func test_a_surface_on_a_world_boundary_ends() -> void:
	put(StaticBody3D.new(), WorldBoundaryShape3D.new(), Vector3.ZERO)
	block(Vector3(0.5, 3, 8), Vector3(0, 1.5, 0))
	add_child(LopeNavigation.new())
	var mover := mover_at(Vector3(-6, 0, 0))
	await ticks(5)
	near(absf(await crossing(mover)), 4.5, 0.5)


func test_routes_cross_a_grid_map_and_csg_from_the_first_tick() -> void:
	var grid := grid_map()
	for x in range(-9, 9):
		for z in range(-3, 12):
			grid.set_cell_item(Vector3i(x, -1, z), 0)
	add_child(grid)
	csg_box(Vector3(0.5, 3, 14), Vector3(0, 1.5, 1))
	add_child(LopeNavigation.new())
	check(await crossing(mover_at(Vector3(-6, 0, 0))) > 8)


## Pillars stand on a grid, so the height over each place is known whatever has happened.
func test_the_index_survives_random_changes() -> void:
	var random := RandomNumberGenerator.new()
	var pillars: Dictionary[int, Node3D] = {}
	var shape := box(Vector3.ONE)
	random.seed = 5
	for turn in 12:
		for i in 150:
			var place := random.randi() % 100
			if not pillars.has(place):
				pillars[place] = put(StaticBody3D.new(), shape, Vector3(place * 2, random.randf(), 0))
			elif random.randf() < 0.5:
				pillars[place].free()
				pillars.erase(place)
			else:
				pillars[place].position.y = random.randf() * 5
			await ticks(int(random.randf() < 0.2))
		await ticks(15 if turn % 2 else 60)
		for place in 100:
			var top := pillars[place].position.y + 0.5 if pillars.has(place) else -50.0
			near(maxf(height_at(place * 2, 0), -50), top, 1e-5, "pillar %d" % place)


## As in `change_scene_to_file`, the shape has made its mesh before it enters the tree.
func test_csg_that_has_waited_outside_the_tree_is_read_once_it_collides() -> void:
	var level := Node3D.new()
	csg_box(Vector3(20, 1, 20), Vector3(0, -0.5, 0), level)
	await ticks(2)
	add_child(level)
	var mover := mover_at()
	mover.go_to(Vector3(3, 0, 0))
	await ticks(90)
	near(mover.position, Vector3(3, 0, 0), 0.05)
