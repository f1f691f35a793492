@tool
@abstract class_name LibnavMember
extends Node3D
## A node that is part of a [LibnavWorld] while it is in the tree.

const GROUP := &"libnav_members"

## The open world that this node has joined, or null.
var world: LibnavWorld


# Godot calls this for every script in a chain, so a script that extends a member cannot override it by accident.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_POST_ENTER_TREE:
			add_to_group(GROUP)
			if LibnavWorld.is_in_game(self):
				_find_world()
		NOTIFICATION_EXIT_TREE:
			if is_instance_valid(world):
				_leave()
			world = null
		NOTIFICATION_TRANSFORM_CHANGED:
			refresh()


## Tells the world of this node's present state. Moving the node, or setting a property, does so by itself.
func refresh() -> void:
	if is_instance_valid(world):
		_update()


## By default, a member keeps the world up to date wherever it moves.
func _join() -> void:
	set_notify_transform(true)
	_update()


@abstract func _leave() -> void


func _update() -> void:
	pass


func _find_world() -> void:
	var found := LibnavWorld.of(self)
	if found == null:
		push_error("libnav: %s: there is no LibnavWorld in the tree. Add it before this node" % get_path())
	elif found.is_open():
		world = found
		_join()
