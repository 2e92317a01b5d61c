@tool
extends EditorPlugin
## What Lope adds to the editor. The extension starts this by itself.

var exporter := preload("exporter.gd").new()
var gizmos := preload("gizmos.gd").new()


func _enter_tree() -> void:
	add_export_plugin(exporter)
	add_node_3d_gizmo_plugin(gizmos)


func _exit_tree() -> void:
	remove_export_plugin(exporter)
	remove_node_3d_gizmo_plugin(gizmos)
