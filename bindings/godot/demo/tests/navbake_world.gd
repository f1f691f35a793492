extends "test_case.gd"
## Opens the sample's foundry as navbake wrote it. The test's script runs it from an exported pack.

const Build := preload("builder.gd")


func _run() -> void:
	check(not FileAccess.file_exists("res://project.godot"), "the project runs from a pack")
	check(not ClassDB.class_exists(&"LibnavNativeBaker"), "it runs on the game's library")
	var world: LibnavWorld = Build.add(root, LibnavWorld.new(), {"baked_folder": "res://foundry"})
	var from := Vector3(6, 5, 6)
	var to := Vector3(42, 5, 6)
	check(world.find_path(from, to, "drone").status == "not_loaded", "no sublevel is loaded at first")
	for sublevel: String in ["west", "east"]:
		Build.add(root, LibnavVolume.new(), {"sublevel": sublevel})
	check(world.find_path(from, to, "drone").status == "found", "the drone fits through the vent")
	check(world.find_path(from, to, "tug").status == "unreachable", "the tug does not")
	check(world.set_piece("BreakableWall", false), "the wall breaks")
	check(world.find_path(from, to, "tug").status == "found", "the tug then crosses")
	check(world.find_path(from, to, "tug", {"sight": "sphere"}).status == "found", "collision triangles can be read")
