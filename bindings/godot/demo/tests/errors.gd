extends "test_case.gd"
## Gives the add-on bad input, and reads the errors that it pushes.

const Build := preload("builder.gd")
const VOLUME := AABB(Vector3(-4, -1, -4), Vector3(8, 4, 8))


class ErrorLog:
	extends Logger
	var messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		_rationale: String,
		_editor_notify: bool,
		error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		if error_type != ERROR_TYPE_WARNING:
			messages.append(code)


var _log := ErrorLog.new()


func _run() -> void:
	OS.add_logger(_log)
	await _test_baking()
	var path := Build.save(_level(), "errors")
	check(await Build.Baker.new().bake(path), "a good level bakes")
	_test_calls(load(path).instantiate())
	_test_opening(load(path))
	OS.remove_logger(_log)


func _expect(words: String) -> void:
	check(_log.messages.size() == 1 and words in _log.messages[0], "one error says '%s': %s" % [words, _log.messages])
	_log.messages.clear()


func _level() -> Node3D:
	var level := Build.level("errors", VOLUME)
	Build.add_body(level, Build.box(Vector3(8, 0.2, 8)))
	return level


func _test_baking() -> void:
	var faults: Dictionary[String, Callable] = {
		"one LibnavWorld": func(level: Node) -> void: level.get_node("World").free(),
		"no LibnavVolume": func(level: Node) -> void: level.get_node("Volume").free(),
		"needs a profile": func(level: Node) -> void: level.get_node("World").profiles.clear(),
		"radius": func(level: Node) -> void: level.get_node("World").profiles[0].radius = -1,
		"not a saved scene": func(level: Node) -> void: level.get_node("World").streamed_scenes.append("res://no.tscn"),
	}
	var count := 0
	for words in faults:
		var level := _level()
		faults[words].call(level)
		count += 1
		check(not await Build.Baker.new().bake(Build.save(level, "fault%d" % count)), "the bake fails: " + words)
		_expect(words)


func _test_calls(level: Node) -> void:
	root.add_child(level)
	var world: LibnavWorld = level.get_node("World")
	check(world.find_path(Vector3.UP, Vector3.ONE, "dragon").is_empty(), "a failed query is empty")
	_expect("dragon")
	world.find_path(Vector3(NAN, 0, 0), Vector3.ONE)
	_expect("finite")
	world.find_path(Vector3.UP, Vector3.ONE, "", {"smoth": 2})
	_expect("smoth")
	world.find_path(Vector3.UP, Vector3.ONE, "", {"abilities": [1]})
	_expect("option 'abilities': expected a String")
	world.set_piece("Bridge", false)
	_expect("Bridge")
	Build.add(level, LibnavAgent.new())
	_expect("CharacterBody3D")
	Build.add(level, LibnavObstacle.new())
	_expect("needs a shape")
	Build.add(level, LibnavModifier.new(), {"cost": 0.0})
	_expect("cost")
	Build.add(level, LibnavVolume.new(), {"sublevel": "cellar"})
	_expect("cellar")
	Build.add(level, LibnavVolume.new(), {"sublevel": "errors"})
	_expect("not where it was baked")
	check(world.find_path(Vector3.UP, Vector3.ONE).status == "found", "the world still works")
	level.free()
	Build.add(root, LibnavLink.new()).free()
	_expect("no LibnavWorld")


func _test_opening(scene: PackedScene) -> void:
	Build.add(root, LibnavWorld.new(), {"baked_folder": "res://absent"}).free()
	_expect("res://absent/world.navindex")
	var unbaked := _level()
	unbaked.get_node("World").baked_folder = "res://absent"
	Build.add(root, unbaked).free()
	_expect("press Bake")
	FileAccess.open("user://errors/world.navindex", FileAccess.WRITE).store_string("This is not a bake.")
	var level := Build.add(root, scene.instantiate())
	_expect("user://errors/world.navindex")
	level.get_node("World").find_path(Vector3.UP, Vector3.ONE)
	_expect("not open")
	level.free()
