@tool
class_name LibnavDebugDraw
extends MeshInstance3D
## Draws the baked space, the volumes, the modifiers, the links and the agents' routes, in the game and in the editor.

## Each kind of line is one surface of the mesh, with this name and colour.
const _COLOURS: Dictionary[String, Color] = {
	"space": Color(0.2, 0.8, 1.0),
	"links": Color(1.0, 0.4, 1.0),
	"link_nodes": Color(1.0, 0.4, 1.0),
	"routes": Color(1.0, 0.9, 0.2),
	"volumes": Color(1.0, 1.0, 1.0),
	"modifiers": Color(1.0, 0.5, 0.1),
}
## Outlining space is slow, and a moving obstacle changes it in every frame.
const _SECONDS_BETWEEN_OUTLINES := 0.25

## Empty means the world's first profile.
@export var profile := ""
## Only a walker has ground.
@export_enum("none", "blocked", "free", "ground") var space := "blocked"
## Only the space in this box of global coordinates is drawn.
@export var within := AABB(Vector3(-100, -100, -100), Vector3(200, 200, 200))

var _lines := ArrayMesh.new()
var _materials: Dictionary[String, StandardMaterial3D] = {}
var _drawn: Dictionary[String, PackedVector3Array] = {}
## All that the lines of the space and of the links were made from.
var _outlined := []
var _seconds_to_outline := 0.0
var _asked_for_preview := false


func _init() -> void:
	for kind in _COLOURS:
		_materials[kind] = StandardMaterial3D.new()
		_materials[kind].shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		_materials[kind].albedo_color = _COLOURS[kind]
	# A walker's route lies in the floor, which would hide it.
	_materials.routes.no_depth_test = true
	mesh = _lines
	top_level = true
	cast_shadow = SHADOW_CASTING_SETTING_OFF


func _validate_property(property: Dictionary) -> void:
	# The lines must not be saved with the scene.
	if property.name == "mesh":
		property.usage = PROPERTY_USAGE_NONE


func _process(delta: float) -> void:
	if not is_visible_in_tree():
		return
	if global_transform != Transform3D.IDENTITY:
		global_transform = Transform3D.IDENTITY
	_draw_members()
	var world := LibnavWorld.of(self)
	if world != null and Engine.is_editor_hint() and not _asked_for_preview:
		_asked_for_preview = true
		world.open_for_preview()
	if world == null or not world.is_open():
		_outlined = []
		for kind: String in ["space", "links", "routes"]:
			_set_lines(kind, [])
		return
	_seconds_to_outline -= delta
	if _seconds_to_outline <= 0:
		_outline(world)
	_draw_routes(world)


func _outline(world: LibnavWorld) -> void:
	var inputs := [world.native.get_instance_id(), world.native.revision(), profile, space, within]
	if inputs == _outlined:
		return
	_outlined = inputs
	_seconds_to_outline = _SECONDS_BETWEEN_OUTLINES
	_set_lines("links", _lines_from(world, &"link_lines", [profile]))
	if space == "none":
		_set_lines("space", [])
	else:
		_set_lines("space", _lines_from(world, &"space_lines", [profile, space, within]))


func _lines_from(world: LibnavWorld, method: StringName, arguments: Array) -> PackedVector3Array:
	var lines: Variant = world.request(self, method, arguments)
	return PackedVector3Array() if lines == null else lines


func _draw_members() -> void:
	var volumes := PackedVector3Array()
	var modifiers := PackedVector3Array()
	var links := PackedVector3Array()
	for member: LibnavMember in get_tree().get_nodes_in_group(LibnavMember.GROUP):
		if member is LibnavVolume:
			volumes.append_array(_edges_of(member.get_box()))
		elif member is LibnavModifier and member.enabled:
			modifiers.append_array(_edges_of(member.get_box()))
		elif member is LibnavLink and member.enabled and member.world == null:
			links.append_array([member.global_position, member.to_global(member.end)])
	_set_lines("volumes", volumes)
	_set_lines("modifiers", modifiers)
	_set_lines("link_nodes", links)


func _draw_routes(world: LibnavWorld) -> void:
	var lines := PackedVector3Array()
	for agent in world.get_agents():
		var route := agent.get_route()
		for end in range(1, route.size()):
			lines.append_array([route[end - 1], route[end]])
	_set_lines("routes", lines)


static func _edges_of(box: AABB) -> PackedVector3Array:
	var edges := PackedVector3Array()
	for corner in 8:
		for axis_bit: int in [1, 2, 4]:
			if corner & axis_bit == 0:
				edges.append_array([box.get_endpoint(corner), box.get_endpoint(corner | axis_bit)])
	return edges


## Leaves lines that have not changed alone, so that they are not uploaded again and the editor can rest.
func _set_lines(kind: String, points: PackedVector3Array) -> void:
	if points == _drawn.get(kind, PackedVector3Array()):
		return
	_drawn[kind] = points
	var old_surface := _lines.surface_find_by_name(kind)
	if old_surface >= 0:
		_lines.surface_remove(old_surface)
	if points.is_empty():
		return
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	var surface := _lines.get_surface_count()
	_lines.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	_lines.surface_set_name(surface, kind)
	_lines.surface_set_material(surface, _materials[kind])
