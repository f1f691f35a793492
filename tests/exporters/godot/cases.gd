## Exports one small scene for each line of advice, as FOLDER/CASE.glb. Each is turned and moved, so that a lost
## transform shows. cases.json has the box that Godot gives to what should have been written.
extends SceneTree

const P := preload("parts.gd")
const SIZE := Vector3(1, 2, 3)

var boxes := {}
var options := {}


func _initialize() -> void:
	await process_frame
	var folder := OS.get_cmdline_user_args()[0]
	for method in get_method_list():
		if not method.name.begins_with("case_"):
			continue
		var name: String = method.name.trim_prefix("case_")
		var level := Node3D.new()
		level.name = "Level"
		root.add_child(level)
		options = {}
		var group := P.add(level, Node3D.new(), "Group", P.pose(Vector3(3, 2, -7), Vector3(0, 90, 0)))
		P.add(level, P.drawn(P.box_mesh(SIZE)), "Ornament")
		var box: AABB = group.global_transform * call(method.name, group)
		# CSG is built a frame late.
		await process_frame
		await process_frame
		P.export_glb(level, "%s/%s.glb" % [folder, name], options)
		boxes[name] = [P.to_list(box.position), P.to_list(box.end)]
		level.free()
	P.write_json(folder + "/cases.json", boxes)
	quit()


func centred(at := Vector3.ZERO) -> AABB:
	return AABB(at - SIZE / 2, SIZE)


func add_body(group: Node, shape: Shape3D) -> CollisionShape3D:
	return P.add_shape(P.add(group, StaticBody3D.new(), "Wall"), shape)


## Moves the subject of another case itself, and not through its parent.
func moved(group: Node, box: AABB) -> AABB:
	group.get_child(0).transform = P.pose(Vector3(10, 0, 20), Vector3(0, 90, 0))
	return group.get_child(0).transform * box


func case_mesh(group: Node) -> AABB:
	P.add(group, P.drawn(P.box_mesh(SIZE)), "Wall", P.pose(Vector3(5, 0, 1)))
	return centred(Vector3(5, 0, 1))


func case_mirrored(group: Node) -> AABB:
	var mirror := P.add(group, Node3D.new(), "Mirror", Transform3D.FLIP_X)
	return mirror.transform * case_mesh(mirror)


func case_stretched_parent(group: Node) -> AABB:
	var parent := P.add(group, Node3D.new(), "Parent", Transform3D.IDENTITY.scaled(Vector3(3, 1, 1)))
	var wall := P.add(parent, P.drawn(P.box_mesh(SIZE)), "Wall", P.pose(Vector3.ZERO, Vector3(0, 0, 40)))
	return parent.transform * wall.transform * centred()


func case_shear(group: Node) -> AABB:
	var sheared := Transform3D(Vector3.RIGHT, Vector3(2, 1, 0), Vector3.BACK, Vector3.ZERO)
	return P.add(group, P.drawn(P.box_mesh(SIZE)), "Wall", sheared).transform * centred()


func case_top_level(group: Node3D) -> AABB:
	var wall := P.add(group, P.with(P.drawn(P.box_mesh(SIZE)), {top_level = true}), "Wall")
	return group.global_transform.affine_inverse() * wall.global_transform * centred()


func case_plain_parent(group: Node3D) -> AABB:
	var folder := Node.new()
	group.add_child(folder)
	folder.owner = group.owner
	var wall := P.add(folder, P.drawn(P.box_mesh(SIZE)), "Wall")
	return group.global_transform.affine_inverse() * wall.global_transform * centred()


func case_csg(group: Node) -> AABB:
	var wall := P.with(CSGBox3D.new(), {size = SIZE, use_collision = true})
	P.add(group, wall, "Wall", P.pose(Vector3(5, 0, 1)))
	var cut := P.with(CSGBox3D.new(), {size = SIZE * 2, operation = CSGShape3D.OPERATION_SUBTRACTION})
	P.add(wall, cut, "Cut", P.pose(Vector3(0, SIZE.y, 0)))
	return AABB(centred(Vector3(5, 0, 1)).position, SIZE * Vector3(1, 0.5, 1))


func case_grid_map(group: Node, offset := Vector3.ZERO) -> AABB:
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, P.box_mesh(SIZE))
	library.set_item_mesh_transform(0, P.pose(offset))
	library.set_item_shapes(0, [P.box_shape(SIZE), Transform3D.IDENTITY])
	var grid: GridMap = P.add(group, P.with(GridMap.new(), {mesh_library = library}), "Grid")
	grid.set_cell_item(Vector3i(1, 0, 2), 0)
	grid.set_cell_item(Vector3i(4, 1, -3), 0, grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2)))
	var meshes := grid.get_meshes()
	return (meshes[0] * centred()).merge(meshes[2] * centred())


func case_grid_map_with_offset(group: Node) -> AABB:
	return case_grid_map(group, Vector3(0, 3, 0))


func case_moved_grid_map(group: Node) -> AABB:
	return moved(group, case_grid_map(group))


func case_multi_mesh(group: Node) -> AABB:
	var copies := MultiMesh.new()
	P.with(copies, {transform_format = MultiMesh.TRANSFORM_3D, mesh = P.box_mesh(SIZE)})
	var poses := [P.pose(Vector3(5, 0, 1)), P.pose(Vector3(-2, 4, 9), Vector3(90, 0, 0))]
	copies.instance_count = poses.size()
	for i in poses.size():
		copies.set_instance_transform(i, poses[i])
	P.add(group, P.with(MultiMeshInstance3D.new(), {multimesh = copies}), "Copies")
	return (poses[0] * centred()).merge(poses[1] * centred())


func case_moved_multi_mesh(group: Node) -> AABB:
	return moved(group, case_multi_mesh(group))


func case_height_map(group: Node) -> AABB:
	var heights := PackedFloat32Array([0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0, 5])
	add_body(group, P.with(HeightMapShape3D.new(), {map_width = 4, map_depth = 3, map_data = heights}))
	return AABB(Vector3(-1.5, 0, -1), Vector3(3, 5, 2))


func case_world_boundary(group: Node) -> AABB:
	add_body(group, WorldBoundaryShape3D.new())
	return AABB()


func case_collision_polygon(group: Node) -> AABB:
	var outline := PackedVector2Array([Vector2(0, 0), Vector2(4, 0), Vector2(0, 2)])
	P.add(P.add(group, StaticBody3D.new(), "Wall"), P.with(CollisionPolygon3D.new(), {polygon = outline}), "Polygon")
	return AABB(Vector3(0, 0, -0.5), Vector3(4, 2, 1))


func case_disabled_shape(group: Node) -> AABB:
	add_body(group, P.box_shape(SIZE)).disabled = true
	return centred()


func case_no_mesh_at_all(group: Node) -> AABB:
	group.owner.get_node("Ornament").free()
	add_body(group, P.box_shape(SIZE))
	return centred()


func case_no_layer(group: Node) -> AABB:
	add_body(group, P.box_shape(SIZE)).get_parent().collision_layer = 0
	return centred()


func case_hidden(group: Node3D) -> AABB:
	group.hide()
	add_body(group, P.box_shape(SIZE))
	P.add(group, P.drawn(P.box_mesh(SIZE)), "Drawn")
	return centred()


func case_hidden_left_out(group: Node) -> AABB:
	options = {visibility_mode = GLTFDocument.VISIBILITY_MODE_EXCLUDE}
	return case_hidden(group)


func case_instanced_scene(group: Node) -> AABB:
	var prop := Node3D.new()
	add_body(prop, P.box_shape(SIZE))
	var packed := PackedScene.new()
	packed.pack(prop)
	prop.free()
	P.add(group, packed.instantiate(), "First")
	P.add(group, packed.instantiate(), "Second", P.pose(Vector3(5, 0, 1)))
	return centred().merge(centred(Vector3(5, 0, 1)))


func case_markers(group: Node) -> AABB:
	var dock := P.add(group, Marker3D.new(), "Dock")
	dock.set_meta("extras", {kind = "charger", slots = 2})
	dock.set_meta("colour", "red")
	P.add(P.add(group, Node3D.new(), "Annex"), Marker3D.new(), "Dock", P.pose(Vector3(0, 1, 0)))
	P.add_shape(P.add(group, AnimatableBody3D.new(), "Door"), P.box_shape(SIZE))
	return centred()


func case_volume_of_mesh(group: Node) -> AABB:
	P.add(group, P.drawn(P.box_mesh(SIZE * 4)), "NavVolume").hide()
	return AABB(-SIZE * 2, SIZE * 4)


func case_volume_of_scale(group: Node) -> AABB:
	P.add(group, Marker3D.new(), "NavVolume").scale = SIZE * 2
	return AABB(-SIZE * 2, SIZE * 4)


func case_volume_of_body(group: Node) -> AABB:
	P.add_shape(P.add(group, StaticBody3D.new(), "NavVolume"), P.box_shape(SIZE * 4))
	return AABB(-SIZE * 2, SIZE * 4)


func case_volume_of_area(group: Node) -> AABB:
	P.add_shape(P.add(group, Area3D.new(), "NavVolume"), P.box_shape(SIZE * 4))
	return AABB(-SIZE * 2, SIZE * 4)


func case_area_beside_wall(group: Node) -> AABB:
	case_volume_of_area(group)
	add_body(group, P.box_shape(SIZE))
	return centred()


func case_moving_mesh(group: Node) -> AABB:
	return case_mesh(P.add(group, AnimatableBody3D.new(), "Lift"))
