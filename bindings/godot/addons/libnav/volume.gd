@tool
class_name LibnavVolume
extends LibnavMember
## A box of space to navigate. Its sublevel is loaded while the node is in the tree.
##
## Paths cross between volumes that touch or overlap. A turned volume counts as the upright box around it.

## The box is centred on the node. For walkers, it must hold the floors.
@export var size := Vector3(20, 10, 20)
## Volumes with the same name load together. Empty means the name of the scene's file, without its extension.
@export var sublevel := ""

var _held := ""
## This is remembered, because a node that is taken out of its scene loses its owner.
var _scene_name := ""


func get_box() -> AABB:
	return global_transform * AABB(-size / 2, size)


func get_sublevel_name() -> String:
	if sublevel:
		return sublevel
	if _scene_name.is_empty():
		_scene_name = (owner if owner != null else self).scene_file_path.get_file().get_basename()
	return _scene_name


func _join() -> void:
	if world.hold_sublevel(self, get_sublevel_name()):
		_held = get_sublevel_name()


func _leave() -> void:
	if _held:
		world.release_sublevel(self, _held)
	_held = ""
