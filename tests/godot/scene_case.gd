extends "res://tests/case.gd"
## Builds levels out of Godot's own nodes. These suites run on each of Godot's physics engines.

var world := LopeWorld.new()


func _ready() -> void:
	add_child(world)


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func give_shape(body: CollisionObject3D, shape: Shape3D, at := Vector3.ZERO) -> CollisionShape3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	holder.position = at
	body.add_child(holder)
	return holder


func put(body: CollisionObject3D, shape: Shape3D, at: Vector3) -> CollisionObject3D:
	give_shape(body, shape)
	body.position = at
	add_child(body)
	return body


func block(size: Vector3, at: Vector3) -> StaticBody3D:
	return put(StaticBody3D.new(), box(size), at)


## Its top is at y = 0.
func ground(width := 80.0) -> StaticBody3D:
	return block(Vector3(width, 1, width), Vector3(0, -0.5, 0))


func crate(mass: float, at: Vector3, size := Vector3.ONE) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass
	return put(body, box(size), at)


func mover_at(at := Vector3.ZERO, preset := "biped") -> LopeMover:
	var mover := LopeMover.new()
	mover.preset = preset
	mover.position = at
	add_child(mover)
	return mover


func walk(mover: LopeMover, direction: Vector3, count: int) -> void:
	await ticks(0)
	for i in count:
		mover.move(direction)
		await ticks(1)


## What Lope's own ray hits, with the keys of Godot's.
func lope_ray(from: Vector3, to: Vector3) -> Dictionary:
	var text := """local hit = world:raycast(...)
		return hit and { position = hit.position, collider = hit.solid }"""
	var hit: Variant = world.run_lua(text, [from, to])
	return hit if hit else {}


## The height of what Lope's own ray hits, or -INF.
func height_at(x: float, z: float) -> float:
	var hit := lope_ray(Vector3(x, 50, z), Vector3(x, -50, z))
	return hit.position.y if hit else -INF


func godot_ray(from: Vector3, to: Vector3, mask := 0xFFFFFFFF) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, mask)
	return get_world_3d().direct_space_state.intersect_ray(query)


## Item 0 is a cube that fills its cell of 1 m, and item 1 is a slab in the lower half of one.
func grid_map() -> GridMap:
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [box(Vector3.ONE), Transform3D()])
	library.create_item(1)
	library.set_item_shapes(1, [box(Vector3(1, 0.5, 1)), Transform3D(Basis(), Vector3(0, -0.25, 0))])
	var grid := GridMap.new()
	grid.mesh_library = library
	grid.cell_size = Vector3.ONE
	return grid


func csg_box(size: Vector3, at: Vector3, parent: Node = self) -> CSGBox3D:
	var shape := CSGBox3D.new()
	shape.size = size
	shape.position = at
	shape.use_collision = true
	parent.add_child(shape)
	return shape
