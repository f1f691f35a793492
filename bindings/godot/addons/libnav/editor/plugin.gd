@tool
extends EditorPlugin

const ExportBakes := preload("export_bakes.gd")

var _export_bakes := ExportBakes.new()


func _enter_tree() -> void:
	add_export_plugin(_export_bakes)


func _exit_tree() -> void:
	remove_export_plugin(_export_bakes)
