extends "level_case.gd"
## Tests path options, swimming, following and giving up, in a field with a pond and a steep bank.

const BodyMover := preload("res://addons/libnav/body_mover.gd")
const WEST := Vector3(-12, 0, 0)
const EAST := Vector3(12, 0, 0)
const POND_BED := -4.0
const TABLES := """
[run_time]
mediums = ["water"]
areas = ["smoke"]

[[medium_rule]]
from = "air"
to = "water"
action = "dive"
ability = "swim"
one_way = true

[[medium_rule]]
from = "water"
to = "air"
action = "surface"
one_way = true

[[filter]]
name = "careful"
exclude_areas = ["smoke"]
"""


func _run() -> void:
	var path := Build.save(_build_level(), "journeys")
	check(await Build.Baker.new().bake(path), "the level bakes")
	_test_load_all(path)
	_enter(path)
	await _test_filter()
	await _test_altitude()
	await _test_swimming()
	await _test_placing_after_adding()
	await _test_steep_bank()
	await _test_stuck()
	await _test_following()
	await _test_paused_agent()
	await _test_body_overhead()


func _build_level() -> Node3D:
	var level := Build.level("journeys", AABB(Vector3(-15, -5, -8), Vector3(30, 15, 16)), {"slope": 60.0})
	var world: LibnavWorld = level.get_node("World")
	world.extra_manifest = TABLES
	world.profiles.append(Build.assign(world.profiles[1].duplicate(), {"name": "otter", "also_swims": true}))
	Build.add(level, LibnavVolume.new(), {"name": "Sky", "sublevel": "sky", "position": Vector3(0, 15, 0)})
	Build.add_body(level, Build.box(Vector3.ONE), {"position": Vector3(5, 15, 5)})
	# The pond parts the field. Its west side is a beach, and its east side a sheer bank.
	Build.add_body(level, Build.box(Vector3(8, 1, 20)), {"position": Vector3(0, POND_BED - 0.5, 0)})
	Build.add_body(level, Build.box(Vector3(12, 5, 20)), {"position": Vector3(10, -2.5, 0)})
	_add_prism(level, [Vector2(-16, 0), Vector2(-9, 0), Vector2(-1, POND_BED), Vector2(-16, POND_BED)], -10, 10)
	# This bank is steeper than a CharacterBody3D's floor may be by default.
	_add_prism(level, [Vector2(8, 0), Vector2(10, 2.8), Vector2(13, 2.8), Vector2(13, 0)], 4, 8)
	var water := {"position": Vector3(-2.5, -2.5, 0), "size": Vector3(13, 5, 20), "medium": "water"}
	Build.add(level, LibnavModifier.new(), water)
	return level


static func _add_prism(level: Node, outline: Array[Vector2], near: float, far: float) -> void:
	var points := PackedVector3Array()
	for corner in outline:
		points.append_array([Vector3(corner.x, corner.y, near), Vector3(corner.x, corner.y, far)])
	Build.add_body(level, Build.assign(ConvexPolygonShape3D.new(), {"points": points}))


func _test_load_all(path: String) -> void:
	for load_all: bool in [false, true]:
		_enter(path, {"load_all": load_all})
		_level.get_node("Sky").free()
		var status: String = _world.find_path(Vector3(0, 3, 0), Vector3(0, 15, 0)).status
		check(status == ("found" if load_all else "not_loaded"), "load_all is %s, and a path %s" % [load_all, status])
		_level.free()
	var world: LibnavWorld = Build.add(root, LibnavWorld.new(), {"baked_folder": "user://journeys", "load_all": true})
	var loaded := world.get_loaded_sublevels()
	check(loaded.has("journeys") and loaded.has("sky"), "load_all needs no volume: %s" % loaded)
	world.free()


func _test_filter() -> void:
	var from := WEST + Vector3.UP * 3
	var to := EAST + Vector3.UP * 3
	var smoke: LibnavModifier = Build.add(_level, LibnavModifier.new(), {"position": Vector3.UP * 3, "area": "smoke"})
	check(_world.find_path(from, to).length == 24, "without a filter, smoke is crossed")
	check(_world.find_path(from, to, "", {"filter": "careful"}).length > 24, "a baked filter avoids it")
	var overridden := {"filter": "careful", "exclude_areas": []}
	check(_world.find_path(from, to, "", overridden).length == 24, "other options override the filter")
	var flier := _spawn("flier", from, {"path_options": {"filter": "careful"}})
	var trail := await _travel(flier, to, "a flier takes a filter")
	check(not Array(trail).any(smoke.get_box().has_point), "it keeps out of the smoke")
	flier.get_parent().free()
	smoke.free()


func _test_altitude() -> void:
	var from := Vector3(6, 1, -7)
	var to := Vector3(14, 1, 2)
	for band: Variant in [Vector2(3, 5), [3, 5.0]]:
		var points: PackedVector3Array = _world.find_path(from, to, "", {"altitude": band}).get("points", [])
		check(_highest(points) > 2.7 and _highest(points) < 5, "a path climbs to %s: %s" % [band, points])
	var flier := _spawn("flier", from, {"path_options": {"altitude": Vector2(3, 5)}})
	var top := _highest(await _travel(flier, to, "a flier takes an altitude"))
	check(top > 2.5 and top < 5, "it climbs to its band: %s" % top)
	flier.get_parent().free()


static func _highest(points: PackedVector3Array) -> float:
	return Array(points).reduce(func(top: float, point: Vector3) -> float: return maxf(top, point.y), -INF)


func _test_swimming() -> void:
	var options := {"abilities": ["swim"]}
	check(_world.find_path(WEST, EAST, "walker", options).status == "unreachable", "a walker cannot leave the pond")
	var otter := _spawn("walker", WEST, {"profile": "otter", "path_options": options})
	var midwater := Vector3(1, POND_BED / 2, 0)
	await _travel(otter, midwater, "a swimmer goes in by the beach")
	await physics_frames(60)
	check(otter.global_position.distance_to(midwater) < 0.6, "it does not sink: %s" % otter.global_position)
	await _travel(otter, EAST, "it climbs out by the bank")
	check(otter.get_parent().is_on_floor(), "it stands again")
	await _travel(otter, WEST, "it swims back")
	check(_actions == ["dive", "surface", "dive", "surface"], "it reports each change of medium: %s" % [_actions])
	otter.get_parent().free()


## A game often adds a body first, and then puts it in its place.
func _test_placing_after_adding() -> void:
	var in_pond := Vector3(0, -2, 0)
	for kind: String in ["flier", "walker"]:
		var height := Vector3.UP * (1 if kind == "flier" else 0)
		var agent := _spawn(kind, in_pond)
		agent.get_parent().position = Vector3(6, 0, 0) + height
		await _travel(agent, EAST + height, "a %s starts where it was put" % kind)
		check(_actions.is_empty(), "it was never in the water: %s" % [_actions])
		agent.get_parent().free()
	var otter := _spawn("walker", WEST, {"profile": "otter", "path_options": {"abilities": ["swim"]}})
	await _travel(otter, in_pond, "a swimmer goes into the pond")
	otter.get_parent().position = Vector3(6, 0, 0)
	await _travel(otter, EAST, "it walks on after the game has moved it ashore")
	otter.go_to(WEST)
	await physics_frames(10)
	otter.get_parent().position = in_pond
	check(await wait_until(func() -> bool: return otter.get_state() == "arrived", 10), "a teleport keeps the target")
	check(otter.global_position.distance_to(WEST) < 0.6, "it swims there along the bed: %s" % otter.global_position)
	otter.get_parent().free()


func _test_steep_bank() -> void:
	var walker := _spawn("walker", Vector3(6, 0, 6))
	await _travel(walker, Vector3(11.5, 2.8, 6), "a walker climbs what its profile allows")
	await _travel(walker, Vector3(6, 0, 6), "it comes down again")
	walker.get_parent().free()


func _test_stuck() -> void:
	# The bake knows nothing of this wall.
	var wall := Build.add_body(_level, Build.box(Vector3(0.2, 30, 30)), {"position": Vector3(9, 0, 0)})
	for kind: String in ["flier", "walker"]:
		var height := Vector3.UP * (1 if kind == "flier" else 0)
		var agent := _spawn(kind, Vector3(6, 0, 0) + height)
		var signals := _signals_of(agent)
		wall.collision_layer = 1
		agent.go_to(EAST + height)
		await wait_until(func() -> bool: return not signals.is_empty(), 20)
		await physics_frames(30)
		check(signals == ["stuck"] and agent.get_state() == "stuck", "a %s gives up at a wall: %s" % [kind, signals])
		check(agent.global_position.x < 9 and colliders_around(agent.get_parent()).is_empty(), "it stays outside")
		wall.collision_layer = 0
		await _travel(agent, EAST + height, "it can be sent again")
		agent.get_parent().free()
	wall.free()


func _test_following() -> void:
	var walker := _spawn("walker", Vector3(6, 0, -6), {"arrival_distance": 1.0})
	var signals := _signals_of(walker)
	for call in 2:
		walker.go_to(Vector3(8, 0, -6))
		await physics_frames(60)
	check(signals == ["arrived", "arrived"], "each call gets its answer, even at the target: %s" % [signals])
	await _follow(walker, func(frame: int) -> Vector3: return Vector3(8, 0, -6 + frame / 30.0), 240)
	check(walker.global_position.distance_to(Vector3(8, 0, 2)) < 1.3, "it keeps up: %s" % walker.global_position)
	signals.clear()
	await _follow(walker, func(_frame: int) -> Vector3: return WEST, 60)
	check(signals == ["path_failed"], "it says once that there is no path: %d times" % signals.size())
	signals.clear()
	var wall := Build.add_body(_level, Build.box(Vector3(0.2, 30, 30)), {"position": Vector3(9, 0, 0)})
	await _follow(walker, func(_frame: int) -> Vector3: return EAST, 720)
	check(signals == ["stuck"], "it gives up at a wall: %s" % [signals])
	wall.free()
	walker.get_parent().free()


func _test_paused_agent() -> void:
	var walker := _spawn("walker", Vector3(6, 0, 0))
	var signals := _signals_of(walker)
	walker.go_to(EAST)
	await physics_frames(10)
	walker.get_parent().process_mode = Node.PROCESS_MODE_DISABLED
	var paused_at := walker.global_position
	await physics_frames(720)
	check(walker.global_position == paused_at and signals.is_empty(), "a paused agent waits: %s" % [signals])
	walker.get_parent().process_mode = Node.PROCESS_MODE_INHERIT
	await physics_frames(180)
	check(signals == ["arrived"], "it then goes on: %s" % [signals])
	walker.get_parent().free()


## A walker on a slope is lifted as if for a step. That must not drive it into a body that touches its head.
func _test_body_overhead() -> void:
	var bodies: Array[CharacterBody3D] = []
	for index in 2:
		var agent := _spawn("walker", WEST)
		bodies.append(agent.get_parent())
		agent.free()
	var mover := BodyMover.new(bodies[0], 0.4)
	var step := Vector3(-0.05, 0, 0)
	var longest := 0.0
	for trial in 60:
		bodies[1].position = EAST
		bodies[0].position = Vector3(-5, -1.9, 0)
		await physics_frames(2)
		mover.walk(Vector3.ZERO, 1.0 / 60)
		var start := bodies[0].position
		var aside := Vector3.UP.rotated(Vector3.BACK, 0.45).rotated(Vector3.UP, TAU * trial / 12)
		bodies[1].position = start + Vector3.UP * 1.1 + aside * (0.702 - 0.0004 * trial)
		await physics_frames(2)
		mover.walk(step, 1.0 / 60)
		longest = maxf(longest, bodies[0].position.distance_to(start))
	check(longest < 2 * step.length(), "a walker is not thrown aside by a body over its head: %s" % longest)
	for body in bodies:
		body.free()


func _follow(agent: LibnavAgent, target_at: Callable, frames: int) -> void:
	for frame in frames:
		agent.go_to(target_at.call(frame))
		await physics_frame


## Returns a list that gathers the names of the agent's signals about its journey.
func _signals_of(agent: LibnavAgent) -> Array[String]:
	var names: Array[String] = []
	agent.arrived.connect(names.append.bind("arrived"))
	agent.stuck.connect(names.append.bind("stuck"))
	agent.path_failed.connect(func(_status: String) -> void: names.append("path_failed"))
	return names
