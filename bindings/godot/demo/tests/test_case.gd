@tool
@abstract extends SceneTree
## Runs one test as Godot's main loop, and exits with 1 if a check fails. A script error ends a test early without
## failing it, so scripts/engines/godot.sh also reads the output.

var _checks := 0
var _failures := 0


func _initialize() -> void:
	await process_frame
	await _run()
	print("%d of %d checks passed" % [_checks - _failures, _checks])
	quit(1 if _failures > 0 or _checks == 0 else 0)


@abstract func _run() -> void


func check(holds: bool, claim: String) -> void:
	_checks += 1
	if not holds:
		_failures += 1
		printerr("FAILED: " + claim)


func physics_frames(count: int) -> void:
	for frame in count:
		await physics_frame


## Returns whether [param condition] came true within that much game time.
func wait_until(condition: Callable, seconds: float) -> bool:
	for frame in ceili(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await physics_frame
	return false


## Returns the colliders that Godot's physics finds a body to be inside. Touching one does not count.
func colliders_around(body: CharacterBody3D) -> Array:
	const CONTACT_DEPTH := 0.02
	var collision: CollisionShape3D = body.get_node("Shape")
	var core: Shape3D = collision.shape.duplicate()
	core.radius -= CONTACT_DEPTH
	if core is CapsuleShape3D:
		core.height -= 2 * CONTACT_DEPTH
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = core
	query.transform = collision.global_transform
	query.exclude = [body.get_rid()]
	var hits := body.get_world_3d().direct_space_state.intersect_shape(query)
	return hits.map(func(hit: Dictionary) -> String: return hit.collider.name)
