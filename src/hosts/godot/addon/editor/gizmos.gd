@tool
extends EditorNode3DGizmoPlugin
## Outlines of movers, fields, volumes and links in the 3D view.

const SIDES := 32


func _init() -> void:
	create_material("outline", Color(1.0, 0.65, 0.2))


func _get_gizmo_name() -> String:
	return "Lope"


func _has_gizmo(node: Node3D) -> bool:
	return node is LopeMover or node is LopeGravityField or node is LopeVolume or node is LopeLink


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var lines := outline(gizmo.get_node_3d())
	if not lines.is_empty():
		gizmo.add_lines(lines, get_material("outline", gizmo))
		gizmo.add_collision_segments(lines)


## Pairs of points, in the node's own space.
static func outline(node: Node3D) -> PackedVector3Array:
	if node is LopeMover:
		return body(node as LopeMover)
	if node is LopeGravityField:
		return field(node as LopeGravityField)
	if node is LopeVolume:
		return box((node as LopeVolume).size)
	var link := node as LopeLink
	var lines := arrow(link.start_position, link.end_position)
	return lines if link.one_way else lines + arrow(link.end_position, link.start_position)


static func body(mover: LopeMover) -> PackedVector3Array:
	var radius := mover.radius
	var half := Vector2(maxf(mover.length / 2, radius), mover.height / 2)
	var middle := Vector3.UP * half.y
	return (
		rounded(middle, Vector3.BACK, Vector3.UP, half, radius)
		+ rounded(middle, Vector3.RIGHT, Vector3.UP, Vector2(radius, half.y), radius)
		+ rounded(middle, Vector3.BACK, Vector3.RIGHT, Vector2(half.x, radius), radius)
		+ arrow(Vector3.ZERO, Vector3.FORWARD * (half.x + radius))
	)


static func field(node: LopeGravityField) -> PackedVector3Array:
	match node.kind:
		LopeGravityField.KIND_SPHERE:
			return capsule(0, node.radius) + capsule(0, node.reach)
		LopeGravityField.KIND_LINE:
			return capsule(node.length, node.radius) + capsule(node.length, node.reach)
		LopeGravityField.KIND_BOX:
			return box(node.size)
		LopeGravityField.KIND_UNIFORM:
			return box(node.size) + arrow(Vector3.ZERO, Vector3.DOWN * signf(node.strength))
	return box(node.mesh.get_aabb().size, node.mesh.get_aabb().get_center()) if node.mesh else box(Vector3.ZERO)


static func capsule(length: float, radius: float) -> PackedVector3Array:
	var half := Vector2(radius, length / 2 + radius)
	return (
		rounded(Vector3.ZERO, Vector3.RIGHT, Vector3.UP, half, radius)
		+ rounded(Vector3.ZERO, Vector3.BACK, Vector3.UP, half, radius)
		+ rounded(Vector3.ZERO, Vector3.RIGHT, Vector3.BACK, Vector2(radius, radius), radius)
	)


## A rectangle with round corners, in the plane of two axes.
static func rounded(
	center: Vector3, x: Vector3, y: Vector3, half: Vector2, radius: float
) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	for side in SIDES + 1:
		var around := Vector2.from_angle(TAU * (side + 0.5) / SIDES)
		var flat := around * radius + around.sign() * (half - Vector2(radius, radius))
		var point := center + x * flat.x + y * flat.y
		lines.append_array([point, point])
	return lines.slice(1, -1)


static func box(size: Vector3, center := Vector3.ZERO) -> PackedVector3Array:
	var bounds := AABB(center - size / 2, size)
	var lines: PackedVector3Array = []
	for corner in 8:
		for axis: int in [1, 2, 4]:
			if not corner & axis:
				lines.append_array([bounds.get_endpoint(corner), bounds.get_endpoint(corner | axis)])
	return lines


static func arrow(from: Vector3, to: Vector3) -> PackedVector3Array:
	var back := (from - to).limit_length(0.2)
	var side := back.cross(Vector3.UP if back.x or back.z else Vector3.RIGHT) / 2
	return [from, to, to, to + back + side, to, to + back - side]
