@tool
extends "test_case.gd"
## Presses the inspector's Bake button, in the editor.


func _run() -> void:
	var editor := Engine.get_singleton(&"EditorInterface")
	await create_timer(3).timeout
	while editor.get_resource_filesystem().is_scanning():
		await process_frame
	editor.open_scene_from_path("res://main.tscn")
	await physics_frames(10)
	var world: LibnavWorld = editor.get_edited_scene_root().get_node("World")
	check(not world.is_open(), "there is no bake at first")
	editor.inspect_object(world)
	await physics_frames(10)
	var buttons: Array[Node] = editor.get_inspector().find_children("*", "Button", true, false)
	buttons = buttons.filter(func(button: Button) -> bool: return button.text == "Bake")
	check(buttons.size() == 1, "the inspector has the button")
	buttons[0].pressed.emit()
	check(await wait_until(world.is_open, 60), "the button bakes the scene")
	await physics_frames(30)
	check(world.get_node("../DebugDraw").mesh.get_surface_count() > 0, "the editor draws the bake")
