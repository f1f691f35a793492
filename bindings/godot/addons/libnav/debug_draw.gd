@tool
class_name LibnavDebugDraw
extends MeshInstance3D
## Draws the baked space, the volumes, the modifiers, the links and the agents' routes, in the game and in the editor.

const _SPACE_COLOUR := Color(0.2, 0.8, 1.0)
const _LINK_COLOUR := Color(1.0, 0.4, 1.0)
const _ROUTE_COLOUR := Color(1.0, 0.9, 0.2)
const _VOLUME_COLOUR := Color(1.0, 1.0, 1.0)
const _MODIFIER_COLOUR := Color(1.0, 0.5, 0.1)
## Outlining space is slow, and a moving obstacle changes it in every frame.
const _SECONDS_BETWEEN_OUTLINES := 0.25

## Empty means the world's first profile.
@export var profile := ""
## Only a walker has ground.
@export_enum("none", "blocked", "free", "ground") var space := "blocked"
## Only the space in this box of global coordinates is drawn.
@export var within := AABB(Vector3(-100, -100, -100), Vector3(200, 200, 200))

var _lines := ArrayMesh.new()
var _material := StandardMaterial3D.new()
var _space_lines := PackedVector3Array()
var _link_lines := PackedVector3Array()
## All that the two outlines above were made from.
var _outlined := []
var _seconds_to_outline := 0.0
var _asked_for_preview := false


func _init() -> void:
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.vertex_color_use_as_albedo = true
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
	global_transform = Transform3D.IDENTITY
	_lines.clear_surfaces()
	_draw_members()
	var world := LibnavWorld.of(self)
	if world == null:
		return
	if Engine.is_editor_hint() and not _asked_for_preview:
		_asked_for_preview = true
		world.open_for_preview()
	if not world.is_open():
		return
	_seconds_to_outline -= delta
	if _seconds_to_outline <= 0:
		_outline(world)
	_add_lines(_space_lines, _SPACE_COLOUR)
	_add_lines(_link_lines, _LINK_COLOUR)
	_draw_routes(world)


func _outline(world: LibnavWorld) -> void:
	var inputs := [world.native.get_instance_id(), world.native.revision(), profile, space, within]
	if inputs == _outlined:
		return
	_outlined = inputs
	_seconds_to_outline = _SECONDS_BETWEEN_OUTLINES
	_link_lines = _lines_from(world, &"link_lines", [profile])
	_space_lines.clear()
	if space != "none":
		_space_lines = _lines_from(world, &"space_lines", [profile, space, within])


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
	_add_lines(volumes, _VOLUME_COLOUR)
	_add_lines(modifiers, _MODIFIER_COLOUR)
	_add_lines(links, _LINK_COLOUR)


func _draw_routes(world: LibnavWorld) -> void:
	var lines := PackedVector3Array()
	for agent in world.get_agents():
		var route := agent.get_route()
		for end in range(1, route.size()):
			lines.append_array([route[end - 1], route[end]])
	_add_lines(lines, _ROUTE_COLOUR)


static func _edges_of(box: AABB) -> PackedVector3Array:
	var edges := PackedVector3Array()
	for corner in 8:
		for axis_bit: int in [1, 2, 4]:
			if corner & axis_bit == 0:
				edges.append_array([box.get_endpoint(corner), box.get_endpoint(corner | axis_bit)])
	return edges


func _add_lines(points: PackedVector3Array, colour: Color) -> void:
	if points.is_empty():
		return
	var colours := PackedColorArray()
	colours.resize(points.size())
	colours.fill(colour)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	arrays[Mesh.ARRAY_COLOR] = colours
	_lines.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	_lines.surface_set_material(_lines.get_surface_count() - 1, _material)
