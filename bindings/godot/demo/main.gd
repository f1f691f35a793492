extends Node3D
## Fliers and walkers cross from the west scene to the east one, which streams in after a moment. The door in its wall
## closes as they come near, so they go round by the arch. The west scene is dropped once all have left it.

signal all_arrived

const PAIRS := 3
const START_X := -17.0
const GOAL_X := 17.0
const SECONDS_BEFORE_EAST := 0.5
## The door starts to close when the first body passes this x.
const DOOR_TRIGGER_X := -8.0
const DOOR_SHUT_HEIGHT := 1.6
const DOOR_SPEED := 3.0

var bodies: Array[CharacterBody3D] = []
var goals: Dictionary[CharacterBody3D, Vector3] = {}
var door: AnimatableBody3D

var _west: Node
var _travelling := 0


func _ready() -> void:
	_west = _stream_in("res://west.tscn")
	for pair in PAIRS:
		var z := 2.0 * (pair - 1)
		_spawn(preload("flier.tscn"), Vector3(START_X, 2.5, z))
		_spawn(preload("walker.tscn"), Vector3(START_X, 0, z))
	await get_tree().create_timer(SECONDS_BEFORE_EAST, false, true).timeout
	door = _stream_in("res://east.tscn").get_node("Door")


func _physics_process(delta: float) -> void:
	if door != null and bodies.any(func(body: Node3D) -> bool: return body.position.x > DOOR_TRIGGER_X):
		door.position.y = move_toward(door.position.y, DOOR_SHUT_HEIGHT, DOOR_SPEED * delta)
	if _west != null and bodies.all(func(body: Node3D) -> bool: return body.position.x > door_x()):
		_west.queue_free()
		_west = null


func door_x() -> float:
	return door.global_position.x if door != null else INF


func _stream_in(path: String) -> Node:
	var scene: Node = load(path).instantiate()
	add_child(scene)
	return scene


func _spawn(scene: PackedScene, start: Vector3) -> void:
	var body: CharacterBody3D = scene.instantiate()
	body.position = start
	add_child(body, true)
	bodies.append(body)
	goals[body] = Vector3(GOAL_X, start.y, start.z)
	var agent: LibnavAgent = body.get_node("Agent")
	agent.arrived.connect(_on_arrived, CONNECT_ONE_SHOT)
	agent.go_to(goals[body])
	_travelling += 1


func _on_arrived() -> void:
	_travelling -= 1
	if _travelling == 0:
		all_arrived.emit()
