extends "res://tests/scene_case.gd"
## Bodies that move, and what Godot sees of a mover.


func rides(platform: Node3D) -> void:
	var mover := mover_at(Vector3(2, 0, 0))
	await ticks(10)
	for i in 120:
		platform.transform = Transform3D(Basis(Vector3.UP, i * 0.01), Vector3(0.05, 0.02, -0.03) * i)
		await ticks(1)
	await ticks(3)
	near(mover.position, platform.transform * Vector3(2, 0, 0), 0.005)
	near(mover.rotation.y, 1.19, 0.01)


func platform_of(body: CollisionObject3D) -> CollisionObject3D:
	give_shape(body, box(Vector3(6, 1, 6)), Vector3(0, -0.5, 0))
	add_child(body)
	return body


func test_an_animatable_body_carries() -> void:
	await rides(platform_of(AnimatableBody3D.new()))


func test_one_that_is_not_synced_carries() -> void:
	var body := AnimatableBody3D.new()
	body.sync_to_physics = false
	await rides(platform_of(body))


func test_a_static_body_that_is_moved_carries() -> void:
	await rides(platform_of(StaticBody3D.new()))


func test_csg_carries() -> void:
	var parent := Node3D.new()
	add_child(parent)
	csg_box(Vector3(6, 1, 6), Vector3(0, -0.5, 0), parent)
	await rides(parent)


func test_a_conveyor_carries() -> void:
	ground().constant_linear_velocity = Vector3(2, 0, 0)
	var mover := mover_at()
	await ticks(30)
	var start := mover.position
	await ticks(60)
	near(mover.position - start, Vector3(2, 0, 0), 0.01)


func test_a_rigid_raft_carries() -> void:
	var raft := crate(1e5, Vector3(0, -0.5, 0), Vector3(6, 1, 6))
	raft.axis_lock_linear_y = true
	raft.lock_rotation = true
	raft.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	var mover := mover_at()
	await ticks(10)
	raft.linear_velocity = Vector3(3, 0, 0)
	await ticks(120)
	near(raft.position.x, 6.0, 0.2)
	near(mover.position.x, raft.position.x, 0.06)


func test_a_fast_wall_pushes_and_cannot_jump_over() -> void:
	ground(200)
	var wall := put(AnimatableBody3D.new(), box(Vector3(0.1, 3, 9)), Vector3(-30, 1.5, 0))
	var mover := mover_at()
	await ticks(5)
	for i in 40:
		wall.position.x += 1.5
		await ticks(1)
	check(mover.position.x > wall.position.x - 1.5, "the wall is at %s, and the mover at %s" % [wall.position, mover.position])


func test_a_charge_shares_its_momentum_with_a_crate() -> void:
	ground()
	var target := crate(50, Vector3(0, 0.9, -16))
	target.gravity_scale = 0
	target.lock_rotation = true
	target.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	var horse := mover_at(Vector3.ZERO, "quadruped")
	horse.mass = 400
	horse.max_speed = 6
	for i in 400:
		await walk(horse, Vector3.FORWARD, 1)
		if target.linear_velocity.length() > 1:
			break
	near(target.linear_velocity, Vector3(0, 0, -6 * 400 / 450.0), 0.25)


func test_a_mover_shoves_a_light_crate_and_not_a_heavy_one() -> void:
	ground()
	var light := crate(10, Vector3(2, 0.5, -3))
	var heavy := crate(5000, Vector3(2, 0.5, 3))
	light.lock_rotation = true
	var first := mover_at(Vector3(0, 0, -3))
	var second := mover_at(Vector3(0, 0, 3))
	for i in 120:
		first.move(Vector3.RIGHT)
		await walk(second, Vector3.RIGHT, 1)
	check(light.position.x > 5, "the light one is at %s" % light.position)
	check(light.position.x - first.position.x > 0.45 + first.radius, "the mover is inside it")
	near(heavy.position.x, 2.0, 0.05)
	near(second.position.x, 1.5 - second.radius, 0.06)


func test_a_crate_is_not_pushed_through_a_wall() -> void:
	ground()
	block(Vector3(0.1, 3, 9), Vector3(4.05, 1.5, 0))
	var held := crate(10, Vector3(2, 0.5, 0))
	held.lock_rotation = true
	var mover := mover_at()
	await walk(mover, Vector3.RIGHT, 180)
	near(held.position.x, 3.5, 0.05)
	near(mover.position.x, 3 - mover.radius, 0.08)


func test_a_truck_drives_a_mover_and_a_pebble_does_not() -> void:
	ground()
	var movers := [mover_at(Vector3(0, 0, -5)), mover_at(Vector3(0, 0, 5))]
	var truck := crate(4000, Vector3(-4, 1.2, -5), Vector3(2, 2, 3))
	var pebble := crate(0.05, Vector3(-4, 1, 5), Vector3.ONE * 0.1)
	for body: RigidBody3D in [truck, pebble]:
		body.gravity_scale = 0
		body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		body.linear_velocity = Vector3(8, 0, 0)
	await ticks(60)
	check(movers[0].position.x > truck.position.x + 1, "the truck ran over it")
	check(truck.linear_velocity.x > 7, "the truck goes at %s" % truck.linear_velocity)
	near(movers[1].position.x, 0.0, 0.02)
	check(pebble.position.x < 0, "the pebble passed through")


func test_weight_tips_a_see_saw() -> void:
	ground()
	block(Vector3(0.2, 0.4, 2), Vector3(0, 0.2, 0))
	var plank := crate(30, Vector3(0, 0.45, 0), Vector3(5, 0.1, 1.5))
	await ticks(30)
	mover_at(Vector3(2, 0.55, 0))
	await ticks(120)
	near(plank.rotation.z, -asin(0.4 / 2.4), 0.03)


func test_a_character_body_and_a_mover_block_each_other() -> void:
	ground()
	var character: CharacterBody3D = put(CharacterBody3D.new(), box(Vector3.ONE), Vector3(3, 0.6, 0))
	var mover := mover_at()
	await ticks(2)
	var collision := character.move_and_collide(Vector3(-5, 0, 0), true)
	equal(collision.get_collider() if collision else null, mover)
	await walk(mover, Vector3.RIGHT, 90)
	near(mover.position.x, 2.5 - mover.radius, 0.02)


func test_what_a_mover_carries_is_not_in_its_way() -> void:
	ground()
	var mover := mover_at()
	var shield := StaticBody3D.new()
	give_shape(shield, box(Vector3.ONE), Vector3(0, 0.5, 0))
	mover.add_child(shield)
	await ticks(30)
	near(mover.position, Vector3.ZERO, 0.001)


func test_an_area_sees_a_mover_come_and_go() -> void:
	ground()
	var area: Area3D = put(Area3D.new(), box(Vector3(2, 1, 2)), Vector3(3, 1, 0))
	var heard := []
	area.body_entered.connect(func(body: Node3D) -> void: heard.append(["in", body]))
	area.body_exited.connect(func(body: Node3D) -> void: heard.append(["out", body]))
	var mover := mover_at()
	var hidden := mover_at(Vector3(3, 0, 0.9))
	hidden.collision_layer = 2
	await walk(mover, Vector3.RIGHT, 120)
	equal(heard, [["in", mover], ["out", mover]])
	mover.position = Vector3(3, 0, -0.5)
	await ticks(4)
	equal(area.get_overlapping_bodies(), [mover])
	mover.free()
	await ticks(3)
	equal(area.get_overlapping_bodies(), [])


func test_rays_find_the_whole_body() -> void:
	ground()
	var horse := mover_at(Vector3.ZERO, "quadruped")
	var person := mover_at(Vector3(5, 0, 0))
	await ticks(3)
	var nose := godot_ray(Vector3(0, 0.8, -9), Vector3(0, 0.8, 0))
	equal(nose.get("collider"), horse)
	equal(nose.get("rid"), horse.get_rid())
	near(nose.position.z, -horse.length / 2, 0.02)
	near(godot_ray(Vector3(-9, 0.8, 0), Vector3(0, 0.8, 0)).position.x, -horse.radius, 0.02)
	near(godot_ray(Vector3(0, 9, 0), Vector3.ZERO).position.y, horse.height, 0.02)
	near(godot_ray(Vector3(5, 9, 0), Vector3(5, 0, 0)).position.y, person.height, 0.02)
	for i in 3:
		person.crouch()
		await ticks(1)
	near(godot_ray(Vector3(5, 9, 0), Vector3(5, 0, 0)).position.y, person.crouch_height, 0.02)
	equal(godot_ray(Vector3(5, 9, 0), Vector3(5, 0.5, 0), 2), {})


func test_a_ride_rolls_back() -> void:
	world.auto_step = false
	var platform := platform_of(StaticBody3D.new())
	var mover := mover_at()
	var play := func(from: int, to: int) -> void:
		for i in range(from, to):
			platform.position = Vector3(0.1, 0.02, 0) * i
			mover.move(Vector3.FORWARD * 0.2)
			world.step(1 / 60.0)
	play.call(0, 30)
	var saved := world.save()
	var place := platform.position
	play.call(30, 60)
	var first := world.save()
	platform.position = place
	world.restore(saved)
	play.call(30, 60)
	check(world.save() == first, "the second run differs")


func test_a_mesh_deck_carries_far_from_the_origin_at_a_low_tick_rate() -> void:
	Engine.physics_ticks_per_second = 20
	var start := Vector3(4000, 0, -3000)
	var mesh := BoxMesh.new()
	mesh.size = Vector3(8, 1, 8)
	var deck := put(StaticBody3D.new(), mesh.create_trimesh_shape(), start)
	var mover := mover_at(start + Vector3(2, 0.5, 0))
	await ticks(5)
	for i in 60:
		deck.transform = Transform3D(Basis(Vector3.UP, i * 0.02), start + Vector3(0.21, 0.03, 0) * i)
		await ticks(1)
	await ticks(3)
	near(mover.position, deck.transform * Vector3(2, 0.5, 0), 0.01)
	Engine.physics_ticks_per_second = 60


func test_a_teleported_platform_leaves_its_rider_behind() -> void:
	ground()
	var platform := put(AnimatableBody3D.new(), box(Vector3(3, 1, 3)), Vector3(0, 0.5, 0))
	var mover := mover_at(Vector3.UP)
	await ticks(10)
	platform.position.x = 20
	await ticks(60)
	near(mover.position, Vector3.ZERO, 0.01)


func test_a_cast_below_a_mover_excludes_its_parent() -> void:
	var wall := block(Vector3(4, 4, 1), Vector3(0, 2, -3))
	ground()
	var mover := mover_at()
	var casts: Array[Node3D] = [RayCast3D.new(), ShapeCast3D.new(), RayCast3D.new()]
	casts[1].shape = box(Vector3.ONE * 0.2)
	casts[2].exclude_parent = false
	for cast in casts:
		cast.position = Vector3(0, 1, 2)
		cast.target_position = Vector3(0, 0, -6)
		mover.add_child(cast)
		await ticks(2)
	for preset: String in ["biped", "horse"]:
		mover.preset = preset
		await ticks(3)
		equal([casts[0].get_collider(), casts[1].get_collider(0)], [wall, wall], preset)
		equal(casts[2].get_collider(), mover, preset)
