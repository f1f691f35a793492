@tool
extends RefCounted
## Gathers the static colliders of a scene, as the physics has them.

const Shapes := preload("../shapes.gd")


## Returns three global corners for each triangle at or below [param root], which must have been in the tree for a
## frame. A world boundary is cut to a square that spans [param reach].
static func triangles(root: Node, mask: int, reach: AABB) -> PackedVector3Array:
	var corners := PackedVector3Array()
	# A GridMap repeats a few shapes many times.
	var known: Dictionary[Shape3D, PackedVector3Array] = {}
	for node: Node in [root] + root.find_children("*", "Node3D", true, false):
		for placed in _shapes_of(node, mask):
			if placed.shape is WorldBoundaryShape3D:
				corners.append_array(Shapes.plane_triangles(placed.transform * placed.shape.plane.normalized(), reach))
			elif placed.shape != null:
				if not known.has(placed.shape):
					known[placed.shape] = Shapes.triangles(placed.shape)
				corners.append_array(placed.transform * known[placed.shape])
	return corners


static func _shapes_of(node: Node, mask: int) -> Array[Shapes.Placed]:
	if node is StaticBody3D and node.collision_layer & mask and not _moves(node):
		return Shapes.of_body(node)
	if node is GridMap and node.collision_layer & mask and node.mesh_library != null:
		return _shapes_of_grid(node)
	if node is CSGShape3D and node.is_root_shape() and node.use_collision and node.collision_layer & mask:
		return [Shapes.Placed.new(node.bake_collision_shape(), node.global_transform)]
	return []


static func _moves(body: StaticBody3D) -> bool:
	if body is AnimatableBody3D:
		return true
	return body.get_children().any(func(child: Node) -> bool: return child is LibnavObstacle)


static func _shapes_of_grid(grid: GridMap) -> Array[Shapes.Placed]:
	var shapes: Array[Shapes.Placed] = []
	var items := grid.mesh_library.get_item_list()
	var cells := grid.get_used_cells()
	# The order of the cells follows the edits that made them, and must not change the bake.
	cells.sort()
	for cell in cells:
		if not items.has(grid.get_cell_item(cell)):
			continue
		var turn := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var place := grid.global_transform * Transform3D(turn, grid.map_to_local(cell))
		var shapes_and_places := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, shapes_and_places.size(), 2):
			shapes.append(Shapes.Placed.new(shapes_and_places[index], place * shapes_and_places[index + 1]))
	return shapes
