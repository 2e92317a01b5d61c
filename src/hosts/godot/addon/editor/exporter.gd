@tool
extends EditorExportPlugin
## Godot exports only resources. This adds the files that Lope reads as they are: every Lua file and
## baked surface, and each mesh or model that a Lua file names, with its buffers and images.

const OWN: PackedStringArray = ["lua", "nav"]
const NAMED: PackedStringArray = ["obj", "glb", "gltf"]
const GLB_HEADER := 20 ## bytes before its JSON


func _get_name() -> String:
	return "Lope"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var excluded := get_export_preset().get_exclude_filter().split(",", false)
	for path in needed(files_in("res://")):
		if not matches(path, excluded):
			add_file(path, FileAccess.get_file_as_bytes(path), false)


static func matches(path: String, filters: PackedStringArray) -> bool:
	for filter in filters:
		var pattern := filter.strip_edges()
		if path.matchn(pattern) or path.trim_prefix("res://").matchn(pattern):
			return true
	return false


## Leaves out what Godot does: hidden folders, and those with a .gdignore.
static func files_in(folder: String) -> PackedStringArray:
	var found: PackedStringArray = []
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return found
	for file in DirAccess.get_files_at(folder):
		found.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		found += files_in(folder.path_join(inner))
	return found


static func needed(files: PackedStringArray) -> PackedStringArray:
	var endings: PackedStringArray = []
	for path in files:
		if path.get_extension().to_lower() == "lua":
			endings += mesh_names_in(path)
	var found: PackedStringArray = []
	for path in files:
		var extension := path.get_extension().to_lower()
		if extension in OWN or (extension in NAMED and Array(endings).any(path.ends_with)):
			found.append(path)
			if extension in ["glb", "gltf"]:
				found += parts_of(path)
	return found


## The files that a glTF or a GLB names beside itself.
static func parts_of(path: String) -> PackedStringArray:
	var bytes := FileAccess.get_file_as_bytes(path)
	if bytes.size() > GLB_HEADER and bytes.slice(0, 4) == "glTF".to_ascii_buffer():
		bytes = bytes.slice(GLB_HEADER, GLB_HEADER + bytes.decode_u32(GLB_HEADER - 8))
	var pattern := RegEx.create_from_string(r'"uri"\s*:\s*("(?!data:)[^"]*")')
	var parts: PackedStringArray = []
	for found in pattern.search_all(bytes.get_string_from_utf8()):
		var uri := str(JSON.parse_string(found.get_string(1))).uri_file_decode()
		var part := path.get_base_dir().path_join(uri).simplify_path()
		if FileAccess.file_exists(part) and part not in parts:
			parts.append(part)
	return parts


## A script may put a name together, as in `kind .. ".obj"`. So each name counts as the end of one.
static func mesh_names_in(path: String) -> PackedStringArray:
	# Without its zeros, the ASCII of a file in UTF-16 reads as that of any other.
	var bytes := PackedByteArray(Array(FileAccess.get_file_as_bytes(path)).filter(is_not_zero))
	var pattern := RegEx.create_from_string("(?i)[a-z0-9_ -]*\\.(%s)\\b" % "|".join(NAMED))
	var names: PackedStringArray = []
	for found in pattern.search_all(bytes.get_string_from_ascii()):
		names.append(found.get_string())
	return names


static func is_not_zero(byte: int) -> bool:
	return byte != 0
