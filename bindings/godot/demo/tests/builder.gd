extends RefCounted
## Puts small levels together for the tests.

const Baker := preload("res://addons/libnav/bake/baker.gd")


## Adds [param node] to [param parent] with these properties, and returns it.
static func add(parent: Node, node: Node, properties := {}) -> Node:
	assign(node, properties)
	parent.add_child(node, true)
	return node


static func assign(object: Object, properties: Dictionary) -> Object:
	for property: String in properties:
		assert(property in object, "no property " + property)
		object.set(property, properties[property])
	return object


static func box(size: Vector3) -> BoxShape3D:
	return assign(BoxShape3D.new(), {"size": size})


static func add_body(parent: Node, shape: Shape3D, properties := {}) -> StaticBody3D:
	var body := StaticBody3D.new()
	add(body, CollisionShape3D.new(), {"shape": shape, "name": "Shape"})
	return add(parent, body, properties)


## Returns a level with a node "World", which has the profiles "flier" and "walker", and one volume.
static func level(name: String, volume: AABB, walking := {}) -> Node3D:
	var root := Node3D.new()
	var flier := assign(LibnavProfile.new(), {"name": "flier", "radius": 0.3, "voxel_size": 0.25})
	var walker := assign(LibnavProfile.new(), walking.merged({"name": "walker", "radius": 0.35, "walks": true}))
	var world: LibnavWorld = add(root, LibnavWorld.new(), {"name": "World", "baked_folder": "user://" + name})
	world.profiles.assign([flier, walker])
	add(root, LibnavVolume.new(), {"name": "Volume", "position": volume.get_center(), "size": volume.size})
	return root


## Saves and frees a level, and returns its path.
static func save(root: Node, name: String) -> String:
	for node in root.find_children("*", "", true, false):
		if node.owner == null:
			node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	var path := "user://%s.tscn" % name
	ResourceSaver.save(scene, path)
	return path
