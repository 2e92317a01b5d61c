extends "res://tests/nodes_case.gd"
## The world's `show_drawings`.


func shown(type: String) -> Array[Node]:
	for i in 2:
		await get_tree().process_frame
	return world.find_children("*", type, true, false)


func bounds_of(drawing: String) -> AABB:
	play(TICK)
	world.run_lua("lope.draw." + drawing)
	return (await shown("MeshInstance3D"))[0].mesh.get_aabb()


func test_lines_are_in_the_worlds_space_and_last_for_their_tick() -> void:
	world.show_drawings = true
	world.position = Vector3(7, 7, 7)
	var circle := await bounds_of("circle({ 1, 2, 3 }, 2)")
	near(circle.position, Vector3(-1, 2, 1), 0.001)
	near(circle.end, Vector3(3, 2, 5), 0.001)
	near((await bounds_of("point { 4, 5, 6 }")).get_center(), Vector3(4, 5, 6), 0.001)
	var arrow := await bounds_of("arrow({ 0, 0, 0 }, { 0, 3, 0 }, 'red')")
	near(arrow.size, Vector3(0.15, 3, 0.15), 0.001)
	var lines: MeshInstance3D = (await shown("MeshInstance3D"))[0]
	equal(lines.global_transform, Transform3D())
	play(TICK)
	equal((await shown("MeshInstance3D"))[0].mesh.get_surface_count(), 0)


func test_a_behaviours_texts_show_only_while_the_option_is_on() -> void:
	var update := "lope.draw.text(mover, 'élan', '#00ff00') lope.draw.screen_text '[b]3'"
	write("talk.lua", "return { update = function(mover) %s end }" % update)
	var tuning := write("talker.lua", "behaviours = { 'talk.lua' }")
	add_mover({"tuning_file": tuning, "position": Vector3(2, 0, 1)})
	for on: bool in [false, true, false, true]:
		world.show_drawings = on
		play(TICK)
		equal((await shown("Label3D")).size(), int(on), "the labels")
	var label: Label3D = (await shown("Label3D"))[0]
	equal([label.text, label.modulate], ["élan", Color.GREEN])
	near(label.global_position, Vector3(2, 0, 1), 0.01)
	equal((await shown("RichTextLabel"))[0].get_parsed_text(), "[b]3\n")
	equal(world.get_children(), [], "the children that a game sees")
