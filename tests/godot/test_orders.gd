extends "res://tests/nodes_case.gd"
## Orders, input and facts, from GDScript.


func test_a_world_steps_by_itself_and_a_mover_arrives() -> void:
	world.auto_step = true
	var mover := add_mover({"position": Vector3(1, 0, 0)})
	var arrivals := record(mover.arrived)
	mover.go_to(Vector3(1, 0, -2))
	await ticks(90)
	equal(arrivals.size(), 1)
	near(mover.global_position, Vector3(1, 0, -2), mover.arrive_radius)
	near(world.get_time(), 1.5, 2 * TICK)


func test_go_to_takes_options_and_a_mover() -> void:
	var horse := add_mover({"preset": "quadruped"})
	horse.go_to(Vector3(4, 0, 6), {"facing": Vector3.RIGHT})
	equal(horse.get_order(), "go_to")
	near(horse.get_goal(), Vector3(4, 0, 6), 1e-6)
	finish(horse)
	near(horse.position, Vector3(4, 0, 6), horse.arrive_radius)
	near(-horse.basis.z, Vector3.RIGHT, 0.2, "the node's facing")
	var rider := add_mover({"position": Vector3(-8, 0, 0)})
	rider.go_to(horse)
	finish(rider)
	check(rider.position.distance_to(horse.position) < 2)


func test_follow_takes_points_and_a_path_3d() -> void:
	var mover := add_mover()
	mover.follow(PackedVector3Array([Vector3(3, 0, 0), Vector3(3, 0, 3)]))
	check(Vector3(3, 0, 0) in mover.get_route())
	finish(mover)
	near(mover.position, Vector3(3, 0, 3), mover.arrive_radius)
	var path: Path3D = add(Path3D.new(), {"curve": Curve3D.new(), "position": Vector3(-5, 0, 0)})
	path.curve.add_point(Vector3.ZERO)
	path.curve.add_point(Vector3(0, 0, -4))
	mover.follow(path, {"smooth": true})
	mover.detour([Vector3(6, 0, 6)])
	play(0.3)
	check(mover.position.x > 3.2, "the detour comes first")
	finish(mover)
	near(mover.position, Vector3(-5, 0, -4), mover.arrive_radius)


func test_face_keep_with_and_stop() -> void:
	var leader := add_mover()
	var follower := add_mover({"position": Vector3(5, 0, 0)})
	follower.face(leader)
	finish(follower)
	near(-follower.basis.z, Vector3.LEFT, 0.2)
	follower.keep_with(leader, {"offset": Vector3(2, 0, 0)})
	leader.go_to(Vector3(0, 0, -10))
	play(6)
	near(follower.position, leader.position + Vector3(2, 0, 0), 0.5)
	follower.go_along(Vector3.RIGHT)
	play(1)
	near(follower.velocity, Vector3.RIGHT * follower.max_speed, 0.01)
	follower.stop()
	equal(follower.get_order(), "")


func test_a_sequence_emits_its_message() -> void:
	var mover := add_mover()
	var messages := record(mover.message)
	var door := Vector3(2, 0, 0)
	mover.sequence([{"go_to": door}, {"wait": 0.5}, {"emit": "knock", "data": {"times": [1, 2]}}])
	play(0.1)
	equal([mover.get_order(), mover.get_current_order(), mover.get_step()], ["sequence", "go_to", 1])
	finish(mover)
	equal(messages, [["knock", {"times": [1, 2]}]])


func test_input_moves_at_its_share_of_top_speed() -> void:
	var mover := add_mover({"max_speed": 4})
	for i in 60:
		mover.move(Vector3(0.5, 0, 0))
		equal(mover.get_input_move(), Vector3(0.5, 0, 0))
		world.step(TICK)
	near(mover.get_speed(), 2.0, 1e-6)
	near(mover.velocity, Vector3(2, 0, 0), 1e-5)
	for i in 60:
		mover.move_away(Vector3(20, 0, 0))
		mover.scale_settings({"max_speed": 0.25})
		world.step(TICK)
	near(mover.velocity, Vector3(-1, 0, 0), 1e-5)


func test_a_jump_rises_by_its_height_and_signals_in_order() -> void:
	var mover := add_mover()
	var events := record(world.event_raised)
	var landings := record(mover.landed)
	mover.jump(2)
	var peak := 0.0
	for i in 100:
		world.step(TICK)
		peak = maxf(peak, mover.position.y)
	near(peak, 2.0, 0.02)
	near(landings[0][0], sqrt(2 * 9.81 * 2), 0.2, "the landing's speed")
	var names := events.map(func(e: Array) -> String: return e[0].name)
	check(names.find("jump") >= 0 and names.find("jump") < names.find("land"), str(names))
	equal(events[0][0].mover, mover)


func test_a_wall_is_hit_felt_and_blocks() -> void:
	add_box(Vector3(0, 1, -3), Vector3(40, 2, 1))
	var mover := add_mover()
	near(mover.probe(Vector3.FORWARD, 10).distance, 2.5 - mover.radius, 0.1)
	equal(mover.probe(Vector3.FORWARD, 10).obstacle, "wall")
	check(mover.sees(Vector3(0, 1, -2)) and not mover.sees(Vector3(0, 1, -5)))
	check(not mover.sees(Vector3(0, 1, 2), 10, 45))
	var hits := record(mover.hit)
	var blocks := record(mover.blocked)
	mover.go_to(Vector3(0, 0, -8))
	finish(mover)
	near(hits[0][2], Vector3.BACK, 1e-4, "the normal")
	equal(blocks[0][1], Vector3(0, 0, -8))
	near(mover.get_wall_normal(), Vector3.BACK, 1e-4)


func test_a_horse_has_legs_and_footfalls() -> void:
	var horse := add_mover({"preset": "horse"})
	var footfalls := record(horse.footfall)
	horse.go_to(Vector3(0, 0, -15), {"gait": "trot"})
	play(3)
	equal(horse.get_gait(), "trot")
	equal(horse.get_leg_count(), 4)
	check(horse.get_leg(0).hip.x < 0 and horse.get_leg(0).hip.z < horse.position.z, "the left fore")
	check(footfalls.size() >= 8)
	near(horse.get_spine(1).position.z, horse.position.z - horse.length / 2, 0.05)
	near(horse.predict(0.5).position.z, horse.position.z - horse.get_speed() / 2, 0.3)


func test_modes_gravity_and_an_external_body() -> void:
	var mover := add_mover({"position": Vector3(0, 5, 0), "mode": "fly"})
	play(0.5)
	equal([mover.mode, mover.position.y], ["fly", 5.0])
	mover.mode = "fall"
	mover.set_gravity(Vector3(0, -2, 0))
	play(1)
	near(mover.get_vertical_speed(), -2.0, 0.05)
	mover.set_gravity(null)
	mover.mode = "external"
	mover.place(Vector3(1, 2, 3))
	equal(mover.position, Vector3(1, 2, 3))


func test_mistakes_are_named_and_change_nothing() -> void:
	var mover := add_mover()
	var before := world.get_hash()
	var cycle := []
	cycle.append(cycle)
	var freed := LopeMover.new()
	freed.free()
	expect_error("did you mean 'facing'?")
	check(not mover.go_to(Vector3.ONE, {"facng": Vector3.LEFT}))
	expect_error("go_to: expected a Vector3 or a LopeMover, got Vector2")
	check(not mover.go_to(Vector2.ONE))
	expect_error("a freed object")
	check(not mover.keep_with(freed))
	expect_error("move: ")
	check(not mover.move(Vector3(NAN, 0, 0)))
	expect_error("the data holds itself")
	check(not mover.send("loop", cycle))
	cycle.clear()
	expect_error("Lua cannot be given a Color")
	check(not mover.send("paint", {"with": Color.RED}))
	expect_error("get_leg: ")
	equal(mover.get_leg(-1), {})
	expect_error("flying")
	mover.mode = "flying"
	equal(world.get_hash(), before)


func test_a_predicted_mover_agrees_with_its_authority() -> void:
	var level: Node3D = add(Node3D.new())
	var server := new_world(level)
	var authority := add_mover({}, level)
	var player := add_mover({}, world)
	authority.set_role("authority", {"client": true})
	player.set_role("predicted")
	for i in 60:
		player.move(Vector3.RIGHT)
		world.step(TICK)
		authority.read_packet(player.write_packet("input"))
		server.step(TICK)
		player.read_packet(authority.write_packet("state"))
	check(player.get_network().agreed)
	check(player.position.x > 4)
	near(authority.position, player.position, 0.5)


func test_a_mover_without_ground_does_not_keep_routes_from_the_rest() -> void:
	add_box(Vector3(0, 1, 0), Vector3(10, 2, 1))
	add_box(Vector3(50, -0.5, 0), Vector3(8, 1, 8))
	add_mover({"position": Vector3(0, 5, 90), "mode": "fly"})
	var walker := add_mover({"position": Vector3(0, 0, 4)})
	var navigation: LopeNavigation = add(LopeNavigation.new())
	add(Marker3D.new(), {"position": Vector3(50, 0, 0)}, navigation)
	walker.go_to(Vector3(0, 0, -4))
	finish(walker)
	near(walker.position, Vector3(0, 0, -4), 0.05)
	check(navigation.nearest_point(walker, Vector3(50, 0, 0)) != null, "the marker has no surface")


func test_a_level_without_ground_is_reported_once() -> void:
	add_mover({"position": Vector3(0, 0, 90)})
	add(LopeNavigation.new())
	expect_error("there is no ground")
	play(2)
	equal(get_parent().errors.texts.size(), 1, "the number of errors")


func test_a_body_with_no_ground_keeps_no_other_from_its_surface() -> void:
	add_box(Vector3(0, 1, -3), Vector3(8, 2, 1))
	add_mover({"collision_mask": 0})
	var walker := add_mover({"position": Vector3(1, 0, 0)})
	var navigation: LopeNavigation = add(LopeNavigation.new())
	expect_error("there is no ground")
	play(0.1)
	var route := navigation.find_route(walker, Vector3.ZERO, Vector3(0, 0, -6))
	check(route.size() > 2, "the walker has a route round the wall")
