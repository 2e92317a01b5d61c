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
