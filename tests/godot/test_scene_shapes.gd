extends "res://tests/scene_case.gd"
## Lope must see each kind of shape where Godot's own rays see it.

var random := RandomNumberGenerator.new()


func point_in(half: float) -> Vector3:
	return Vector3(random.randf_range(-1, 1), random.randf_range(-1, 1), random.randf_range(-1, 1)) * half


## Rays from above, at the middle of a shape. One that grazes may differ, since round sides are cut.
func agrees_with_godot(middle: Vector3, spread: float, what: String) -> void:
	var hits := 0
	var differences := 0
	for i in 200:
		var from := middle + point_in(3) + Vector3.UP * 12
		var to := from + (middle + point_in(spread) - from) * 2
		var ours := lope_ray(from, to)
		var theirs := godot_ray(from, to)
		if ours and theirs:
			hits += 1
			var gap: Vector3 = ours.position - theirs.position
			differences += int(absf(gap.dot(theirs.normal)) > 0.012 or ours.collider != theirs.collider)
		else:
			differences += int(ours.is_empty() != theirs.is_empty())
	check(hits > 60, "only %d rays hit %s" % [hits, what])
	check(differences <= 2, "%d rays differ on %s" % [differences, what])


func hills(side: int) -> HeightMapShape3D:
	var map := HeightMapShape3D.new()
	map.map_width = side
	map.map_depth = side + 3
	var heights := map.map_data
	for i in heights.size():
		heights[i] = random.randf() * 0.6
	map.map_data = heights
	return map


func shapes() -> Array[Shape3D]:
	var sphere := SphereShape3D.new()
	sphere.radius = 1.3
	var capsule := CapsuleShape3D.new()
	capsule.height = 4
	capsule.radius = 1
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 1.4
	var convex := ConvexPolygonShape3D.new()
	convex.points = PackedVector3Array(range(30).map(func(_i: int) -> Vector3: return point_in(1.6)))
	var mesh := TorusMesh.new()
	mesh.outer_radius = 2
	var torus := mesh.create_trimesh_shape()
	return [box(Vector3(3, 1, 2)), sphere, capsule, cylinder, convex, torus, hills(6)]


func nest(shape: Shape3D, at: Vector3, outer: Basis, inner: Basis) -> void:
	var parent := Node3D.new()
	parent.transform = Transform3D(outer, at)
	var body := StaticBody3D.new()
	give_shape(body, shape, Vector3(0.2, 0.1, -0.3)).basis = inner
	parent.add_child(body)
	add_child(parent)


func test_each_kind_turned_scaled_and_nested() -> void:
	random.seed = 1
	var kinds := shapes()
	var turn := Basis.from_euler(Vector3(0.3, 1.1, -0.2))
	for i in kinds.size():
		nest(kinds[i], Vector3(40 * i, 0, 0), Basis(), Basis())
		nest(kinds[i], Vector3(40 * i, 5, 40), turn * 1.5, Basis(Vector3.UP, 0.7) * 0.8)
	await ticks(2)
	for i in kinds.size():
		agrees_with_godot(Vector3(40 * i, 0, 0), 1.5, "a plain " + kinds[i].get_class())
		agrees_with_godot(Vector3(40 * i, 5, 40), 1.8, "a nested " + kinds[i].get_class())


func test_uneven_scales() -> void:
	random.seed = 2
	var kinds := shapes()
	var stretch := Basis(Vector3.UP, 0.5) * Basis.from_scale(Vector3(2, 0.5, 1.3))
	for i: int in [0, 4, 5, 6]:
		nest(kinds[i], Vector3(40 * i, 0, 0), stretch, Basis())
	await ticks(2)
	for i: int in [0, 4, 5, 6]:
		agrees_with_godot(Vector3(40 * i, 0, 0), 1.5, kinds[i].get_class())


func test_a_squashed_sphere_is_an_ellipsoid() -> void:
	if ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics" and OS.is_debug_build():
		expect_error("scale")
	var sphere := SphereShape3D.new()
	sphere.radius = 1
	put(StaticBody3D.new(), sphere, Vector3.ZERO).scale = Vector3(4, 1, 2)
	await ticks(2)
	for spot: Vector2 in [Vector2(0, 0), Vector2(2, 0), Vector2(1, 1), Vector2(-3, -0.5)]:
		var height := sqrt(1 - pow(spot.x / 4, 2) - pow(spot.y / 2, 2))
		near(height_at(spot.x, spot.y), height, 0.01, "the height at %s" % spot)


func test_a_mirrored_body() -> void:
	var body := StaticBody3D.new()
	var wedge := ConvexPolygonShape3D.new()
	wedge.points = [Vector3(0, 0, -1), Vector3(0, 0, 1), Vector3(4, 0, -1), Vector3(4, 0, 1), Vector3(4, 2, -1), Vector3(4, 2, 1)]
	give_shape(body, wedge)
	give_shape(body, box(Vector3.ONE), Vector3(6, 0, 0))
	body.scale = Vector3(-1, 1, 1)
	add_child(body)
	near(height_at(-3, 0), 1.5, 1e-4)
	near(height_at(-6, 0), 0.5, 1e-4)
	equal(height_at(3, 0), -INF)


func test_a_world_boundary_is_an_endless_floor() -> void:
	var plane := WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3.UP, 1)
	put(StaticBody3D.new(), plane, Vector3(0, 2, 0))
	var mover := mover_at(Vector3(300, 4, 0))
	await ticks(60)
	near(mover.position, Vector3(300, 3, 0), 0.01)


func test_a_height_map_has_its_holes() -> void:
	var map := HeightMapShape3D.new()
	map.map_width = 9
	map.map_depth = 9
	var heights := map.map_data
	heights[4 * 9 + 4] = NAN
	map.map_data = heights
	put(StaticBody3D.new(), map, Vector3.ZERO)
	equal(height_at(0.1, 0.1), -INF)
	near(height_at(2.5, 2.5), 0.0, 1e-6)


func test_empty_shapes_and_separation_rays_are_not_solid() -> void:
	for shape: Shape3D in [SeparationRayShape3D.new(), ConcavePolygonShape3D.new(), null]:
		put(StaticBody3D.new(), shape, Vector3.ZERO)
	put(Area3D.new(), box(Vector3.ONE), Vector3.ZERO)
	equal(height_at(0, 0), -INF)


func test_a_collision_polygon() -> void:
	var body := StaticBody3D.new()
	var polygon := CollisionPolygon3D.new()
	polygon.polygon = [Vector2(0, 0), Vector2(4, 0), Vector2(4, 2), Vector2(2, 2), Vector2(2, 1), Vector2(0, 1)]
	body.add_child(polygon)
	add_child(body)
	near(height_at(1, 0), 1.0, 1e-4)
	near(height_at(3, 0), 2.0, 1e-4)


func test_a_grid_map_far_from_any_mover() -> void:
	random.seed = 3
	var grid := grid_map()
	for x in range(-12, 12):
		for z in range(-12, 12):
			grid.set_cell_item(Vector3i(x, random.randi() % 2, z), random.randi() % 2, random.randi() % 24)
	grid.transform = Transform3D(Basis(Vector3(1, 3, 0).normalized(), 0.6), Vector3(100, 0, 0))
	add_child(grid)
	await ticks(2)
	agrees_with_godot(grid.position, 8, "the grid")


func test_csg_with_a_cut() -> void:
	random.seed = 4
	var slab := csg_box(Vector3(6, 2, 6), Vector3(0, 1, 0))
	slab.rotation.y = 0.4
	csg_box(Vector3(2, 2, 8), Vector3(0, 0.5, 0), slab).operation = CSGShape3D.OPERATION_SUBTRACTION
	await ticks(2)
	near(height_at(0, 0), 0.5, 1e-4)
	agrees_with_godot(slab.position, 3, "the CSG shape")


func test_a_mover_climbs_stairs_of_every_kind() -> void:
	ground()
	block(Vector3(2, 0.25, 4), Vector3(2, 0.125, 0))
	csg_box(Vector3(2, 0.5, 4), Vector3(4, 0.25, 0))
	var grid := grid_map()
	grid.position = Vector3(5, -0.25, 0)
	for cell: Vector3i in [Vector3i(0, 0, 0), Vector3i(1, 0, 0), Vector3i(0, 0, -1), Vector3i(1, 0, -1)]:
		grid.set_cell_item(cell, 0)
	add_child(grid)
	var map := HeightMapShape3D.new()
	map.map_width = 9
	map.map_depth = 5
	var top := put(StaticBody3D.new(), map, Vector3(11, 1, 0))
	var mover := mover_at()
	mover.go_to(Vector3(10, 1, 0))
	await ticks(240)
	near(mover.position, Vector3(10, 1, 0), 0.3)
	equal(mover.get_ground(), top)


func test_layers_and_masks() -> void:
	ground()
	var wall := block(Vector3(1, 3, 20), Vector3(3, 1.5, 0))
	wall.collision_layer = 1 << 31
	var ghost := mover_at(Vector3(0, 0, 3))
	ghost.collision_mask = 1
	var solid := mover_at(Vector3(0, 0, -3))
	solid.collision_mask = 1 | 1 << 31
	for i in 120:
		ghost.move(Vector3.RIGHT)
		await walk(solid, Vector3.RIGHT, 1)
	check(ghost.position.x > 4)
	near(solid.position.x, 2.5 - solid.radius, 0.02)
	wall.collision_layer = 2
	await walk(solid, Vector3.RIGHT, 60)
	check(solid.position.x > 4)


func test_materials_come_from_metadata() -> void:
	var body := block(Vector3(4, 1, 4), Vector3(0, -0.5, 0))
	body.set_meta("lope_material", "grass")
	give_shape(body, box(Vector3(4, 1, 4)), Vector3(4, 0, 0)).set_meta("lope_material", &"mud")
	var grid := grid_map()
	grid.mesh_library.get_item_shapes(0)[0].set_meta("lope_material", "ice")
	grid.set_cell_item(Vector3i(8, -1, 0), 0)
	add_child(grid)
	var movers := [mover_at(), mover_at(Vector3(4, 0, 0)), mover_at(Vector3(8.5, 0, 0.5))]
	await ticks(5)
	equal(movers.map(func(mover: LopeMover) -> String: return mover.get_material()), ["grass", "mud", "ice"])
	body.set_meta("lope_material", "snow")
	await ticks(3)
	equal(movers[0].get_material(), "snow")
