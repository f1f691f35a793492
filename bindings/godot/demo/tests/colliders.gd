extends "test_case.gd"
## Bakes every kind of collider, and holds the baked triangles and the baked space to Godot's own physics.

const Build := preload("builder.gd")
const Colliders := preload("res://addons/libnav/bake/colliders.gd")
const SPACING := 10.0
const RAYS_PER_KIND := 300
## Round shapes are baked up to a centimetre too large, and physics rounds the edges of others by their margin.
const TOLERANCE := 0.05
const UNBAKED_LAYER := 2

var _random := RandomNumberGenerator.new()
var _level: Node3D
var _solid: Array[String] = []
var _absent: Array[String] = []


func _run() -> void:
	_random.seed = 1
	var volume := AABB(Vector3(-5, -9, -5), Vector3(SPACING * 18, 14, 10))
	_level = Build.level("colliders", volume)
	_level.get_node("World").profiles.resize(1)
	_level.get_node("World").collision_mask = ~UNBAKED_LAYER
	_add_shapes()
	_add_other_nodes()
	_add_what_is_not_baked()
	Build.add_body(_level, WorldBoundaryShape3D.new(), {"name": "Boundary", "position": Vector3(0, -8, 0)})
	var path := Build.save(_level, "colliders")
	check(await Build.Baker.new().bake(path), "the level bakes")

	_level = load(path).instantiate()
	root.add_child(_level)
	await physics_frames(3)
	var world: LibnavWorld = _level.get_node("World")
	for kind in _solid:
		_compare_with_physics(_level.get_node(kind), world)
	for kind in _absent:
		var centre: Vector3 = _level.get_node(kind).position
		check(not world.raycast(centre + Vector3.UP * 4, centre + Vector3.DOWN * 4).hit, kind + " is not baked")
	var down := world.raycast(Vector3(4.9, 0, 4.5), Vector3(4.9, -8.9, 4.5))
	check(down.hit and down.point.y > -8 and down.point.y < -7, "a world boundary is baked: %s" % down)


## Returns a turned node at the next free place, to hold one kind of collider.
func _place(kind: String, list: Array[String]) -> Node3D:
	var position := Vector3(SPACING * (_solid.size() + _absent.size()), 0, 0)
	list.append(kind)
	return Build.add(_level, Node3D.new(), {"name": kind, "position": position, "rotation": Vector3(0.2, 0.5, 0.3)})


func _add_shapes() -> void:
	var cloud := PackedVector3Array()
	for point in 60:
		cloud.append(_random_direction() * _random.randf_range(1, 2))
	var heights := PackedFloat32Array()
	for height in 6 * 5:
		heights.append(_random.randf_range(-1, 1))
	var shapes := {
		"Box": Build.box(Vector3(3, 2, 1)),
		"Sphere": Build.assign(SphereShape3D.new(), {"radius": 2.0}),
		"Capsule": Build.assign(CapsuleShape3D.new(), {"height": 4.0, "radius": 1.0}),
		"Cylinder": Build.assign(CylinderShape3D.new(), {"height": 3.0, "radius": 1.5}),
		"Convex": Build.assign(ConvexPolygonShape3D.new(), {"points": cloud}),
		"Concave": Build.assign(TorusMesh.new(), {"outer_radius": 2.0, "rings": 12}).create_trimesh_shape(),
		"HeightMap": Build.assign(HeightMapShape3D.new(), {"map_width": 6, "map_depth": 5, "map_data": heights}),
	}
	for kind: String in shapes:
		Build.add_body(_place(kind, _solid), shapes[kind]).get_node("Shape").position = Vector3(0.3, 0.1, -0.2)


func _add_other_nodes() -> void:
	var corner: PackedVector2Array = [Vector2(-2, -2), Vector2(2, -2), Vector2(0, -1), Vector2(-1, 2)]
	var extruded := Build.add(_place("Polygon", _solid), StaticBody3D.new())
	Build.add(extruded, CollisionPolygon3D.new(), {"polygon": corner, "depth": 2.0})

	var csg := Build.add(_place("CSG", _solid), CSGBox3D.new(), {"size": Vector3(4, 2, 4), "use_collision": true})
	Build.add(csg, CSGCylinder3D.new(), {"radius": 1.0, "height": 3.0, "operation": CSGShape3D.OPERATION_SUBTRACTION})

	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [Build.box(Vector3(2, 0.6, 1.2)), Transform3D(Basis(), Vector3(0.2, 0.4, 0))])
	var settings := {"mesh_library": library, "cell_center_y": false, "cell_scale": 1.25, "position": Vector3.UP / 2}
	var grid: GridMap = Build.add(_place("GridMap", _solid), GridMap.new(), settings)
	grid.set_cell_item(Vector3i(0, 0, 0), 0)
	grid.set_cell_item(Vector3i(-1, 0, 0), 0, 16)
	grid.set_cell_item(Vector3i(-1, -1, -1), 0, 5)

	Build.add(_place("Instance", _solid), load("res://crate.tscn").instantiate(), {"scale": Vector3.ONE * 1.5})


func _add_what_is_not_baked() -> void:
	var cube := Build.box(Vector3(2, 2, 2))
	Build.add_body(_place("Disabled", _absent), cube).get_node("Shape").disabled = true
	Build.add_body(_place("OtherLayer", _absent), cube, {"collision_layer": UNBAKED_LAYER})
	Build.add(Build.add(_place("Area", _absent), Area3D.new()), CollisionShape3D.new(), {"shape": cube})
	Build.add(Build.add(_place("Moving", _absent), AnimatableBody3D.new()), CollisionShape3D.new(), {"shape": cube})
	Build.add(Build.add_body(_place("Obstacle", _absent), cube), LibnavObstacle.new(), {"enabled": false})
	Build.add(_place("DrawnCSG", _absent), CSGBox3D.new())


func _random_direction() -> Vector3:
	return Vector3(_random.randfn(), _random.randfn(), _random.randfn()).normalized()


func _compare_with_physics(holder: Node3D, world: LibnavWorld) -> void:
	var corners := Colliders.triangles(holder, ~UNBAKED_LAYER, AABB())
	var physics := holder.get_world_3d().direct_space_state
	var hits := 0
	var disagreements := 0
	var passed_through := 0
	for ray in RAYS_PER_KIND:
		# A height map collides only from above.
		var from := holder.to_global((_random_direction() * Vector3(0.3, 0, 0.3) + Vector3.UP).normalized() * 4.5)
		if holder.name != "HeightMap":
			from = holder.position + _random_direction() * 4.5
		var to := from.lerp(holder.position + _random_direction() * _random.randf() * 2, 1.3)
		var hit := physics.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
		var baked := _first_hit(corners, from, to)
		if hit.is_empty():
			disagreements += int(baked.is_finite())
			continue
		hits += 1
		disagreements += int(not absf((baked - hit.position).dot(hit.normal)) < TOLERANCE)
		var cast := world.raycast(from, to)
		passed_through += int(not cast.hit or cast.distance > from.distance_to(hit.position))
	check(hits > RAYS_PER_KIND / 5.0, "%s: physics hits it, with %d rays" % [holder.name, hits])
	# A ray that grazes an edge may hit only one of the two.
	check(disagreements <= RAYS_PER_KIND / 50.0, "%s: %d rays disagree with physics" % [holder.name, disagreements])
	check(passed_through == 0, "%s: an agent passes through it on %d rays" % [holder.name, passed_through])


func _first_hit(corners: PackedVector3Array, from: Vector3, to: Vector3) -> Vector3:
	var nearest := Vector3.INF
	for a in range(0, corners.size(), 3):
		var hit: Variant = Geometry3D.segment_intersects_triangle(from, to, corners[a], corners[a + 1], corners[a + 2])
		if hit != null and from.distance_to(hit) < from.distance_to(nearest):
			nearest = hit
	return nearest
