@tool
extends StaticBody3D
## Makes a height map, and a mesh to match. The middle is flat, and the rim is steep.

const SIDE := 81
const SPACING := 2.0


func _ready() -> void:
	var map := HeightMapShape3D.new()
	var heights: PackedFloat32Array = []
	var mesh := SurfaceTool.new()
	mesh.begin(Mesh.PRIMITIVE_TRIANGLES)
	for row in SIDE:
		for column in SIDE:
			var at := Vector2(column, row) * SPACING - Vector2.ONE * (SIDE - 1) * SPACING / 2
			heights.append(height_at(at) / SPACING)
			mesh.add_vertex(Vector3(at.x, height_at(at), at.y))
			if row > 0 and column > 0:
				var last := row * SIDE + column
				for back: int in [SIDE + 1, SIDE, 1, SIDE, 0, 1]:
					mesh.add_index(last - back)
	mesh.generate_normals()
	map.map_width = SIDE
	map.map_depth = SIDE
	map.map_data = heights
	var collision := CollisionShape3D.new()
	collision.shape = map
	collision.scale = Vector3.ONE * SPACING
	add_child(collision)
	var drawn := MeshInstance3D.new()
	drawn.mesh = mesh.commit()
	drawn.material_override = preload("grass.tres")
	add_child(drawn)


func height_at(at: Vector2) -> float:
	var swell := 1.2 + sin(at.x / 7) * cos(at.y / 9) + 0.4 * sin(at.x / 3.1 + at.y / 4.3)
	return swell * (1.5 * smoothstep(26, 44, at.length()) + 3 * smoothstep(60, 80, at.length()))
