@tool
class_name LibnavWorld
extends Node3D
## Opens a baked world, steers its agents and answers queries.
##
## The other libnav nodes use the one world that shares their [World3D]. Call it from the main thread. A call that
## fails pushes an error, and returns [code]false[/code] or an empty value.

## Emitted with each error of this world and of its nodes, besides being pushed.
signal failed(message: String)

const _GROUP := &"libnav_worlds"
## The metadata that marks the viewport in which a bake sets up its scenes.
const BAKE_STAGE := &"libnav_bake_stage"

## The folder that the bake writes, or that navbake wrote. It is read when the node first enters the tree.
@export_dir var baked_folder := "res://navigation"
## Loads every sublevel at the start. Otherwise a sublevel is loaded while a [LibnavVolume] names it.
@export var load_all := false

@export_group("Crowd")
## Agents never overlap, and make room for each other.
@export var solid_agents := true
## Limits the planning in one physics frame. A unit takes a microsecond or two, and 0 means no limit.
@export_range(0, 100000, 1, "or_greater") var work_per_tick := 2000

@export_group("Baking")
## The kinds of agent to bake for. Leave this empty to use a folder that navbake wrote.
@export var profiles: Array[LibnavProfile] = []
## The scenes that the game adds later. Each is baked where its root's own transform puts it.
@export_file("*.tscn", "*.scn") var streamed_scenes: Array[String] = []
## Only static colliders on these layers are baked.
@export_flags_3d_physics var collision_mask := 0xFFFFFFFF
## More tables for the bake's manifest, such as medium rules and filters.
@export_multiline var extra_manifest := ""
@export_group("")
@export_tool_button("Bake", "Bake") var bake_button := bake_in_editor

## The extension's object, for the add-on's own nodes. It is null until the world is open.
var native: LibnavNativeWorld

## Maps each profile's name to its radius and step.
var _profiles: Dictionary
## Maps each sublevel's name to the corners of its volumes.
var _sublevels: Dictionary
var _volume_counts: Dictionary[String, int] = {}
var _agents: Dictionary[int, LibnavAgent] = {}
var _baking := false


## Returns the world that [param node] is in, or null.
static func of(node: Node3D) -> LibnavWorld:
	for world: LibnavWorld in node.get_tree().get_nodes_in_group(_GROUP):
		if world.get_world_3d() == node.get_world_3d():
			return world
	return null


## Returns whether [param node] is part of a running game, and not of the editor or of a bake.
static func is_in_game(node: Node) -> bool:
	return not Engine.is_editor_hint() and not node.get_viewport().has_meta(BAKE_STAGE)


static func _open_file(path: String) -> Variant:
	if not FileAccess.file_exists(path):
		return null
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return error_string(FileAccess.get_open_error())
	return file


# Godot calls this for every script in a chain, so a script that extends this one cannot override it by accident.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(_GROUP)
			if native == null and is_in_game(self):
				_open()
			set_physics_process_internal(is_in_game(self) and is_open())
		NOTIFICATION_INTERNAL_PHYSICS_PROCESS:
			_tick(get_physics_process_delta_time())


func is_open() -> bool:
	return native != null


func get_loaded_sublevels() -> PackedStringArray:
	return PackedStringArray(native.loaded_sublevels()) if is_open() else PackedStringArray()


## Returns the [code]status[/code], [code]points[/code], [code]length[/code], [code]cost[/code] and
## [code]transitions[/code] of a path. An empty [param profile] means the first. [param options] has the keys of a
## manifest's filter.
func find_path(from: Vector3, to: Vector3, profile := "", options := {}) -> Dictionary:
	return _ask(&"find_path", [profile, from, to, options])


## Moves an agent along a straight line. Returns whether it [code]hit[/code] anything, and the [code]point[/code] and
## the [code]distance[/code] at which it ended.
func raycast(from: Vector3, to: Vector3, profile := "") -> Dictionary:
	return _ask(&"raycast", [profile, from, to])


## Returns the [code]status[/code], and the nearest free [code]point[/code] with its [code]distance[/code].
func project(point: Vector3, profile := "", within := INF) -> Dictionary:
	return _ask(&"project", [profile, point, within])


## Switches a piece of navbake's manifest off or on.
func set_piece(piece: String, present: bool) -> bool:
	return request(self, &"set_piece", [piece, present]) != null


## Saves the open scenes, and bakes this one. It is what the inspector's button does.
func bake_in_editor() -> void:
	if _baking:
		return
	_baking = true
	# An exported game has no EditorInterface, so this script may not name it.
	Engine.get_singleton(&"EditorInterface").save_all_scenes()
	var scene := (owner if owner != null else self).scene_file_path
	var baker: GDScript = load((LibnavWorld as Script).resource_path.get_base_dir().path_join("bake/baker.gd"))
	var baked: bool = await baker.new().bake(scene)
	_baking = false
	if baked:
		_open()


## Calls the extension for one of the add-on's nodes. On failure it reports the error and returns null.
func request(sender: Node, method: StringName, arguments: Array) -> Variant:
	if not is_open():
		report(sender, "the world is not open")
		return null
	var result: Variant = native.callv(method, arguments)
	if result == null:
		report(sender, native.get_error())
	return result


## Reports an error of one of the add-on's nodes.
func report(sender: Node, problem: String) -> void:
	var message := "%s: %s" % [sender.get_path() if sender.is_inside_tree() else NodePath(sender.name), problem]
	push_error("libnav: " + message)
	failed.emit(message)


## Opens the bake in the editor, if there is one, so that it can be drawn.
func open_for_preview() -> void:
	if not is_open() and FileAccess.file_exists(baked_folder.path_join("world.navindex")):
		_open()


## Loads a volume's sublevel, and returns whether it must be released later.
func hold_sublevel(volume: LibnavVolume, sublevel: String) -> bool:
	if request(volume, &"load", [sublevel]) == null:
		return false
	if not profiles.is_empty() and not _was_baked(volume.get_box(), sublevel):
		report(volume, "the volume is not where it was baked. Move it back, or bake again")
	_volume_counts[sublevel] = _volume_counts.get(sublevel, 0) + 1
	return true


func release_sublevel(volume: LibnavVolume, sublevel: String) -> void:
	_volume_counts[sublevel] -= 1
	if _volume_counts[sublevel] == 0 and not load_all:
		request(volume, &"unload", [sublevel])


## Adds an agent to the crowd. Returns its id, or 0 on failure.
func add_agent(agent: LibnavAgent, settings: Dictionary) -> int:
	var id: Variant = request(agent, &"add_agent", [settings])
	if id == null:
		return 0
	_agents[id] = agent
	return id


func remove_agent(id: int) -> void:
	_agents.erase(id)
	native.remove_agent(id)


func get_agents() -> Array[LibnavAgent]:
	return _agents.values()


## Returns the highest step of a baked profile, which is 0 for a flier.
func get_step_height(profile: String) -> float:
	return _profiles[profile if profile else _profiles.keys()[0]].step


func _open() -> void:
	var opening := LibnavNativeWorld.new()
	var settings := {
		"load_all": load_all or Engine.is_editor_hint(), "solid": solid_agents, "work_per_tick": work_per_tick
	}
	var contents: Variant = opening.open(baked_folder, _open_file, settings)
	if contents == null:
		var advice := "" if profiles.is_empty() else ". Select this node, and press Bake"
		report(self, "cannot open the bake: %s%s" % [opening.get_error(), advice])
		return
	native = opening
	_profiles = contents.profiles
	_sublevels = contents.sublevels


func _ask(method: StringName, arguments: Array) -> Dictionary:
	var answer: Variant = request(self, method, arguments)
	return {} if answer == null else answer


func _was_baked(box: AABB, sublevel: String) -> bool:
	const TOLERANCE := 0.01
	var corners: PackedVector3Array = _sublevels[sublevel]
	for low in range(0, corners.size(), 2):
		if maxf(corners[low].distance_to(box.position), corners[low + 1].distance_to(box.end)) < TOLERANCE:
			return true
	return false


func _tick(delta: float) -> void:
	for agent in get_agents():
		agent.before_tick()
	var events: Variant = request(self, &"tick", [delta])
	if events == null:
		return
	# A signal's handler may add or remove agents.
	for id: int in _agents.keys():
		if _agents.has(id):
			_agents[id].after_tick(delta)
	for event: Dictionary in events:
		if _agents.has(event.agent):
			_agents[event.agent].announce(event.kind)
