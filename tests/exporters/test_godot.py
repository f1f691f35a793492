"""Holds bakes to Godot's own physics and importer, and the manual's advice to Godot's exporter."""

import base64
import json
import os
import re
import shutil
import struct
import sys
from collections import Counter
from itertools import product
from pathlib import Path

from harness import (
    HERE,
    RADIUS,
    Bake,
    Box,
    BoxTest,
    Json,
    ProgramError,
    fresh_folder,
    glb_json,
    obstructing_box,
    read_json,
    run,
    volume_of,
    world_of,
)

GODOT = os.environ["GODOT"]
WALLS = {"Box", "Sphere", "Capsule", "Cylinder", "Hull", "Ring", "Outer", "Inner", "Hidden"}
PHYSICS_ENGINES = ["GodotPhysics3D", "Jolt Physics"]


def new_project(name: str) -> Path:
    """Godot writes into a project, so each check has a copy."""
    return Path(shutil.copytree(HERE / "godot", fresh_folder(name) / "project"))


def run_script(project: Path, script: str, *arguments: object) -> None:
    run(GODOT, "--headless", "--path", project, "--script", script, "--", *arguments)


def ask(project: Path, script: str, request: Json, *arguments: object) -> Json:
    files = project.parent / "request.json", project.parent / "reply.json"
    files[0].write_text(json.dumps(request))
    files[1].unlink(missing_ok=True)
    run_script(project, script, *arguments, *files)
    return read_json(files[1])


def report(text: str) -> None:
    print(f"\n  {text}", end=" ", file=sys.stderr)


class InvisibleWalls(BoxTest):
    project: Path
    level: Json

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = new_project("godot-walls")
        run_script(cls.project, "walls.gd", "export", cls.project.parent)
        cls.level = read_json(cls.project.parent / "walls.json")

    def bake(self, rule: str) -> Bake:
        bake = Bake(self.project.parent / "walls.glb", f'[markers]\nvolumes = "NavVolume*"\n[collision]\n{rule}', "")
        self.assert_box(bake.volumes[0], self.level["volume"])
        return bake

    def paths(self, source: str, **options: object) -> list[Json]:
        points = self.level["points"]
        ends = zip(points[::2], points[1::2], strict=True)
        bake = self.bake(f'source = "{source}"')
        replies = bake.batch({"op": "path", "from": start, "to": goal, **options} for start, goal in ends)
        self.assertEqual({reply["status"] for reply in replies}, {"found"})
        return [reply["points"] for reply in replies]

    def sweep(self, paths: list[Json], engine: str, radius: float = RADIUS) -> list[list[str]]:
        (self.project / "override.cfg").write_text(f'[physics]\n3d/physics_engine="{engine}"\n')
        reply = ask(self.project, "walls.gd", {"radius": radius, "paths": paths}, "sweep")
        self.assertEqual("Jolt" in reply["engine"], "Jolt" in engine, reply["engine"])
        hits: list[list[str]] = reply["hits"]
        self.assertEqual(len(hits), len(paths))
        report(f"{engine}, radius {radius}: {sum(map(bool, hits))} of {len(paths)} paths hit")
        return hits

    def test_paths_are_clear(self) -> None:
        # Sight by sphere pulls a path tight against the triangles, where the octree leaves up to a voxel to spare.
        tight: Json = {"algorithm": "lazy-theta", "sight": "sphere", "shortcut": True}
        for options in {}, tight:
            paths = self.paths("colliders", **options)
            bent = sum(len(path) > 2 for path in paths)
            report(f"{options or 'Defaults'}: {sum(len(path) - 1 for path in paths)} segments, {bent} paths bend")
            self.assertGreater(bent, len(paths) / 4)
            for engine in PHYSICS_ENGINES:
                hits = self.sweep(paths, engine)
                self.assertEqual([(hit, path) for hit, path in zip(hits, paths, strict=True) if hit], [])
        self.assertTrue(any(self.sweep(paths, PHYSICS_ENGINES[0], RADIUS * 1.2)), "the tight paths should graze")

    def test_paths_of_meshes_hit_every_wall(self) -> None:
        for engine in PHYSICS_ENGINES:
            hits = self.sweep(self.paths("meshes"), engine)
            self.assertEqual({name for hit in hits for name in hit}, WALLS | {"(cast_motion)"})

    def test_surfaces_are_where_godot_has_them(self) -> None:
        rays = self.level["rays"]
        bake = self.bake('source = "colliders"\nexclude = ["Disabled"]')
        offsets: dict[str, list[float]] = {name: [] for name in WALLS}
        strays = 0
        for ray, ours in zip(rays, bake.cast(rays), strict=True):
            wall = ray.get("wall")
            self.assertTrue(ours["hit"] or not wall, ray)
            if ours["hit"] and not wall:
                strays += 1
            elif wall:
                axes = zip(ours["point"], wall["point"], wall["normal"], strict=True)
                offsets[wall["name"]].append(sum((found - wanted) * normal for found, wanted, normal in axes))
        for name, found in sorted(offsets.items()):
            found.sort()
            # A ray that grazes one shape may go on in Godot to another, far away. So the last few are left out.
            most = found[len(found) * 95 // 100]
            report(f"{name}: {len(found)} rays, stands off by {found[0]:.4f} to {most:.4f}")
            self.assertGreater(found[0], -0.002, name)
            self.assertLess(most, 0.03, name)
        report(f"{strays} of {len(rays)} rays hit the bake alone")
        self.assertLess(strays, len(rays) / 200)

    def test_moving_bodies_do_not_obstruct(self) -> None:
        rays = [ray for ray in self.level["rays"] if ray["meets"] and "wall" not in ray]
        bake = self.bake('source = "colliders"\nexclude = ["Disabled"]')
        passed = Counter(ray["meets"] for ray, ours in zip(rays, bake.cast(rays), strict=True) if not ours["hit"])
        self.assertEqual(set(passed), {"Crate", "Lift", "Guard"})
        self.assertGreater(passed.total(), 0.95 * len(rays))

    def test_unused_colliders_get_a_warning(self) -> None:
        self.assertIn("has colliders", "".join(self.bake("").warnings))


class Importer(BoxTest):
    TAGS = ("col", "convcol", "colonly", "convcolonly", "noimp", "rigid", "navmesh", "occonly", "occ", "cold")
    FORMS = ("W-{}", "W_{}", "W${}", "W${}x", "W-{}2", "W-{}.001", "W-{}_07", "W-{} 3", "W {}", "W{}", "W-{}x", "{}-W")

    def write_names(self, path: Path) -> list[tuple[str, Json]]:
        """Writes two pyramids, with a gap between them, under each name. Returns rays at a pyramid and at the gap."""
        corners = [(0, 0, 0), (1, 0, 0), (0, 0, 1), (0, 1, 0)]
        faces = [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]
        values = [c for x in (0, 3) for face in faces for i in face for c in (corners[i][0] + x, *corners[i][1:])]
        data = struct.pack(f"<{len(values)}f", *values)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        primitives = [{"attributes": {"POSITION": 0}}]
        nodes: list[Json] = []
        meshes: list[Json] = []
        roots: list[int] = []
        rays: list[tuple[str, Json]] = []
        cases = product(self.TAGS, self.FORMS, (str.lower, str.upper), ("node", "mesh", "parent", "empty parent"))
        for number, (tag, form, spell, owner) in enumerate(cases):
            # Godot numbers a repeated name, which would change its end.
            name = form.format(spell(tag)).replace("W", f"W{number}w")
            x, z = number % 32 * 6, number // 32 * 3
            meshes.append({"name": name if owner == "mesh" else f"M{number}m", "primitives": primitives})
            node: Json = {"name": name if owner == "node" else f"N{number}n", "mesh": len(meshes) - 1}
            if owner.endswith("parent"):
                nodes.append(node)
                node = {"name": name, "children": [len(nodes) - 1]}
            if owner == "parent":
                # The child has a tag of its own, and is out of its parent's way.
                nodes[-1].update(name=f"N{number}n-col", translation=[0, 5, 0])
                meshes.append({**meshes[-1], "name": f"P{number}p"})
                node["mesh"] = len(meshes) - 1
            roots.append(len(nodes))
            node["translation"] = [x, 0, z]
            nodes.append(node)
            y = 5 if owner == "parent" else 0
            for part, along in ("solid", 0.2), ("gap", 2):
                ray = {"from": [x + along, y + 2, z + 0.2], "to": [x + along, y - 1, z + 0.2]}
                rays.append((f"{owner} {form.format(spell(tag))}: {part}", ray))
        accessor: Json = {"bufferView": 0, "componentType": 5126, "count": len(values) // 3, "type": "VEC3"}
        document = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": roots}],
            "nodes": nodes,
            "meshes": meshes,
            "accessors": [{**accessor, "min": [0, 0, 0], "max": [4, 1, 1]}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": uri}],
        }
        path.write_text(json.dumps(document))
        return rays

    def test_names_and_exported_cells(self) -> None:
        project = new_project("godot-importer")
        names = project.parent / "names.gltf"
        labels, rays = zip(*self.write_names(names), strict=True)
        shutil.copy(names, project)
        volume = [[-2, -2, -3], [200, 8, 100]]
        bake = Bake(names, '[collision]\nsource = "colliders"\nnaming = "godot"', volume_of(volume))
        bake.query("export", "--show", "volumes", "-o", project / "cells.glb")
        run(GODOT, "--headless", "--path", project, "--import")
        theirs = ask(project, "imported.gd", rays)
        with self.subTest("navquery export imports in place"):
            self.assert_box(theirs["box"], volume)

        report(f"{len(rays) // 2} names; {sum(theirs['hits'])} of {len(rays)} rays hit in Godot")
        self.assertEqual(set(theirs["hits"]), {True, False})
        for label, hit, ours in zip(labels, theirs["hits"], bake.cast(rays), strict=True):
            # Godot drops the children of an occluder, and takes no "only" tag from the name of a mesh's data. To block
            # there is safe.
            may_block = re.match(r"(?i)parent .*occonly|mesh .*colonly", label)
            if hit != ours["hit"] and (hit or not may_block):
                with self.subTest(label):
                    self.fail(f"the ray {'hits' if hit else 'misses'} in Godot, but not in the bake")


class Exporter(BoxTest):
    folder: Path
    shown: dict[str, Box]
    project: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = new_project("godot-cases")
        cls.folder = cls.project.parent
        run_script(cls.project, "cases.gd", cls.folder)
        cls.shown = read_json(cls.folder / "cases.json")

    def box(self, case: str, source: str) -> Box | None:
        return obstructing_box(self.folder / f"{case}.glb", rule=f'source = "{source}"')

    def assert_kept(self, source: str, *cases: str) -> None:
        for case in cases:
            with self.subTest(case):
                self.assert_box(self.box(case, source), self.shown[case])

    def test_meshes_land_where_they_are_shown(self) -> None:
        for source in "meshes", "both":
            self.assert_kept(source, "mesh", "mirrored", "stretched_parent", "shear", "csg", "grid_map", "hidden")
        self.assert_box(obstructing_box(self.folder / "mesh.glb", world_of("Godot")), self.shown["mesh"])

    def test_shapes_are_written_though_hidden_or_off(self) -> None:
        self.assert_kept("colliders", "instanced_scene", "hidden", "disabled_shape", "no_layer")
        self.assertIsNone(self.box("hidden_left_out", "both"))

    def test_scene_of_shapes_alone(self) -> None:
        self.assert_kept("colliders", "no_mesh_at_all")

    def test_area_does_not_obstruct(self) -> None:
        self.assert_kept("colliders", "area_beside_wall")

    def test_mesh_of_a_moving_body(self) -> None:
        self.assert_kept("meshes", "moving_mesh")
        self.assertIsNone(self.box("moving_mesh", "both"))

    def test_lost_collision(self) -> None:
        for case in "csg", "grid_map", "collision_polygon":
            self.assertIsNone(self.box(case, "colliders"), case)
        for case in "height_map", "world_boundary":
            self.assertRaisesRegex(ProgramError, "shape", self.box, case, "colliders")
            self.assertIsNone(self.box(case, "meshes"))

    def test_misplaced_meshes(self) -> None:
        for case in "top_level", "plain_parent", "moved_grid_map", "grid_map_with_offset", "multi_mesh":
            with self.subTest(case):
                self.assert_other_box(self.box(case, "meshes"), self.shown[case])

    def test_multi_mesh_needs_a_window(self) -> None:
        folder = fresh_folder("godot-window")
        options = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--script", "cases.gd", "--", folder]
        run("xvfb-run", "--auto-servernum", GODOT, "--path", self.project, *options)
        self.assert_box(obstructing_box(folder / "multi_mesh.glb"), self.shown["multi_mesh"])
        self.assert_other_box(obstructing_box(folder / "moved_multi_mesh.glb"), self.shown["moved_multi_mesh"])

    def test_volumes(self) -> None:
        for case in "volume_of_mesh", "volume_of_scale", "volume_of_body":
            tables = '[collision]\nsource = "colliders"\n[markers]\nvolumes = "NavVolume*"'
            self.assert_box(Bake(self.folder / f"{case}.glb", tables, "").volumes[0], self.shown[case])

    def test_area_loses_its_shape(self) -> None:
        nodes = glb_json(self.folder / "volume_of_area.glb")["nodes"]
        area = next(node for node in nodes if node["name"] == "NavVolume")
        self.assertEqual(nodes[area["children"][0]]["extensions"], {"OMI_physics_body": {"trigger": None}})

    def test_entities(self) -> None:
        tables = '[collision]\nsource = "both"\n[markers]\nentities = "Dock*"\ncollidables = "Door*"'
        found = {
            entity["properties"]["name"]: entity for entity in Bake(self.folder / "markers.glb", tables).entities()
        }
        self.assertEqual(set(found), {"Dock", "Dock2", "Door"})
        self.assertEqual(found["Dock"]["properties"], {"name": "Dock", "kind": "charger", "slots": 2})
        self.assertEqual(found["Dock"]["at"], [3, 2, -7])
        door = found["Door"]
        box = [[at + by for at, by in zip(door["at"], door["obstacle"][end], strict=True)] for end in ("min", "max")]
        self.assert_box(box, self.shown["markers"])
