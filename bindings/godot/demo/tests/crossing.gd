extends "test_case.gd"
## Plays the demo, and has Godot's physics watch every body in every frame.

const SECONDS_ALLOWED := 40
const ARCH_Z := 7.0
const ARCH_HALF_WIDTH := 1.5

var _demo: Node3D
var _finished := false
var _overlaps := {}
var _crossing_z := {}
var _sublevel_history: Array[String] = []
var _events := {}
var _planned_through_doorway := false


func _run() -> void:
	_demo = load("res://main.tscn").instantiate()
	root.add_child(_demo)
	_demo.all_arrived.connect(func() -> void: _finished = true)
	for body: CharacterBody3D in _demo.bodies:
		var agent: LibnavAgent = body.get_node("Agent")
		_events[body] = []
		agent.path_failed.connect(_events[body].append)
		agent.transition_ended.connect(_on_transition_ended.bind(body))
		if "--ghosts" in OS.get_cmdline_user_args():
			# With the obstacle off too, nothing keeps the fliers out of the door, so the test must fail.
			body.collision_mask = 0 if agent.profile == "flier" else body.collision_mask
	check(await wait_until(_watch, SECONDS_ALLOWED), "all agents arrive")

	check(_overlaps.is_empty(), "no body is ever inside a collider: %s" % _overlaps)
	check(_sublevel_history == ["west", "east west", "east"], "sublevels follow their scenes: %s" % [_sublevel_history])
	check(_planned_through_doorway, "the way led through the doorway while it was open")
	for body: CharacterBody3D in _demo.bodies:
		check(body.position.distance_to(_demo.goals[body]) < 0.5, "%s is at its goal: %s" % [body.name, body.position])
		check(absf(_crossing_z.get(body, INF) - ARCH_Z) < ARCH_HALF_WIDTH, "%s went by the arch" % body.name)
		check(_events[body].has("not_loaded"), "%s waited for the east scene" % body.name)
		if body.get_node("Agent").profile == "walker":
			check(_events[body].has("drop"), "%s dropped from the terrace" % body.name)
			check(body.is_on_floor(), "%s stands on the floor" % body.name)
	var lines: Mesh = _demo.get_node("DebugDraw").mesh
	check(lines.get_surface_count() >= 3, "the volume, the ground and the drops are drawn")


func _on_transition_ended(transition: Dictionary, completed: bool, body: Node) -> void:
	if completed:
		_events[body].append(transition.action)


## Records one frame, and returns whether the demo is over.
func _watch() -> bool:
	var world: LibnavWorld = _demo.get_node("World")
	var loaded := " ".join(world.get_loaded_sublevels())
	if _sublevel_history.is_empty() or _sublevel_history.back() != loaded:
		_sublevel_history.append(loaded)
		if _demo.door != null and loaded == "east west":
			_planned_through_doorway = not world.raycast(Vector3(-2, 2, 0), Vector3(6, 2, 0), "flier").hit
	if _demo.door != null and "--ghosts" in OS.get_cmdline_user_args():
		_demo.door.get_node("Obstacle").enabled = false
	for body: CharacterBody3D in _demo.bodies:
		for collider: String in colliders_around(body):
			_overlaps.get_or_add("%s in %s" % [body.name, collider], body.position)
		if body.position.x > _demo.door_x() + 0.5:
			_crossing_z.get_or_add(body, body.position.z)
	return _finished
