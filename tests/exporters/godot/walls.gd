## A level of invisible walls, and what Godot's physics says of it.
## Arguments: `export FOLDER` writes walls.glb and walls.json. `sweep REQUEST REPLY` flies spheres along paths.
extends SceneTree

const P := preload("parts.gd")
const VOLUME := AABB(Vector3(-13, -4, -19), Vector3(34, 14, 30))
## Bodies that move are on a layer of their own, which the sweeps leave out.
const WALLS := 1
const LOOSE := 2

var level := Node3D.new()
var space: PhysicsDirectSpaceState3D
var random := RandomNumberGenerator.new()


func _initialize() -> void:
	build()
	root.add_child(level)
	await physics_frame
	await physics_frame
	space = root.world_3d.direct_space_state
	random.seed = 16
	var arguments := OS.get_cmdline_user_args()
	if arguments[0] == "export":
		P.export_glb(level, arguments[1] + "/walls.glb")
		P.write_json(arguments[1] + "/walls.json", {
			volume = [P.to_list(VOLUME.position), P.to_list(VOLUME.end)], points = free_points(800), rays = rays(6000)
		})
	else:
		var request: Dictionary = P.read_json(arguments[1])
		var hits: Array = request.paths.map(bodies_hit.bind(request.radius))
		P.write_json(arguments[2], {engine = space.get_class(), hits = hits})
	quit()


func add_wall(parent: Node, name: String, shape: Shape3D, pose: Transform3D, inner := Transform3D.IDENTITY) -> Node3D:
	var body := P.add(parent, StaticBody3D.new(), name, pose)
	P.add_shape(body, shape, inner)
	return body


func add_loose(body: CollisionObject3D, name: String, at: Vector3, size: Vector3) -> void:
	body.collision_layer = LOOSE
	body.collision_mask = 0
	P.add_shape(P.add(level, body, name, P.pose(at)), P.box_shape(size))


func build() -> void:
	level.name = "Level"
	P.add(level, P.drawn(P.box_mesh(Vector3(1, 1, 1))), "Ornament", P.pose(Vector3(19, 8, 9)))
	add_wall(level, "Box", P.box_shape(Vector3(9, 7, 0.2)), P.pose(Vector3(-6, 2, -12), Vector3(10, 35, -20)))
	add_wall(level, "Sphere", P.with(SphereShape3D.new(), {radius = 2}), P.pose(Vector3(4, 3, -4), Vector3.ZERO, 1.5))
	var capsule: Shape3D = P.with(CapsuleShape3D.new(), {radius = 1.5, height = 9})
	add_wall(level, "Capsule", capsule, P.pose(Vector3(13, 3, -12), Vector3(50, 20, 0)), P.pose(Vector3(1, 0, 0)))
	var cylinder: Shape3D = P.with(CylinderShape3D.new(), {radius = 2.5, height = 5})
	add_wall(level, "Cylinder", cylinder, P.pose(Vector3(-7, 2, 4)), P.pose(Vector3.ZERO, Vector3(0, 25, 65), 1.2))
	var corners := [Vector3(-3, -2, -2), Vector3(4, -2, -1), Vector3(0, -3, 3), Vector3(1, 4, 0), Vector3(-2, 2, 2)]
	var hull: Shape3D = P.with(ConvexPolygonShape3D.new(), {points = corners + [Vector3.ZERO]})
	add_wall(level, "Hull", hull, P.pose(Vector3(14, 2, 3), Vector3(0, 70, 15)))
	var ring: Mesh = P.with(TorusMesh.new(), {inner_radius = 2.4, outer_radius = 4, rings = 12, ring_segments = 6})
	var concave: Shape3D = P.with(ring.create_trimesh_shape(), {backface_collision = true})
	add_wall(level, "Ring", concave, P.pose(Vector3(3, 3, 6), Vector3(70, 10, 0)))

	var group := P.add(level, Node3D.new(), "Group", P.pose(Vector3(3, 1, -14), Vector3(0, -30, 10), 0.5))
	var outer := add_wall(group, "Outer", P.box_shape(Vector3(6, 8, 1)), P.pose(Vector3(2, 0, 0), Vector3(20, 0, 0)))
	P.add_shape(outer, capsule, P.pose(Vector3(0, 7, 0), Vector3(0, 0, 90)))
	add_wall(outer, "Inner", cylinder, P.pose(Vector3(1, 13, 4), Vector3(30, 0, 0), 1.3))

	add_wall(level, "Hidden", P.box_shape(Vector3(0.4, 8, 5)), P.pose(Vector3(-4, 4, -4), Vector3(0, 15, 0))).hide()
	var off := add_wall(level, "Disabled", P.box_shape(Vector3(2, 2, 2)), P.pose(Vector3(-10, 7, -4)))
	off.get_child(0).disabled = true

	add_loose(P.with(RigidBody3D.new(), {gravity_scale = 0}), "Crate", Vector3(11, 7, -4), Vector3(3, 3, 3))
	add_loose(AnimatableBody3D.new(), "Lift", Vector3(17, -1, -5), Vector3(4, 1, 4))
	add_loose(CharacterBody3D.new(), "Guard", Vector3(-10, -1, -4), Vector3(2, 3, 2))
	P.add(level, Marker3D.new(), "NavVolume", P.pose(VOLUME.get_center())).scale = VOLUME.size / 2


func random_point() -> Vector3:
	var inside := VOLUME.grow(-1)
	return inside.position + inside.size * Vector3(random.randf(), random.randf(), random.randf())


func sphere_at(at: Vector3, radius: float) -> PhysicsShapeQueryParameters3D:
	var sphere: Shape3D = P.with(SphereShape3D.new(), {radius = radius})
	var query := PhysicsShapeQueryParameters3D.new()
	return P.with(query, {shape = sphere, transform = P.pose(at), collision_mask = WALLS})


## The distance kept is more than the ring's half thickness, since physics finds nothing deep inside a concave shape.
func free_points(count: int) -> Array:
	var points := []
	while points.size() < count:
		var at := random_point()
		# The disabled shape is exported as any other, so a point inside it has no way out.
		var is_shut_in: bool = at.distance_to(level.get_node("Disabled").position) < 2.5
		if not is_shut_in and space.intersect_shape(sphere_at(at, 1), 1).is_empty():
			points.append(P.to_list(at))
	return points


## Returns random rays, each with where it first meets a wall, and with what it would meet if moving bodies counted.
func rays(count: int) -> Array:
	var found := []
	for start in free_points(count):
		var end := random_point()
		var query := PhysicsRayQueryParameters3D.create(P.to_point(start), end, WALLS)
		var wall := space.intersect_ray(query)
		query.collision_mask = WALLS | LOOSE
		var any := space.intersect_ray(query)
		var ray := {from = start, to = P.to_list(end), meets = any.collider.name if any else null}
		if wall:
			ray.wall = {name = wall.collider.name, point = P.to_list(wall.position), normal = P.to_list(wall.normal)}
		found.append(ray)
	return found


## A sphere that moves in a line sweeps a capsule. Unlike cast_motion, that also finds what it starts in.
func bodies_hit(path: Array, radius: float) -> Array:
	var names := {}
	for i in range(1, path.size()):
		var from := P.to_point(path[i - 1])
		var step := P.to_point(path[i]) - from
		var query := sphere_at(from, radius)
		query.motion = step
		if space.cast_motion(query)[0] < 1:
			names["(cast_motion)"] = true
		query.motion = Vector3.ZERO
		if not step.is_zero_approx():
			query.shape = P.with(CapsuleShape3D.new(), {radius = radius, height = step.length() + 2 * radius})
			query.transform = Transform3D(Quaternion(Vector3.UP, step.normalized()), from + step / 2)
		for contact in space.intersect_shape(query):
			names[contact.collider.name] = true
	return names.keys()
