@tool
extends RefCounted
## Bakes a saved scene and its streamed scenes into a folder, exactly as navbake would bake their colliders.

const Colliders := preload("colliders.gd")
const Manifest := preload("manifest.gd")
## The manifest and its OBJ files stay here, for navbake and navquery. Godot exports nothing from this folder.
const _SOURCES := "res://.godot/libnav"

## Why the bake failed, or empty.
var error := ""
## The [code]triangles[/code], [code]chunks[/code], [code]rebuilt[/code] chunks and [code]warnings[/code] of the bake.
var report := {}

var _tree: SceneTree = Engine.get_main_loop()


## Bakes the scene that holds a LibnavWorld, and prints the outcome. Await it.
func bake(scene_path: String) -> bool:
	error = ""
	report = {}
	# The scenes get a physics world of their own, away from any that is being edited or played.
	var stage := SubViewport.new()
	stage.own_world_3d = true
	stage.process_mode = Node.PROCESS_MODE_DISABLED
	stage.set_meta(LibnavWorld.BAKE_STAGE, true)
	await _tree.process_frame
	_tree.root.add_child(stage)
	await _bake_on(stage, scene_path)
	stage.free()
	if error:
		push_error("libnav: cannot bake %s: %s" % [scene_path, error])
		return false
	for warning: String in report.warnings:
		push_warning("libnav: " + warning)
	var counts := [scene_path, report.triangles, report.rebuilt, report.chunks]
	print("libnav: baked %s: %d triangles, %d of %d chunks rebuilt" % counts)
	return true


func _bake_on(stage: Node, scene_path: String) -> void:
	var world := _stage_scenes(stage, scene_path)
	if error:
		return
	# CSG builds its shapes at the end of a frame.
	await _tree.process_frame
	await _tree.process_frame
	var manifest := _write_sources(stage, world)
	if error:
		return
	var native: RefCounted = ClassDB.instantiate(&"LibnavNativeBaker")
	var paths := [manifest, world.baked_folder].map(ProjectSettings.globalize_path)
	# The editor stays responsive while another thread bakes.
	var thread := Thread.new()
	thread.start(func() -> Variant: return native.callv(&"bake", paths))
	while thread.is_alive():
		await _tree.process_frame
	var result: Variant = thread.wait_to_finish()
	if result == null:
		error = native.get_error()
	else:
		report = result


func _stage_scenes(stage: Node, scene_path: String) -> LibnavWorld:
	if not ClassDB.class_exists(&"LibnavNativeBaker"):
		error = "only the editor's build of Godot can bake"
		return null
	_stage_scene(stage, scene_path)
	if error:
		return null
	var worlds := _nodes_in(stage, LibnavWorld)
	if worlds.size() != 1:
		error = "the scene must have one LibnavWorld, and has %d" % worlds.size()
		return null
	var world: LibnavWorld = worlds[0]
	if world.profiles.is_empty() or world.profiles.has(null):
		error = "the LibnavWorld needs a profile in each entry of Profiles, and at least one"
	elif world.baked_folder.is_empty():
		error = "the LibnavWorld needs a Baked Folder"
	else:
		for streamed in world.streamed_scenes:
			_stage_scene(stage, streamed)
	return world


func _stage_scene(stage: Node, path: String) -> void:
	var scene: PackedScene = null
	if ResourceLoader.exists(path, "PackedScene"):
		scene = load(path) as PackedScene
	if scene == null:
		error = "'%s' is not a saved scene" % path
		return
	var root := scene.instantiate()
	for node: Node in [root] + root.find_children("*", "", true, false):
		# As in the editor, the game's own scripts must not run. So the button and the command bake the same.
		var script: Script = node.get_script()
		if script != null and not script.is_tool() and node is not LibnavWorld and node is not LibnavMember:
			node.set_script(null)
	stage.add_child(root)


## Returns the path of the manifest.
func _write_sources(stage: Node, world: LibnavWorld) -> String:
	var volumes := _nodes_in(stage, LibnavVolume)
	if volumes.is_empty():
		error = "there is no LibnavVolume in the scene or in its streamed scenes"
		return ""
	var boxes_by_sublevel: Dictionary[String, Array] = {}
	var reach: AABB = volumes[0].get_box()
	for volume: LibnavVolume in volumes:
		boxes_by_sublevel.get_or_add(volume.get_sublevel_name(), []).append(volume.get_box())
		reach = reach.merge(volume.get_box())

	var folder := _SOURCES.path_join(stage.get_child(0).scene_file_path.trim_prefix("res://").validate_filename())
	DirAccess.make_dir_recursive_absolute(folder)
	var tables := PackedStringArray(world.profiles.map(Manifest.agent_table))
	for sublevel in boxes_by_sublevel:
		tables.append(Manifest.volumes_table(sublevel, boxes_by_sublevel[sublevel]))
	for scene in stage.get_children():
		var corners := Colliders.triangles(scene, world.collision_mask, reach)
		if not corners.is_empty():
			var name := "colliders %d" % scene.get_index()
			_write(folder.path_join(name + ".obj"), Manifest.obj(corners))
			tables.append(Manifest.geometry_table(name, name + ".obj"))
	tables.append(world.extra_manifest)
	_write(folder.path_join("world.toml"), "\n".join(tables))
	return folder.path_join("world.toml")


func _write(path: String, text: String) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null or not file.store_string(text):
		error = "cannot write " + path


static func _nodes_in(stage: Node, type: Script) -> Array[Node]:
	var nodes := stage.find_children("*", "Node3D", true, false)
	return nodes.filter(func(node: Node) -> bool: return is_instance_of(node, type))
