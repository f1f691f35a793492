@tool
class_name LibnavModifier
extends LibnavMember
## Changes the cost, the area or the medium of a box of space. A turned box counts as the upright box around it.

@export var enabled := true:
	set(value):
		enabled = value
		refresh()
## The box is centred on the node.
@export var size := Vector3(2, 2, 2):
	set(value):
		size = value
		refresh()
## Multiplies the cost of moving here.
@export_range(0.01, 100.0, 0.01, "or_greater") var cost := 1.0:
	set(value):
		cost = value
		refresh()
## A name for the path option [code]exclude_areas[/code].
@export var area := "":
	set(value):
		area = value
		refresh()
## A medium, such as water. Agents enter it only by a medium rule or a link.
@export var medium := "":
	set(value):
		medium = value
		refresh()

var _id := 0


func get_box() -> AABB:
	return global_transform * AABB(-size / 2, size)


func _leave() -> void:
	_replace(null)


func _update() -> void:
	if enabled:
		_replace({"box": get_box(), "cost": cost, "area": area, "medium": medium})
	else:
		_replace(null)


func _replace(modifier: Variant) -> void:
	var id: Variant = world.request(self, &"replace_modifier", [_id, modifier])
	if id != null:
		_id = id
