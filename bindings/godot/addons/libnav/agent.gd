@tool
class_name LibnavAgent
extends LibnavMember
## Drives its parent, a [CharacterBody3D], to a target.
##
## Put the node at a flier's centre, or at a walker's feet. The body's shape must fit within the profile's.

## The agent is within [member arrival_distance] of its target. Each [method go_to] that finds it there emits this.
signal arrived
## There is no path now, and [param status] says why. The agent tries again when the world changes.
signal path_failed(status: String)
## The agent made no progress, and has given up.
signal stuck
## The agent is at a link, a drop, a jump or a change of medium. [param transition] has the [code]action[/code],
## [code]link[/code], [code]from[/code], [code]to[/code], [code]from_medium[/code], [code]to_medium[/code] and
## [code]arc[/code].
signal transition_started(transition: Dictionary)
## The transition is over. [param completed] is false if a new target or a change of the world cancelled it.
signal transition_ended(transition: Dictionary, completed: bool)

const BodyMover := preload("body_mover.gd")
## A body that is this near to where the crowd wanted it is left there. Rounding could put it in a blocked voxel.
const _POSITION_TOLERANCE := 0.002
## A body that the game moves farther than this at once has been teleported.
const _TELEPORT_DISTANCE := 1.0

## The name of a [LibnavProfile]. Empty means the world's first. It is read when the node enters the tree.
@export var profile := ""
@export_range(0.0, 50.0, 0.01, "or_greater", "suffix:m/s") var speed := 4.0:
	set(value):
		speed = value
		refresh()
## 0 means that the agent turns and stops at once. It is read when the node enters the tree.
@export_range(0.0, 100.0, 0.01, "or_greater", "suffix:m/s²") var acceleration := 0.0
## Among solid agents, the lower priority gives way. It is read when the node enters the tree.
@export var priority := 0
## The game moves this body, such as the player's, and agents avoid it. It is read when the node enters the tree.
@export var external := false
## 0 means the profile's radius.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:m") var arrival_distance := 0.0
## The keys of a manifest's filter, such as [code]abilities[/code] and [code]exclude_areas[/code].
@export var path_options := {}
## Follows the arc of a drop or a jump, and passes other transitions at once. Otherwise the body is the game's from
## [signal transition_started] until [method complete_transition].
@export var automatic_transitions := true

var _id := 0
var _mover: BodyMover
## The crowd's account of the agent, as of the last tick.
var _view := {}
var _target: Vector3
## Where the agent itself last left the body.
var _left_at: Vector3
var _transition := {}
var _arc_flown := 0.0


func _notification(what: int) -> void:
	if what == NOTIFICATION_PAUSED or what == NOTIFICATION_UNPAUSED:
		refresh()


func _get_configuration_warnings() -> PackedStringArray:
	if not external and get_parent() is not CharacterBody3D:
		return ["An agent needs a CharacterBody3D as its parent."]
	return []


## Sets off for a point, and returns false on an error. You may call it in every frame, to follow something.
func go_to(target: Vector3) -> bool:
	_rejoin_after_teleport()
	if not _has_joined():
		push_error("libnav: %s: the agent is not in an open world" % name)
		return false
	var distance: Variant = null
	if arrival_distance > 0:
		distance = arrival_distance
	if world.request(self, &"go", [_id, target, distance, path_options]) == null:
		return false
	_target = target
	return true


func stop() -> void:
	if _has_joined():
		world.native.stop(_id)


## Ends the pending transition, and puts the body at its destination. Returns false if none is pending.
func complete_transition() -> bool:
	return _finish_transition(true)


## Returns "idle", "waiting", "moving", "acting", "arrived", "stuck" or "no_path".
func get_state() -> String:
	return world.native.agent(_id).state if _has_joined() else "idle"


## Returns the agent's position and its remaining waypoints, or nothing if it has none.
func get_route() -> PackedVector3Array:
	return world.native.route(_id) if _has_joined() else PackedVector3Array()


## The world calls this to learn where physics or the game has put the body.
func before_tick() -> void:
	_rejoin_after_teleport()
	if _transition or not _has_joined():
		return
	var reached := global_position
	# A path takes stairs as a ramp, and a swimmer's feet may dip into the bed. A walker that was put back on the
	# surface each time would never reach its waypoints.
	if _mover != null and _view.medium != "air" and absf(reached.y - _view.position.y) <= _mover.step_height:
		reached.y = _view.position.y
	if reached.distance_to(_view.position) > _POSITION_TOLERANCE:
		world.request(self, &"place", [_id, reached])


## The world calls this to move the body.
func after_tick(delta: float) -> void:
	_view = world.native.agent(_id)
	if _mover == null or not can_process():
		return
	var pending: Dictionary = _view.get("transition", {})
	if _transition and _transition.serial != pending.get("serial"):
		_end_transition(false)
	elif _transition:
		if automatic_transitions:
			_perform_transition(delta)
	else:
		_move(delta)
		_left_at = global_position
		if pending and _has_joined():
			_transition = pending
			_arc_flown = 0.0
			transition_started.emit(pending)


## The world calls this with each of the crowd's events about the agent.
func announce(event: String) -> void:
	match event:
		"arrived":
			arrived.emit()
		"stuck":
			stuck.emit()
		"no_path":
			path_failed.emit(_view.status)


func _has_joined() -> bool:
	return _id != 0 and is_instance_valid(world)


func _join() -> void:
	for problem in _get_configuration_warnings():
		world.report(self, problem)
		return
	var settings := {
		"position": global_position,
		"speed": speed,
		"profile": profile,
		"acceleration": acceleration,
		"priority": priority,
		"external": external,
	}
	_id = world.add_agent(self, settings)
	if _id == 0:
		return
	_view = world.native.agent(_id)
	_left_at = global_position
	if not external:
		_mover = BodyMover.new(get_parent(), world.get_step_height(profile))
	_update()


func _leave() -> void:
	if _id != 0:
		world.remove_agent(_id)
	_id = 0
	_mover = null
	_transition = {}


func _update() -> void:
	if _id != 0:
		# With no speed, the time for which the node is paused does not count towards being stuck.
		world.request(self, &"set_speed", [_id, speed if can_process() else 0.0])


## The crowd keeps an agent in its medium, so one that was moved from water to land would never find a path again.
func _rejoin_after_teleport() -> void:
	if _mover == null or _transition or not _has_joined():
		return
	if global_position.distance_to(_left_at) <= _TELEPORT_DISTANCE:
		return
	var was_under_way := get_state() not in ["idle", "arrived", "stuck"]
	_leave()
	_join()
	if was_under_way:
		go_to(_target)


func _is_afoot() -> bool:
	# An agent has no medium until its first journey.
	return _mover != null and _mover.step_height > 0 and _view.medium in ["ground", ""]


func _move(delta: float) -> void:
	var motion: Vector3 = _view.position - global_position
	# The crowd lifts an agent out of blocked space in one tick, which the body must not follow as a leap.
	var longest := 2 * speed * delta
	if not _is_afoot():
		_mover.fly(motion.limit_length(longest), delta)
	elif not _has_lost_its_sublevel():
		_mover.walk(motion.slide(Vector3.UP).limit_length(longest), delta)


## A walker must not fall while the scene with its floor is streamed out.
func _has_lost_its_sublevel() -> bool:
	return not get_parent().is_on_floor() and world.project(global_position, profile, 0).get("status") == "not_loaded"


func _perform_transition(delta: float) -> void:
	var arc: PackedVector3Array = _transition.arc
	# The ends of a change of medium are side by side, so only a link needs the body to be put at its other end.
	if arc.is_empty() and _transition.link:
		_finish_transition(true)
		return
	_arc_flown += speed * delta
	var left := _arc_flown
	for end in range(1, arc.size()):
		var length := arc[end - 1].distance_to(arc[end])
		if left < length:
			_mover.fly(arc[end - 1].move_toward(arc[end], left) - global_position, delta)
			return
		left -= length
	_mover.fly(_transition.to - global_position, delta)
	_finish_transition(false)


func _finish_transition(place_body: bool) -> bool:
	if _transition.is_empty() or not _has_joined() or not world.native.complete(_id, _transition.serial):
		return false
	_view = world.native.agent(_id)
	if place_body:
		_mover.teleport(_transition.to - global_position)
	_end_transition(true)
	return true


func _end_transition(completed: bool) -> void:
	var ended := _transition
	_transition = {}
	_left_at = global_position
	transition_ended.emit(ended, completed)
