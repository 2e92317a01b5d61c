extends Node3D
## What each test_*.gd extends. Each of its test_* functions is one case, and runs on a fresh node.

var failures: PackedStringArray = []
var expected_errors: PackedStringArray = []
var skipped := ""
var checks := 0


func check(ok: bool, why: String = "a check failed") -> bool:
	checks += 1
	if not ok:
		failures.append("check %d: %s" % [checks, why])
	return ok


func equal(got: Variant, wanted: Variant, what: String = "it") -> bool:
	var same: bool = got == wanted
	return check(same, "%s is %s, not %s" % [what, got, wanted])


## For numbers and for Vector3.
func near(got: Variant, wanted: Variant, within: float, what: String = "it") -> bool:
	var gap: Variant = got - wanted
	var distance: float = Vector3.ZERO.distance_to(gap) if gap is Vector3 else absf(gap)
	return check(distance <= within, "%s is %s, not %s within %s" % [what, got, wanted, within])


## The case must print an error or a warning that holds this text. Any other fails it.
func expect_error(text: String) -> void:
	checks += 1
	expected_errors.append(text)


func skip(why: String) -> void:
	skipped = why


## Returns at the start of a physics tick, after so many more have been run to their end.
func ticks(count: int) -> void:
	if not Engine.is_in_physics_frame():
		await get_tree().physics_frame
	for i in count:
		await get_tree().physics_frame
