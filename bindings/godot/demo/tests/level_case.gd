@abstract extends "test_case.gd"
## A test that sends agents through a level that it has baked.

const Build := preload("builder.gd")

var _level: Node3D
var _world: LibnavWorld
## The transitions that agents have started since the last one was spawned.
var _actions: Array[String] = []


## Adds a saved level to the tree, with these properties of its world.
func _enter(path: String, properties := {}) -> void:
	_level = load(path).instantiate()
	_world = Build.assign(_level.get_node("World"), properties)
	root.add_child(_level)


## Adds the demo's "flier" or "walker", with these properties of its agent.
func _spawn(kind: String, position: Vector3, properties := {}) -> LibnavAgent:
	var body: Node3D = load("res://%s.tscn" % kind).instantiate()
	var agent: LibnavAgent = Build.assign(body.get_node("Agent"), properties)
	Build.add(_level, body, {"position": position})
	_actions.clear()
	agent.transition_started.connect(func(transition: Dictionary) -> void: _actions.append(transition.action))
	return agent


## Checks that the agent gets there without entering a collider. Returns its position in each frame.
func _travel(agent: LibnavAgent, target: Vector3, claim: String) -> PackedVector3Array:
	var overlaps := []
	var trail: Array[Vector3] = []
	var has_arrived := func() -> bool:
		overlaps.append_array(colliders_around(agent.get_parent()))
		trail.append(agent.global_position)
		return agent.get_state() == "arrived"
	agent.go_to(target)
	var arrived := await wait_until(has_arrived, 20)
	var outcome := "%s: %s at %s" % [claim, agent.get_state(), agent.global_position]
	check(arrived and agent.global_position.distance_to(target) < 0.6, outcome)
	check(overlaps.is_empty(), "%s, inside no collider: %s" % [claim, overlaps])
	return trail
