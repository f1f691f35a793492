@tool
class_name LibnavLink
extends LibnavMember
## Joins the node's position to another point, as a ladder or a teleporter does. Both must be in free space.

@export var enabled := true:
	set(value):
		enabled = value
		refresh()
## The other end, relative to the node.
@export var end := Vector3(0, 0, -2):
	set(value):
		end = value
		refresh()
## What the game is to do, as [signal LibnavAgent.transition_started] reports it.
@export var action := "link":
	set(value):
		action = value
		refresh()
## A negative cost means the distance between the ends.
@export var cost := -1.0:
	set(value):
		cost = value
		refresh()
## Only agents with this in their path option [code]abilities[/code] take the link. Empty means all.
@export var ability := "":
	set(value):
		ability = value
		refresh()
@export var one_way := false:
	set(value):
		one_way = value
		refresh()

var _added_name := ""


func _leave() -> void:
	_replace(null)


func _update() -> void:
	if not enabled:
		_replace(null)
		return
	var link := {
		"name": str(get_path()),
		"from": global_position,
		"to": to_global(end),
		"action": action,
		"ability": ability,
		"one_way": one_way,
	}
	if cost >= 0:
		link.cost = cost
	_replace(link)


func _replace(link: Variant) -> void:
	var added: Variant = world.request(self, &"replace_link", [_added_name, link])
	if added != null:
		_added_name = added
