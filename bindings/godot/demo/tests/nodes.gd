extends "level_case.gd"
## Tests links, modifiers, obstacles, queries and the ways of walking, in a yard beside a sealed room.

const YARD := Vector3(-8, 0, 0)
const ROOM := Vector3(12, 0, 0)
const WATER_RULES := """
[run_time]
mediums = ["water"]

[[medium_rule]]
from = "air"
to = "water"
action = "dive"
"""


func _run() -> void:
	var path := Build.save(_build_level(), "nodes")
	var baker := Build.Baker.new()
	check(await baker.bake(path), "the level bakes")
	check(await baker.bake(path) and baker.report.rebuilt == 0, "an unchanged level rebuilds nothing")
	_enter(path)
	await _test_obstacles()
	await _test_modifiers()
	await _test_links()
	await _test_ramp_jump_and_stairs()
	await _test_external_body()
	await _test_debug_draw()
	await _test_streaming_out_the_floor()


func _build_level() -> Node3D:
	var level := Build.level("nodes", AABB(Vector3(-15, -1, -15), Vector3(30, 8, 30)), {"jump": 2.0})
	level.get_node("World").extra_manifest = WATER_RULES
	Build.add_body(level, Build.box(Vector3(30, 1, 30)), {"name": "Floor", "position": Vector3(0, -0.5, 0)})
	Build.add_body(level, Build.box(Vector3(0.5, 20, 40)), {"position": Vector3(9, 0, 0)})
	# A ramp leads to one platform, and stairs to another. A gap parts the two.
	var ramp := PackedVector3Array()
	for z: float in [8, 12]:
		ramp.append_array([Vector3(-12, 0, z), Vector3(-8, 0, z), Vector3(-8, 1.5, z)])
	Build.add_body(level, Build.assign(ConvexPolygonShape3D.new(), {"points": ramp}))
	for x: float in [-6.5, -2.3]:
		Build.add_body(level, Build.box(Vector3(3, 1.5, 4)), {"position": Vector3(x, 0.75, 10)})
	for stair in 5:
		var height := 1.25 - 0.25 * stair
		var position := Vector3(0.4 * stair - 0.6, height / 2, 10)
		Build.add_body(level, Build.box(Vector3(0.4, height, 4)), {"position": position})
	return level


func _test_obstacles() -> void:
	var from := Vector3(-6, 3, 0)
	var to := Vector3(6, 3, 0)
	for shape: Shape3D in [BoxShape3D.new(), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()]:
		var kind := shape.get_class()
		var obstacle := Build.add(_level, LibnavObstacle.new(), {"shape": shape, "position": Vector3(0, 3, 0)})
		check(_world.raycast(from, to).hit and _world.find_path(from, to).points.size() > 2, kind + " blocks")
		obstacle.position.z = 3
		await physics_frames(2)
		var aside := Vector3(0, 0, 3)
		check(not _world.raycast(from, to).hit and _world.raycast(from + aside, to + aside).hit, kind + " moves")
		obstacle.free()
		check(not _world.raycast(from + aside, to + aside).hit, kind + " goes with its node")
	var beam := {"shape": Build.box(Vector3(0.2, 0.2, 8)), "position": Vector3(0, 3, 0)}
	beam.rotation = Vector3(0, PI / 4, 0)
	var turned := Build.add(_level, LibnavObstacle.new(), beam)
	check(_world.project(Vector3(2, 3, 2)).distance > 0, "a turned box blocks where it is")
	check(_world.project(Vector3(-2, 3, 2)).distance == 0, "a turned box blocks nowhere else")
	turned.free()


func _test_modifiers() -> void:
	var from := Vector3(-6, 3, 0)
	var to := Vector3(6, 3, 0)
	var settings := {"position": Vector3(0, 3, 0), "size": Vector3(4, 4, 4), "area": "smoke"}
	var modifier: LibnavModifier = Build.add(_level, LibnavModifier.new(), settings)
	check(_world.find_path(from, to).length == 12, "a plain area is crossed")
	check(_world.find_path(from, to, "", {exclude_areas = ["smoke"]}).length > 12.5, "an excluded area is avoided")
	modifier.cost = 10
	check(_world.find_path(from, to).length > 12.5, "a costly area is avoided")
	modifier.enabled = false
	check(_world.find_path(from, to).length == 12, "a disabled modifier has no effect")
	Build.assign(modifier, {"enabled": true, "medium": "water"})
	var flier := _spawn("flier", from)
	await _travel(flier, modifier.position, "a flier enters water")
	check(_actions == ["dive"], "it reports the change of medium: %s" % [_actions])
	flier.get_parent().free()
	modifier.free()


func _test_links() -> void:
	check(_world.find_path(YARD, ROOM, "walker").status == "unreachable", "the room is sealed")
	var settings := {"position": Vector3(7, 0, 0), "end": Vector3(4, 0, 0), "action": "hatch", "ability": "key"}
	var link: LibnavLink = Build.add(_level, LibnavLink.new(), settings)
	check(_world.find_path(YARD, ROOM, "walker").status == "unreachable", "the link needs its ability")
	var path := _world.find_path(YARD, ROOM, "walker", {"abilities": ["key"]})
	check(path.status == "found" and path.transitions[0].action == "hatch", "the link opens the room: %s" % path)

	var walker := _spawn("walker", YARD)
	walker.path_options = {"abilities": ["key"]}
	await _travel(walker, ROOM, "a walker takes the link by itself")
	walker.automatic_transitions = false
	walker.go_to(YARD)
	check(await wait_until(func() -> bool: return _actions.size() == 2, 5), "it reports the link on its way back")
	await physics_frames(30)
	check(walker.global_position.x > 9, "it waits for the game")
	var endings := []
	walker.transition_ended.connect(func(_transition: Dictionary, completed: bool) -> void: endings.append(completed))
	link.enabled = false
	await physics_frames(5)
	check(endings == [false] and not walker.complete_transition(), "switching the link off cancels the transition")
	link.enabled = true
	check(await wait_until(walker.complete_transition, 5), "the game completes the transition")
	check(endings == [false, true] and walker.global_position.x < 9, "that puts the body at the other end")
	walker.stop()
	check(walker.get_state() == "idle", "it stops")
	walker.get_parent().free()
	link.free()


func _test_ramp_jump_and_stairs() -> void:
	var walker := _spawn("walker", Vector3(-14, 0, 10))
	await _travel(walker, Vector3(-6.5, 1.5, 10), "a walker climbs a ramp")
	await _travel(walker, Vector3(-2, 1.5, 10), "it jumps a gap")
	check(_actions == ["jump"], "it reports the jump: %s" % [_actions])
	await _travel(walker, Vector3(4, 0, 10), "it goes down stairs")
	await _travel(walker, Vector3(-2, 1.5, 10), "it goes up stairs")
	walker.get_parent().free()


func _test_external_body() -> void:
	var player := Build.add(_level, LibnavAgent.new(), {"external": true, "profile": "walker", "position": ROOM})
	player.position = Vector3(0, 0, 0.1)
	var walker := _spawn("walker", YARD)
	var distances := []
	var measure := func() -> void: distances.append(walker.global_position.distance_to(player.position))
	physics_frame.connect(measure)
	await _travel(walker, Vector3(5, 0, 0), "a walker passes the player")
	physics_frame.disconnect(measure)
	check(distances.min() > 0.69, "it keeps out of the player: %s" % distances.min())
	walker.get_parent().free()
	player.free()


func _test_debug_draw() -> void:
	var draw: LibnavDebugDraw = Build.add(_level, LibnavDebugDraw.new(), {"profile": "walker", "space": "ground"})
	var lines: ArrayMesh = draw.mesh
	var has := func(kind: String) -> bool: return lines.surface_find_by_name(kind) >= 0
	await physics_frames(3)
	check(["space", "links", "volumes"].all(has) and not has.call("routes"), "the ground and its jumps are drawn")
	var changes := []
	lines.changed.connect(changes.append.bind(true))
	await physics_frames(30)
	check(changes.is_empty(), "a still world is not drawn again: %d changes" % changes.size())
	var walker := _spawn("walker", YARD)
	walker.go_to(Vector3(-6.5, 1.5, 10))
	check(await wait_until(has.bind("routes"), 1), "a route is drawn")
	walker.get_parent().free()
	draw.space = "none"
	await physics_frames(30)
	check(has.call("volumes") and not ["space", "routes"].any(has), "lines go with what they show")
	draw.free()


func _test_streaming_out_the_floor() -> void:
	var walker := _spawn("walker", YARD)
	walker.go_to(Vector3.ZERO)
	await physics_frames(20)
	var streamed: Array[Node] = [_level.get_node("Volume"), _level.get_node("Floor")]
	streamed.map(_level.remove_child)
	await physics_frames(120)
	check(walker.get_state() == "no_path" and walker.global_position.y > -0.1, "a walker waits for its floor")
	streamed.map(_level.add_child)
	await _travel(walker, Vector3.ZERO, "it goes on when the floor returns")
