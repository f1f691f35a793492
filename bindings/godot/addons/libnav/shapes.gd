@tool
extends RefCounted
## Turns collision shapes into triangles. The triangles of a round shape enclose it.

const Hull := preload("hull.gd")
## How far the triangles may stand off a round shape, unless that takes more than the most sides.
const _ROUNDING_ERROR := 0.01
const _FEWEST_SIDES := 12
const _MOST_SIDES := 128


class Placed:
	var shape: Shape3D
	var transform: Transform3D

	func _init(of_shape: Shape3D, global_place: Transform3D) -> void:
		shape = of_shape
		transform = global_place


## Returns the enabled shapes of a body, including those that a CollisionPolygon3D makes.
static func of_body(body: CollisionObject3D) -> Array[Placed]:
	var shapes: Array[Placed] = []
	for owner_id in body.get_shape_owners():
		if body.is_shape_owner_disabled(owner_id):
			continue
		var place := body.global_transform * body.shape_owner_get_transform(owner_id)
		for index in body.shape_owner_get_shape_count(owner_id):
			shapes.append(Placed.new(body.shape_owner_get_shape(owner_id, index), place))
	return shapes


## Returns three corners for each triangle. A separation ray and a world boundary have none.
static func triangles(shape: Shape3D) -> PackedVector3Array:
	if shape is BoxShape3D:
		var box := AABB(-shape.size / 2, shape.size)
		return Hull.triangles(range(8).map(box.get_endpoint))
	if shape is SphereShape3D:
		return _capsule(shape.radius, 0.0)
	if shape is CapsuleShape3D:
		return _capsule(shape.radius, shape.height / 2 - shape.radius)
	if shape is CylinderShape3D:
		var rim := Vector2(shape.radius, shape.height / 2)
		var outline: PackedVector2Array = [Vector2(0, -rim.y), Vector2(rim.x, -rim.y), rim, Vector2(0, rim.y)]
		return _revolve(outline, _sides_for(shape.radius))
	if shape is ConvexPolygonShape3D:
		return Hull.triangles(shape.points)
	if shape is ConcavePolygonShape3D:
		return shape.get_faces()
	if shape is HeightMapShape3D:
		return _height_map(shape)
	return []


## Returns a square of a plane that is large enough to cut through all of [param box].
static func plane_triangles(plane: Plane, box: AABB) -> PackedVector3Array:
	var centre := plane.project(box.get_center())
	var other_axis := Vector3.RIGHT if absf(plane.normal.x) < 0.5 else Vector3.UP
	var across := plane.normal.cross(other_axis).normalized() * box.size.length()
	var along := plane.normal.cross(across)
	return _quad(centre - across, centre - along, centre + across, centre + along)


static func _quad(a: Vector3, b: Vector3, c: Vector3, d: Vector3) -> PackedVector3Array:
	return [a, b, c, a, c, d]


## The number is a multiple of 4, so that the poles and the equator have corners.
static func _sides_for(radius: float) -> int:
	var sides := PI / acos(radius / (radius + _ROUNDING_ERROR / 2))
	return clampi(ceili(sides / 4) * 4, _FEWEST_SIDES, _MOST_SIDES)


static func _capsule(radius: float, half_length: float) -> PackedVector3Array:
	var sides := _sides_for(radius)
	var outer_radius := radius / cos(PI / sides)
	var top := PackedVector2Array()
	for corner in (sides >> 2) + 1:
		top.append(Vector2.from_angle(TAU * corner / sides) * outer_radius + Vector2(0, half_length))
	var outline := Transform2D.FLIP_Y * top
	outline.reverse()
	return _revolve(outline + top, sides)


## Turns an outline about the y axis. The middles of the sides lie on the outline's circles.
static func _revolve(outline: PackedVector2Array, sides: int) -> PackedVector3Array:
	var widening := 1 / cos(PI / sides)
	var corners := PackedVector3Array()
	for side in sides:
		var left := Basis(Vector3.UP, TAU * side / sides)
		var right := Basis(Vector3.UP, TAU * ((side + 1) % sides) / sides)
		for end in range(1, outline.size()):
			var low := Vector3(outline[end - 1].x * widening, outline[end - 1].y, 0)
			var high := Vector3(outline[end].x * widening, outline[end].y, 0)
			corners.append_array(_quad(left * low, right * low, right * high, left * high))
	return corners


static func _height_map(map: HeightMapShape3D) -> PackedVector3Array:
	var heights := map.map_data
	var width := map.map_width
	var centre := Vector3(width - 1, 0, map.map_depth - 1) / 2
	var corners := PackedVector3Array()
	for z in map.map_depth - 1:
		for x in width - 1:
			var first := z * width + x
			var near := Vector3(x, heights[first], z) - centre
			var right := Vector3(x + 1, heights[first + 1], z) - centre
			var left := Vector3(x, heights[first + width], z + 1) - centre
			var far := Vector3(x + 1, heights[first + width + 1], z + 1) - centre
			# The physics cuts each square along this diagonal, and leaves a hole at a height that is not a number.
			if is_finite(near.y + right.y + left.y):
				corners.append_array([near, right, left])
			if is_finite(right.y + far.y + left.y):
				corners.append_array([right, far, left])
	return corners
