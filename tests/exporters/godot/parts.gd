## What the other scripts build their scenes from.


static func pose(at: Vector3, degrees := Vector3.ZERO, scale := 1.0) -> Transform3D:
	return Transform3D(Basis.from_euler(degrees * PI / 180).scaled(Vector3.ONE * scale), at)


## Sets properties, and returns the object.
static func with(object: Object, properties: Dictionary) -> Object:
	for key in properties:
		assert(key in object, key)
		object.set(key, properties[key])
	return object


static func add(parent: Node, child: Node3D, name: String, transform := Transform3D.IDENTITY) -> Node3D:
	child.name = name
	child.transform = transform
	parent.add_child(child)
	child.owner = parent.owner if parent.owner else parent
	return child


static func add_shape(body: Node, shape: Shape3D, transform := Transform3D.IDENTITY) -> CollisionShape3D:
	var name := "Shape%d" % body.get_child_count()
	return add(body, with(CollisionShape3D.new(), {shape = shape}), name, transform)


static func box_shape(size: Vector3) -> Shape3D:
	return with(BoxShape3D.new(), {size = size})


static func box_mesh(size: Vector3) -> Mesh:
	return with(BoxMesh.new(), {size = size})


static func drawn(mesh: Mesh) -> MeshInstance3D:
	return with(MeshInstance3D.new(), {mesh = mesh})


static func export_glb(scene: Node, path: String, options := {}) -> void:
	var document: GLTFDocument = with(GLTFDocument.new(), options)
	var state := GLTFState.new()
	var status := document.append_from_scene(scene, state)
	if status == OK:
		status = document.write_to_filesystem(state, path)
	assert(status == OK, path)


static func read_json(path: String) -> Variant:
	return JSON.parse_string(FileAccess.get_file_as_string(path))


static func write_json(path: String, value: Variant) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(value, "", false, true))


static func to_list(point: Vector3) -> Array:
	return [point.x, point.y, point.z]


static func to_point(list: Array) -> Vector3:
	return Vector3(list[0], list[1], list[2])
