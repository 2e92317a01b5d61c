extends "res://tests/case.gd"
## The demo project, played as it comes.


func open_demo() -> Node3D:
	var meadow: Node3D = load("res://demo/meadow.tscn").instantiate()
	add_child(meadow)
	return meadow


func test_the_tour_scatters_the_herd_climbs_the_terrace_and_fells_the_crates() -> void:
	var meadow := open_demo()
	var mount: LopeMover = meadow.get_node("Mount")
	var grazer: LopeMover = meadow.get_node("Herd/Horse9")
	var planet: Node3D = meadow.get_node("Planet")
	var settler: LopeMover = meadow.get_node("Planet/Settler4")
	var starts := [grazer.global_position, settler.global_position]
	var highest := 0.0
	for i in 16 * 60:
		await ticks(1)
		highest = maxf(highest, mount.position.y)
	near(highest, 0.8, 0.02, "the mount's highest point")
	check(grazer.global_position.distance_to(starts[0]) > 4, "the herd has not fled")
	check(meadow.get_node("Crates/Crate6").position.y < 1.5, "the crates still stand")
	check(settler.global_position.distance_to(starts[1]) > 1, "the settler has not moved")
	var outward := settler.global_position - planet.position
	near(outward.length(), 6.0, 0.05, "the settler's distance from the centre")
	near(settler.global_basis.y, outward.normalized(), 0.02, "its up")


func press(action: String, count: int) -> void:
	Input.action_press(action)
	await ticks(count)
	Input.action_release(action)


func test_the_player_rides_round_the_planet() -> void:
	var meadow := open_demo()
	var mount: LopeMover = meadow.get_node("Mount")
	var lowest := 1.0
	await ticks(2)
	await press("travel", 3)
	await ticks(30)
	for i in 8:
		await press("ahead", 45)
		lowest = minf(lowest, mount.global_basis.y.y)
	check(lowest < -0.8, "it never was upside down")
	check(mount.is_grounded())
