@tool
extends RefCounted
## Writes the texts that the baker reads: a manifest, and OBJ files.


static func agent_table(profile: LibnavProfile) -> String:
	var table := "[[agent]]\nname = %s\n" % JSON.stringify(profile.name)
	table += "radius = %s\nclearance = %s\n" % [profile.radius, profile.clearance]
	if profile.voxel_size != 0:
		table += "voxel_size = %s\n" % profile.voxel_size
	if profile.walks:
		var limits := [profile.height, profile.step, profile.slope, profile.drop, profile.jump]
		table += "walk = { height = %s, step = %s, slope = %s, drop = %s, jump = %s }\n" % limits
		table += "fly = %s\nswim = %s\n" % [profile.also_flies, profile.also_swims]
	return table


## Describes a sublevel that only obstructs others.
static func geometry_table(name: String, file: String) -> String:
	return "[[sublevel]]\nname = %s\ngeometry = %s\n" % [JSON.stringify(name), JSON.stringify(file)]


static func volumes_table(name: String, boxes: Array) -> String:
	var table := "[[sublevel]]\nname = %s\nvolumes = [\n" % JSON.stringify(name)
	for box: AABB in boxes:
		table += "    { min = [%s], max = [%s] },\n" % [_numbers(box.position, ", "), _numbers(box.end, ", ")]
	return table + "]\n"


static func obj(corners: PackedVector3Array) -> String:
	var lines := PackedStringArray()
	for index in corners.size():
		lines.append("v " + _numbers(corners[index], " "))
		if index % 3 == 2:
			lines.append("f -3 -2 -1")
	return "\n".join(lines) + "\n"


static func _numbers(point: Vector3, separator: String) -> String:
	return "%.6f%s%.6f%s%.6f" % [point.x, separator, point.y, separator, point.z]
