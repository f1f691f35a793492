@tool
class_name LibnavObstacle
extends LibnavMember
## Blocks space wherever it moves, as a door or a crate does.
##
## Make it a child of a physics body, whose shapes it takes and which is then left out of the bake. After you change a
## shape itself, call [method LibnavMember.refresh].

const Shapes := preload("shapes.gd")

@export var enabled := true:
	set(value):
		enabled = value
		refresh()
## A shape to use at this node, in place of the parent's shapes.
@export var shape: Shape3D:
	set(value):
		shape = value
		refresh()

var _ids := []
## The extension's mesh for each shape that is not a box, a sphere or a capsule.
var _mesh_ids: Dictionary[Shape3D, int] = {}


func _get_configuration_warnings() -> PackedStringArray:
	if shape == null and get_parent() is not CollisionObject3D:
		return ["An obstacle needs a shape, or a physics body as its parent."]
	return []


func _join() -> void:
	for problem in _get_configuration_warnings():
		world.report(self, problem)
	super()


func _leave() -> void:
	_replace([])
	for meshed: Shape3D in _mesh_ids.keys():
		_forget_mesh(meshed)


func _update() -> void:
	var obstacles := []
	if enabled and shape != null:
		obstacles.append(_describe(shape, global_transform))
	elif enabled and get_parent() is CollisionObject3D:
		for placed in Shapes.of_body(get_parent()):
			obstacles.append(_describe(placed.shape, placed.transform))
	_replace(obstacles)


func _replace(obstacles: Array) -> void:
	var ids: Variant = world.request(self, &"replace_obstacles", [_ids, obstacles])
	if ids != null:
		_ids = ids


func _describe(solid: Shape3D, place: Transform3D) -> Dictionary:
	var stretch := place.basis.get_scale()
	var turn := place.basis.get_rotation_quaternion()
	var largest_stretch := stretch.abs()[stretch.abs().max_axis_index()]
	if solid is BoxShape3D:
		var size: Vector3 = solid.size * stretch.abs()
		return {"kind": "box", "box": AABB(place.origin - size / 2, size), "rotation": turn}
	if solid is SphereShape3D:
		return {"kind": "sphere", "centre": place.origin, "radius": solid.radius * largest_stretch}
	if solid is CapsuleShape3D:
		var top := Vector3(0, solid.height / 2 - solid.radius, 0)
		return {"kind": "capsule", "from": place * -top, "to": place * top, "radius": solid.radius * largest_stretch}
	if not _mesh_ids.has(solid):
		_mesh_ids[solid] = world.native.add_mesh(Shapes.triangles(solid))
		solid.changed.connect(_forget_mesh.bind(solid))
	return {"kind": "mesh", "mesh": _mesh_ids[solid], "origin": place.origin, "rotation": turn, "scale": stretch}


func _forget_mesh(meshed: Shape3D) -> void:
	world.native.remove_mesh(_mesh_ids[meshed])
	meshed.changed.disconnect(_forget_mesh)
	_mesh_ids.erase(meshed)
