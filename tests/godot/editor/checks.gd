@tool
extends EditorPlugin
## What differs in the editor. It runs as the editor starts, and pushes an error for each failure.

const Gizmos := preload("res://addons/lope/editor/gizmos.gd")
const Exporter := preload("res://addons/lope/editor/exporter.gd")


func equal(got: Variant, wanted: Variant, what: String) -> void:
	if got != wanted:
		push_error("%s is %s, not %s" % [what, got, wanted])


func _ready() -> void:
	var world := LopeWorld.new()
	var mover := LopeMover.new()
	world.add_child(mover)
	add_child(world)
	mover.preset = "quadruped"
	equal(world.get_movers(), [], "what the editor simulates")
	mover.length = 3
	equal(mover.get("overrides/length"), 3.0, "an override")
	var bounds := AABB()
	for point in Gizmos.outline(mover):
		bounds = bounds.expand(point)
	equal(bounds.end.snappedf(0.1), Vector3(0.4, 1.6, 1.5).snappedf(0.1), "the outline's corner")
	mover.length = mover.property_get_revert("length")
	equal(mover.get("overrides/length"), null, "a reverted override")
	world.free()
	var files := Exporter.files_in("res://tests/files") + PackedStringArray(["res://unnamed.glb"])
	equal(Exporter.needed(files).size(), 8, "the number of files to export")
	print("Lope's editor checks have run")
