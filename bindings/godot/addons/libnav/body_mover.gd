extends RefCounted
## Moves a CharacterBody3D through Godot's physics, so that no wish of the crowd can put it inside a collider.

var step_height: float

var _body: CharacterBody3D
var _fall_speed := 0.0


func _init(body: CharacterBody3D, highest_step: float) -> void:
	_body = body
	step_height = highest_step


func fly(motion: Vector3, delta: float) -> void:
	_fall_speed = 0.0
	_body.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	_body.wall_min_slide_angle = 0.0
	_body.velocity = motion / delta
	_body.move_and_slide()


## Makes a level motion, and leaves the height to the floor and to gravity.
func walk(level: Vector3, delta: float) -> void:
	var start_height := _body.global_position.y
	# A CharacterBody3D does not climb steps by itself, so it is lifted over whatever its feet would meet.
	if _body.test_move(_body.global_transform, level) and not _has_character_overhead():
		_body.move_and_collide(Vector3.UP * step_height)
	_body.motion_mode = CharacterBody3D.MOTION_MODE_GROUNDED
	_body.velocity = level / delta
	_body.move_and_slide()
	_settle(maxf(_body.global_position.y - start_height, 0.0), delta)


func teleport(offset: Vector3) -> void:
	_body.global_position += offset
	# A walker's feet may be a little below a slope or a stair. A motion of no length lifts the body out.
	_body.move_and_collide(Vector3.ZERO)
	_body.reset_physics_interpolation()


## Jolt lets a body rise into another that it already touches, and then throws it out sideways.
func _has_character_overhead() -> bool:
	const TOUCHING_DISTANCE := 0.01
	const MOST_CONTACTS := 4
	var lifted := _body.global_transform.translated(Vector3.UP * TOUCHING_DISTANCE)
	var contacts := KinematicCollision3D.new()
	if _body.test_move(lifted, Vector3.ZERO, contacts, _body.safe_margin, true, MOST_CONTACTS):
		for index in contacts.get_collision_count():
			if contacts.get_collider(index) is CharacterBody3D:
				return true
	return false


## Lowers the body onto a floor that is within a step of where it was before it was lifted, or else lets it fall.
func _settle(lift: float, delta: float) -> void:
	var floor_hit := _body.move_and_collide(Vector3.DOWN * (lift + step_height), true)
	if floor_hit != null:
		_fall_speed = 0.0
		# Only the vertical part is taken, so that a body at rest does not creep down a slope.
		_body.global_position.y += floor_hit.get_travel().y
		_body.apply_floor_snap()
	else:
		_fall_speed += _body.get_gravity().length() * delta
		_body.move_and_collide(Vector3.DOWN * (lift + _fall_speed * delta))
