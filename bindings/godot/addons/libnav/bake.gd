extends SceneTree
## Bakes scenes without a window, and exits with 2 if any fails:
##     godot --headless --script addons/libnav/bake.gd -- res://main.tscn

const Baker := preload("bake/baker.gd")


func _initialize() -> void:
	var scenes := OS.get_cmdline_user_args()
	var succeeded := not scenes.is_empty()
	if scenes.is_empty():
		printerr("Usage: godot --headless --script addons/libnav/bake.gd -- SCENE...")
	for scene in scenes:
		if not await Baker.new().bake(ProjectSettings.localize_path(scene)):
			succeeded = false
	quit(0 if succeeded else 2)
