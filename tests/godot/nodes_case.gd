extends "res://tests/case.gd"
## What the tests of the nodes share. Their ground is Lope's own, and they step by hand.

const TICK := 1.0 / 60

var world: LopeWorld


func _ready() -> void:
	world = new_world(self)


func new_world(parent: Node) -> LopeWorld:
	var made := LopeWorld.new()
	made.auto_step = false
	parent.add_child(made)
	made.run_lua("world:add_box { center = { 0, -0.5, 0 }, size = { 40, 1, 40 } }")
	return made


func add(node: Node3D, properties: Dictionary = {}, parent: Node = self) -> Variant:
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func add_mover(properties: Dictionary = {}, parent: Node = self) -> LopeMover:
	return add(LopeMover.new(), properties, parent)


func add_box(center: Vector3, size: Vector3) -> void:
	world.run_lua("local c, s = ... world:add_box { center = c, size = s }", [center, size])


func play(seconds: float) -> void:
	for i in roundi(seconds / TICK):
		world.step(TICK)


## Plays until the order ends.
func finish(mover: LopeMover, seconds: float = 30) -> void:
	for i in roundi(seconds / TICK):
		if mover.get_order() == "":
			return
		world.step(TICK)
	check(false, "the order did not end")


## The arguments of each emission from now on.
func record(emitted: Signal) -> Array:
	var calls := []
	emitted.connect(func(...arguments: Array) -> void: calls.append(arguments))
	return calls


## Writes a file that lasts until the case ends, and returns its path.
func write(file_name: String, text: String) -> String:
	var path := "res://" + file_name
	if not FileAccess.file_exists(path):
		tree_exited.connect(func() -> void: DirAccess.remove_absolute(path))
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path
