## Says what Godot's importer made of the project's files. Arguments: REQUEST REPLY.
## The reply has, for each ray, whether it meets a static body of names.gltf; and the box around cells.glb.
extends SceneTree

const P := preload("parts.gd")


func _initialize() -> void:
	var names: Node = load("res://names.gltf").instantiate()
	var cells: Node = load("res://cells.glb").instantiate()
	root.add_child(names)
	root.add_child(cells)
	await physics_frame
	await physics_frame
	var box := AABB()
	for part in cells.find_children("*", "MeshInstance3D"):
		var own: AABB = part.global_transform * part.get_aabb()
		box = box.merge(own) if box.has_surface() else own
	var arguments := OS.get_cmdline_user_args()
	var hits: Array = P.read_json(arguments[0]).map(meets_static_body)
	P.write_json(arguments[1], {hits = hits, box = [P.to_list(box.position), P.to_list(box.end)]})
	quit()


func meets_static_body(ray: Dictionary) -> bool:
	var query := PhysicsRayQueryParameters3D.create(P.to_point(ray.from), P.to_point(ray.to))
	return root.world_3d.direct_space_state.intersect_ray(query).get("collider") is StaticBody3D
