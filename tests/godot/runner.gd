extends Node
## Runs the cases of each test_*.gd beside it, and prints TAP. After `--` on the command line come
## patterns such as `scene_*` or `*/a_crate*`, of which a case's `file/function` must match one.

const Case := preload("case.gd")
const FOLDER := "res://tests"

## Jolt warns when its threads fall behind on a busy machine. Debian's release template prints the
## other whenever a BoneAttachment3D is freed, also in a project without the add-on.
const GODOTS_OWN := ["exceeded the maximum number of jobs", "'skeleton_updated', callable: ''"]


class Errors:
	extends Logger

	var texts: PackedStringArray = []

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		var text := "%s:%d: %s %s" % [file, line, code, rationale]
		if not GODOTS_OWN.any(text.contains):
			texts.append(text)

	func take() -> PackedStringArray:
		var taken := texts
		texts = []
		return taken


var errors := Errors.new()
var count := 0
var failed := false


func _ready() -> void:
	OS.add_logger(errors)
	await get_tree().process_frame
	for file in ResourceLoader.list_directory(FOLDER):
		if file.match("test_*.gd"):
			await run_file(file)
	OS.remove_logger(errors)
	print("1..%d" % count)
	get_tree().quit(1 if failed or count == 0 else 0)


func is_picked(title: String) -> bool:
	var patterns := OS.get_cmdline_user_args()
	return patterns.is_empty() or Array(patterns).any(title.match)


func run_file(file: String) -> void:
	var suite := file.get_basename().trim_prefix("test_")
	var prefixes := Array(OS.get_cmdline_user_args())
	if prefixes and not prefixes.any(func(p: String) -> bool: return suite.match(p.get_slice("/", 0))):
		return
	var script: GDScript = load(FOLDER.path_join(file))
	if not script or not script.can_instantiate():
		report(suite, errors.take() + PackedStringArray(["it does not compile"]))
		return
	for method in script.get_script_method_list():
		var function: String = method.name
		var title := "%s/%s" % [suite, function.trim_prefix("test_")]
		if function.begins_with("test_") and is_picked(title):
			await run_case(script.new(), function, title)


func run_case(case: Case, function: String, title: String) -> void:
	case.name = "Case"
	add_child(case)
	await case.call(function)
	var failures := case.failures
	var expected := case.expected_errors
	var skipped := case.skipped
	if case.checks == 0 and not skipped:
		failures.append("it checks nothing")
	case.queue_free()
	await case.tree_exited
	await get_tree().process_frame
	failures += unmatched(errors.take(), expected)
	report(title + (" # SKIP " + skipped if skipped else ""), failures)


func unmatched(printed: Array, expected: Array) -> PackedStringArray:
	var failures: PackedStringArray = []
	for text: String in printed:
		if not expected.any(text.contains):
			failures.append("unexpected: " + text)
	for part: String in expected:
		if not printed.any(func(text: String) -> bool: return text.contains(part)):
			failures.append("no error said: " + part)
	return failures


func report(title: String, failures: PackedStringArray) -> void:
	count += 1
	failed = failed or not failures.is_empty()
	print("%s - %s" % ["not ok" if failures else "ok", title.replace("_", " ")])
	for failure in failures.slice(0, 8):
		print("# " + failure.replace("\n", "\n# "))
