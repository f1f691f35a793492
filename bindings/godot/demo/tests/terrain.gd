extends "test_case.gd"
## Sends a crowd back and forth over a hilly height map with boulders. Some of the walkers also fly.

const Build := preload("builder.gd")
const SIDE := 33
const AGENTS := 12
const RING_RADIUS := 13.0

var _agents: Array[LibnavAgent] = []
var _overlaps := {}


func _run() -> void:
	var path := Build.save(_build_level(), "terrain")
	check(await Build.Baker.new().bake(path), "the level bakes")
	var level := Build.add(root, load(path).instantiate())
	var actions := {}
	for index in AGENTS:
		var body: Node3D = load("res://flier.tscn" if index % 4 == 0 else "res://walker.tscn").instantiate()
		var agent: LibnavAgent = body.get_node("Agent")
		if index % 4 == 1:
			agent.profile = "gargoyle"
			agent.path_options = {"medium_costs": {"ground": 5, "air": 1}}
		if index % 4 == 2:
			agent.acceleration = 10
		agent.transition_started.connect(func(transition: Dictionary) -> void: actions[transition.action] = true)
		Build.add(level, body, {"position": _place_on_ring(agent, index)})
		_agents.append(agent)
	for turn: int in [AGENTS >> 1, 1, 8]:
		for index in AGENTS:
			_agents[index].go_to(_place_on_ring(_agents[index], index + turn))
		await wait_until(_watch, 40)
		for index in AGENTS:
			var agent := _agents[index]
			var missed_by := agent.global_position.distance_to(_place_on_ring(agent, index + turn))
			var claim := "agent %d arrives: %s, %.2f away" % [index, agent.get_state(), missed_by]
			check(agent.get_state() == "arrived" and missed_by < 1, claim)
	check(_overlaps.is_empty(), "no body is ever inside a collider: %s" % _overlaps)
	check(actions.has("take_off") and actions.has("land"), "walkers with wings use them: %s" % actions)


static func _height_at(x: float, z: float) -> float:
	return 1.2 * sin(x * 0.4) * cos(z * 0.3)


func _build_level() -> Node3D:
	var level := Build.level("terrain", AABB(Vector3(-16, -2, -16), Vector3(32, 8, 32)))
	var world: LibnavWorld = level.get_node("World")
	world.profiles.append(Build.assign(world.profiles[1].duplicate(), {"name": "gargoyle", "also_flies": true}))
	var heights := PackedFloat32Array()
	for z in SIDE:
		for x in SIDE:
			heights.append(_height_at(x - (SIDE >> 1), z - (SIDE >> 1)))
	var map := Build.assign(HeightMapShape3D.new(), {"map_width": SIDE, "map_depth": SIDE, "map_data": heights})
	Build.add_body(level, map, {"name": "Hills"})
	for boulder in 5:
		var position := Vector3(6, 0.5, 0).rotated(Vector3.UP, TAU * boulder / 5)
		Build.add_body(level, Build.assign(SphereShape3D.new(), {"radius": 2.0}), {"position": position})
	return level


func _place_on_ring(agent: LibnavAgent, index: int) -> Vector3:
	var place := Vector3(RING_RADIUS, 0, 0).rotated(Vector3.UP, TAU * index / AGENTS)
	place.y = _height_at(place.x, place.z) + (1.5 if agent.profile == "flier" else 0.1)
	return place


## Records one frame, and returns whether all have arrived.
func _watch() -> bool:
	for agent in _agents:
		var body: CharacterBody3D = agent.get_parent()
		for collider: String in colliders_around(body):
			_overlaps.get_or_add("%s in %s" % [body.name, collider], agent.global_position)
	return _agents.all(func(agent: LibnavAgent) -> bool: return agent.get_state() == "arrived")
