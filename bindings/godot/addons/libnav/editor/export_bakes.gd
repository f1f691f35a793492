@tool
extends EditorExportPlugin
## Adds the project's baked worlds to an export. Their files are not resources, so Godot would leave them out.


func _get_name() -> String:
	return "libnav"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_add_bakes_under("res://")


func _add_bakes_under(folder: String) -> void:
	var files := DirAccess.get_files_at(folder)
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	if files.has("world.navindex"):
		for file in files:
			if file.get_extension().begins_with("nav"):
				add_file(folder.path_join(file), FileAccess.get_file_as_bytes(folder.path_join(file)), false)
	for child in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			_add_bakes_under(folder.path_join(child))
