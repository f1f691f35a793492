"""Runs inside Blender, and exports one small scene for each line of advice, as FOLDER/CASE.glb and CASE.obj.

cases.json has the box that Blender shows for each. Arguments, after "--": FOLDER.
"""

import importlib
import json
import sys
from collections.abc import Callable
from math import radians
from pathlib import Path
from typing import Any

import bpy  # type: ignore

# Blender 3.4's glTF importer uses this name, which Debian 12's NumPy no longer has.
vars(importlib.import_module("numpy")).setdefault("bool", bool)

FOLDER = Path(sys.argv[-1])
CASES: list[Callable[[], None]] = []
boxes: dict[str, list[list[float]]] = {}
gltf_options: dict[str, bool] = {}
obj_options: dict[str, str] = {}
shown: list[list[float]] = []
Object = Any


def case(build: Callable[[], None]) -> Callable[[], None]:
    CASES.append(build)
    return build


def add(name: str, data: Object = None, **properties: object) -> Object:
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    for key, value in properties.items():
        setattr(made, key, value)
    return made


def wedge(name: str = "Wall", **properties: object) -> Object:
    """No mirror or turn maps this shape, or its box, onto itself."""
    mesh = bpy.data.meshes.new(name + " mesh")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)], [], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
    properties.setdefault("location", (3, 7, 2))
    return add(name, mesh, rotation_euler=(0.2, 0.3, 0.5), **properties)


def collect(*objects: Object, linked: bool = True) -> Object:
    collection = bpy.data.collections.new("Props")
    if linked:
        bpy.context.scene.collection.children.link(collection)
    for member in objects:
        bpy.context.scene.collection.objects.unlink(member)
        collection.objects.link(member)
    return collection


def repeated() -> Object:
    wall = wedge()
    wall.modifiers.new("Row", "ARRAY").count = 4
    return wall


def measure() -> None:
    """Notes the box around what is shown now. A case that goes on to hide its subject calls this first."""
    points = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH" and not instance.object.name.startswith("Ornament"):
            points += [instance.matrix_world @ vertex.co for vertex in instance.object.data.vertices]
    shown[:] = [[pick(point[axis] for point in points) for axis in range(3)] for pick in (min, max)] if points else []


def scatter(realize: bool) -> None:
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.inputs.new("NodeSocketGeometry", "Geometry")
    tree.outputs.new("NodeSocketGeometry", "Geometry")
    kinds = ["NodeGroupInput", "GeometryNodeInstanceOnPoints", *["GeometryNodeRealizeInstances"] * realize]
    chain = [tree.nodes.new(kind) for kind in [*kinds, "NodeGroupOutput"]]
    for before, after in zip(chain, chain[1:], strict=False):
        tree.links.new(before.outputs[0], after.inputs[0])
    tree.links.new(tree.nodes.new("GeometryNodeMeshCube").outputs[0], chain[1].inputs["Instance"])
    wedge().modifiers.new("Scatter", "NODES").node_group = tree


@case
def plain() -> None:
    wedge()


@case
def z_up() -> None:
    wedge()
    gltf_options["export_yup"] = False
    obj_options.update(forward_axis="Y", up_axis="Z")


@case
def mirrored() -> None:
    wedge(scale=(-1, 2, 1), parent=add("Mirror", scale=(1, -1, 1)))


@case
def stretched_parent() -> None:
    wedge(parent=add("Parent", scale=(3, 1, 1)))


@case
def shear() -> None:
    """Parenting to a stretched object that is turned leaves the child as it was, by a sheared local transform."""
    parent = add("Parent", scale=(3, 1, 1), rotation_euler=(0, 0, radians(40)))
    bpy.context.view_layer.update()
    wedge(parent=parent, matrix_parent_inverse=parent.matrix_world.inverted())


@case
def shear_applied() -> None:
    shear()
    measure()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.transform_apply(location=False, rotation=False, scale=True)


@case
def modifier() -> None:
    repeated()


@case
def modifier_by_default() -> None:
    repeated()
    gltf_options.clear()


@case
def render_modifier() -> None:
    array = repeated().modifiers[0]
    measure()
    array.show_viewport = False


@case
def collection_instances() -> None:
    props = collect(wedge(), add("Dock", location=(1, 2, 3)), linked=False)
    add("First", instance_type="COLLECTION", instance_collection=props)
    add("Second", instance_type="COLLECTION", instance_collection=props, location=(10, 0, -4))


@case
def node_instances() -> None:
    scatter(realize=False)


@case
def realized_instances() -> None:
    scatter(realize=True)


@case
def metaball() -> None:
    ball = bpy.data.metaballs.new("Blob")
    ball.elements.new()
    add("Blob", ball, location=(3, 7, 2))


@case
def curve() -> None:
    bpy.ops.curve.primitive_bezier_curve_add(location=(3, 7, 2))
    bpy.context.object.data.bevel_depth = 0.3


@case
def hidden() -> None:
    wall = wedge()
    measure()
    wall.hide_set(True)


@case
def hidden_limited() -> None:
    hidden()
    gltf_options["use_visible"] = True


@case
def excluded() -> None:
    collect(wedge())
    measure()
    bpy.context.view_layer.layer_collection.children["Props"].exclude = True


@case
def excluded_modifier() -> None:
    collect(repeated())
    measure()
    bpy.context.view_layer.layer_collection.children["Props"].exclude = True


@case
def disabled_modifier() -> None:
    wall = repeated()
    measure()
    wall.hide_viewport = True


@case
def hidden_modifier() -> None:
    wall = repeated()
    measure()
    wall.hide_set(True)


@case
def unit_scale() -> None:
    bpy.context.scene.unit_settings.scale_length = 0.01
    wedge()


@case
def rigid_body() -> None:
    bpy.context.view_layer.objects.active = wedge()
    bpy.ops.rigidbody.object_add(type="PASSIVE")


@case
def names() -> None:
    wall = wedge("North wall", parent=add("Ruin"))
    wall.data.materials.append(bpy.data.materials.new("Old brick"))
    collect(wall)


@case
def unreal_names() -> None:
    for copy in range(2):
        wedge("UCX_Wall_01", location=(3 + 9 * copy, 7, 2))
    measure()
    for copy in range(2):
        wedge("Wall", location=(3 + 9 * copy, 7, 2), scale=(2, 2, 2))


@case
def godot_names() -> None:
    for copy in range(2):
        wedge("Wall-colonly", location=(3 + 9 * copy, 7, 2))
    measure()
    for copy in range(2):
        wedge("Wall", location=(3 + 9 * copy, 7, 2), scale=(2, 2, 2))


@case
def markers() -> None:
    add("Dock", location=(3, 7, 2))["kind"] = "charger"
    add("NavVolume", empty_display_type="CUBE", empty_display_size=5, location=(3, 7, 2), scale=(4, 5, 6))
    repeated()
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "level.blend"))


@case
def markers_by_default() -> None:
    add("Dock", location=(3, 7, 2))["kind"] = "charger"
    wedge()
    gltf_options.clear()


@case
def imported_glb() -> None:
    bpy.ops.import_scene.gltf(filepath=str(FOLDER / "cells.glb"))


@case
def imported_obj() -> None:
    bpy.ops.wm.obj_import(filepath=str(FOLDER / "cells.obj"), forward_axis="Y", up_axis="Z")


for build in CASES:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    gltf_options.clear()
    gltf_options.update(export_apply=True, export_extras=True)
    obj_options.clear()
    shown.clear()
    build()
    if not shown:
        measure()
    boxes[build.__name__] = shown.copy()
    # The checks exclude it. It keeps a file whose subject is lost from being empty.
    wedge("Ornament")
    # What an exporter sees of hidden objects depends on whether they were ever shown, so it starts from a file.
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "case.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "case.blend"))
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / f"{build.__name__}.glb"), **gltf_options)
    bpy.ops.wm.obj_export(filepath=str(FOLDER / f"{build.__name__}.obj"), **obj_options)
(FOLDER / "cases.json").write_text(json.dumps(boxes))
