extends LopeMover
## The player's horse. Until a key is pressed, it rides round the markers by itself.

@export var camera: LopeCamera
## Its children are the places on the way.
@export var tour: Node3D
## Where the `travel` key leads, and back from.
@export var far_place: Node3D

var touring := true


func _ready() -> void:
	var points: PackedVector3Array = []
	for marker: Node3D in tour.get_children():
		points.append(marker.global_position)
	follow(points, {"smooth": true, "loop": true})


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("left", "right", "back", "ahead")
	camera.orbit(120 * delta * Input.get_axis("orbit_right", "orbit_left"))
	if Input.is_action_just_pressed("travel"):
		travel()
	if Input.is_action_just_pressed("jump"):
		jump()
	if stick:
		take_the_reins()
	if not touring:
		move(camera.input(stick.x, stick.y))
	if not Input.is_action_pressed("gallop"):
		limit_speed(5)
	if global_position.y < -30:
		teleport(Vector3.UP)


func take_the_reins() -> void:
	touring = false
	stop()


func travel() -> void:
	take_the_reins()
	teleport(Vector3.UP if has_custom_gravity() else far_place.global_position)
	camera.cut()
