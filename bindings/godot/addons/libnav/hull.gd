@tool
extends RefCounted
## Finds convex hulls. Godot offers the faces of a convex shape only as a debug mesh, which a release build lacks.

## A point that is nearer to a face than this share of the hull's size counts as lying in it.
const _FLATNESS := 0.00001


## Returns three corners for each triangle of the hull. Points in a plane give a polygon, and in a line nothing.
static func triangles(points: PackedVector3Array) -> PackedVector3Array:
	if points.size() < 3:
		return []
	var a := _farthest(points, points[0].distance_to)
	var b := _farthest(points, a.distance_to)
	var c := _farthest(points, func(point: Vector3) -> float: return (b - a).cross(point - a).length())
	var tolerance := a.distance_to(b) * _FLATNESS
	if (b - a).cross(c - a).length() <= tolerance * a.distance_to(b):
		return []
	var base := Plane(a, b, c)
	var d := _farthest(points, func(point: Vector3) -> float: return absf(base.distance_to(point)))
	if absf(base.distance_to(d)) <= tolerance:
		return _polygon(points, Transform3D(Basis.looking_at(base.normal, b - a), a))

	var faces: PackedVector3Array = [a, b, c, a, c, b]
	faces = _grown(faces, d, 0.0)
	for point in points:
		faces = _grown(faces, point, tolerance)
	return faces


static func _farthest(points: PackedVector3Array, distance_of: Callable) -> Vector3:
	var distances := Array(points).map(distance_of)
	return points[distances.find(distances.max())]


## Replaces the faces that [param point] sees by a fan from it to their rim.
static func _grown(faces: PackedVector3Array, point: Vector3, tolerance: float) -> PackedVector3Array:
	var grown := PackedVector3Array()
	var seen_edges: Dictionary[Array, bool] = {}
	for first in range(0, faces.size(), 3):
		if Plane(faces[first], faces[first + 1], faces[first + 2]).distance_to(point) > tolerance:
			for corner in 3:
				seen_edges[[faces[first + corner], faces[first + (corner + 1) % 3]]] = true
		else:
			grown.append_array(faces.slice(first, first + 3))
	for edge in seen_edges:
		if not seen_edges.has([edge[1], edge[0]]):
			grown.append_array([edge[0], edge[1], point])
	return grown


## The points lie in the xy plane of [param frame].
static func _polygon(points: PackedVector3Array, frame: Transform3D) -> PackedVector3Array:
	var flat := PackedVector2Array()
	for point in points * frame:
		flat.append(Vector2(point.x, point.y))
	# The outline repeats its first point at its end.
	var outline := Geometry2D.convex_hull(flat)
	var fan := PackedVector3Array()
	for last in range(2, outline.size() - 1):
		for corner: Vector2 in [outline[0], outline[last - 1], outline[last]]:
			fan.append(Vector3(corner.x, corner.y, 0))
	return frame * fan
