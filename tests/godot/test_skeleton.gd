extends "res://tests/scene_case.gd"
## LopeSkeletonModifier, on the horse as Godot has imported it.

const HOOVES: Array[String] = ["left_fore_hoof", "right_fore_hoof", "left_hind_hoof", "right_hind_hoof"]


## Godot undoes a modifier's work after each frame, so this keeps the bones as they were drawn.
class Horse:
	var mover: LopeMover
	var model: Node3D
	var skeleton: Skeleton3D
	var modifier := LopeSkeletonModifier.new()
	var bones: Dictionary[String, Transform3D] = {}

	func _init(on: LopeMover, place := Transform3D()) -> void:
		mover = on
		model = load("res://demo/horse.glb").instantiate()
		model.transform = place
		skeleton = model.find_children("*", "Skeleton3D")[0]
		skeleton.add_child(modifier)
		skeleton.skeleton_updated.connect(note)
		mover.add_child(model)

	func note() -> void:
		for i in skeleton.get_bone_count():
			bones[skeleton.get_bone_name(i)] = skeleton.global_transform * skeleton.get_bone_global_pose(i)


func test_the_parts_are_found() -> void:
	ground()
	var horse := Horse.new(mover_at(Vector3.ZERO, "horse"))
	await ticks(3)
	var parts := horse.modifier.get_parts()
	equal(parts.legs.map(func(leg: PackedStringArray) -> String: return leg[-1]), HOOVES)
	equal(parts.neck[-1], "head")
	check(horse.bones.head.origin.z < -0.5, "the head is at %s" % horse.bones.head.origin)


func test_each_hoof_stands_on_its_own_ground() -> void:
	ground()
	var level := Horse.new(mover_at(Vector3(9, 0, 0), "horse"))
	block(Vector3(3, 0.2, 3), Vector3(0, 0.1, -1.5))
	var horse := Horse.new(mover_at(Vector3(0, 0.3, 0), "horse"))
	await ticks(120)
	for hoof in HOOVES:
		var rise := horse.bones[hoof].origin.y - level.bones[hoof].origin.y
		near(rise, 0.2 if "fore" in hoof else 0.0, 0.02, hoof)
		near(level.bones[hoof].origin.y, 0.07, 0.07, hoof)


func test_planted_hooves_do_not_slide() -> void:
	ground()
	var horse := Horse.new(mover_at(Vector3.ZERO, "horse"))
	var still := 0
	await walk(horse.mover, Vector3.FORWARD * 0.12, 60)
	var start := horse.mover.position
	for i in 120:
		var before := horse.bones[HOOVES[0]].origin
		await walk(horse.mover, Vector3.FORWARD * 0.12, 1)
		still += int(horse.bones[HOOVES[0]].origin.distance_to(before) < 0.002)
	check(horse.mover.position.distance_to(start) > 2)
	check(still > 35 and still < 100, "the hoof was still in %d frames of 120" % still)


func test_it_does_not_matter_how_the_model_is_placed() -> void:
	ground()
	var plain := Horse.new(mover_at(Vector3.ZERO, "horse"))
	var odd := Basis.from_euler(Vector3(-PI / 2, PI, 0)) * 100
	var other := Horse.new(mover_at(Vector3(9, 0, 0), "horse"), Transform3D(odd, Vector3.ZERO))
	for i in 60:
		plain.mover.move(Vector3.FORWARD * 0.3)
		await walk(other.mover, Vector3.FORWARD * 0.3, 1)
	for bone in plain.bones:
		near(other.bones[bone].origin - Vector3(9, 0, 0), plain.bones[bone].origin, 0.01, bone)


func test_an_animation_shows_in_the_head_and_not_in_the_legs() -> void:
	ground()
	var plain := Horse.new(mover_at(Vector3.ZERO, "horse"))
	var horse := Horse.new(mover_at(Vector3(9, 0, 0), "horse"))
	var clip := Animation.new()
	clip.loop_mode = Animation.LOOP_LINEAR
	for bone: String in ["head", horse.modifier.get_parts().legs[0][1]]:
		var track := clip.add_track(Animation.TYPE_ROTATION_3D)
		var rest := horse.skeleton.get_bone_pose_rotation(horse.skeleton.find_bone(bone))
		clip.track_set_path(track, ".:" + bone)
		clip.rotation_track_insert_key(track, 0, rest * Quaternion(Vector3.RIGHT, 0.6))
	var library := AnimationLibrary.new()
	library.add_animation("nod", clip)
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	horse.skeleton.add_child(player)
	player.play("nod")
	await ticks(30)
	var turn := horse.bones.head.basis.get_rotation_quaternion()
	near(turn.angle_to(plain.bones.head.basis.get_rotation_quaternion()), 0.6, 0.02)
	near(horse.bones[HOOVES[0]].origin - Vector3(9, 0, 0), plain.bones[HOOVES[0]].origin, 0.002)


func test_the_model_outlasts_a_restore_and_a_new_preset() -> void:
	ground()
	var horse := Horse.new(mover_at(Vector3.ZERO, "horse"))
	await ticks(3)
	var height := horse.bones.head.origin.y
	var saved := world.save()
	await walk(horse.mover, Vector3.FORWARD, 30)
	world.restore(saved)
	await ticks(3)
	near(horse.bones.head.origin.y, height, 0.01)
	horse.mover.preset = "dog"
	await ticks(3)
	check(horse.bones.head.origin.y < height / 2)


func test_a_wrong_hint_is_named_and_can_be_mended() -> void:
	ground()
	var horse := Horse.new(mover_at(Vector3.ZERO, "horse"))
	expect_error("did you mean 'head'")
	horse.modifier.head = "haed"
	await ticks(3)
	equal(horse.modifier.get_parts(), {})
	horse.modifier.head = "head"
	horse.modifier.model_scale = 1
	near(horse.modifier.get_parts().scale, 1.0, 1e-6)


func test_the_tunings_model_comes_back_when_the_skeleton_goes() -> void:
	ground()
	var horse := Horse.new(mover_at())
	horse.mover.tuning_file = "res://tests/files/pony.lua"
	await ticks(3)
	equal(horse.modifier.get_parts().legs.size(), 4)
	horse.model.free()
	await ticks(1)
	equal(world.run_lua("return (...):skeleton().file", [horse.mover]), "res://demo/horse.glb")
