extends SceneTree
## Times 100 walkers on a height map among rocks: as movers, and as CharacterBody3Ds.
##
##     godot --headless --fixed-fps 60 --path build/godot/demo --script $PWD/tests/godot/bench.gd

const WALKERS := 100
const TICKS := 300
const SIDE := 513


func _initialize() -> void:
	print("microseconds a tick, on ", ProjectSettings.get_setting("physics/3d/physics_engine"))
	for rocks: int in [100, 10000]:
		var level := make_level(rocks)
		for kind: String in ["nobody", "LopeMover", "CharacterBody3D"]:
			print("%6d rocks  %-16s %6.0f" % [rocks, kind, await time_walkers(level, kind)])
		level.free()
	quit()


## Of the whole process, so that a busy machine changes it little. It needs Linux.
func processor_microseconds() -> float:
	var total := 0.0
	for task in DirAccess.get_directories_at("/proc/self/task"):
		var line := FileAccess.open("/proc/self/task/%s/schedstat" % task, FileAccess.READ).get_line()
		total += line.get_slice(" ", 0).to_float() / 1000
	return total


func add_body(parent: Node, body: PhysicsBody3D, shape: Shape3D, at: Vector3) -> PhysicsBody3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	body.position = at
	parent.add_child(body)
	return body


## A place on a square grid, 5 m from the next.
func place(index: int, count: int) -> Vector3:
	var side := roundi(sqrt(count))
	return Vector3(index % side - side / 2.0, 0, floorf(float(index) / side) - side / 2.0) * 5


func make_level(rocks: int) -> Node3D:
	var level := Node3D.new()
	var map := HeightMapShape3D.new()
	map.map_width = SIDE
	map.map_depth = SIDE
	var heights := map.map_data
	for i in heights.size():
		heights[i] = 0.2 * sin(i % SIDE * 0.5) * cos(float(i) / SIDE * 0.4)
	map.map_data = heights
	add_body(level, StaticBody3D.new(), map, Vector3.ZERO)
	var rock := BoxShape3D.new()
	for i in rocks:
		add_body(level, StaticBody3D.new(), rock, place(i, rocks) + Vector3(2.5, 0.3, 2.5))
	root.add_child(level)
	return level


func add_walker(crowd: Node3D, kind: String, at: Vector3) -> Node3D:
	if kind == "CharacterBody3D":
		return add_body(crowd, CharacterBody3D.new(), CapsuleShape3D.new(), at + Vector3.UP)
	var mover := LopeMover.new()
	mover.position = at
	mover.max_speed = 3
	crowd.add_child(mover)
	return mover


func walk(walker: Node3D, direction: Vector3) -> void:
	var character := walker as CharacterBody3D
	if not character:
		(walker as LopeMover).move(direction)
		return
	var falling := 0.0 if character.is_on_floor() else character.velocity.y - 9.81 / 60
	character.velocity = direction * 3 + Vector3.UP * falling
	character.move_and_slide()


func time_walkers(level: Node3D, kind: String) -> float:
	var crowd := Node3D.new()
	level.add_child(crowd)
	if kind == "LopeMover":
		crowd.add_child(LopeWorld.new())
	var walkers: Array[Node3D] = []
	for i in 0 if kind == "nobody" else WALKERS:
		walkers.append(add_walker(crowd, kind, place(i, WALKERS) + Vector3.UP * 0.3))
	var start := 0.0
	for tick in range(-30, TICKS):
		await physics_frame
		if tick == 0:
			start = processor_microseconds()
		for walker in walkers:
			walk(walker, Vector3.FORWARD.rotated(Vector3.UP, tick * 0.03))
	var spent := processor_microseconds() - start
	crowd.free()
	return spent / TICKS
