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


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		await_help.call_deferred()


## On finding a new extension, Godot loads its help again in a thread, and crashes if it quits
## before that ends, as `--import` does. The inspector waits for that thread.
func await_help() -> void:
	var inspector := EditorInterface.get_inspector()
	var edited := inspector.get_edited_object()
	inspector.edit(self)
	inspector.edit(edited)
