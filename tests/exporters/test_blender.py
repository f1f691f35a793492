"""Holds the manual's advice to Blender's exporters. Settings and commands are read from the manual itself."""

import json
from pathlib import Path

from harness import (
    HERE,
    PROGRAMS,
    Bake,
    Box,
    BoxTest,
    fresh_folder,
    glb_json,
    manual_block,
    manual_rows,
    obstructing_box,
    read_json,
    run,
    volume_of,
    world_of,
)

CELLS = [[1, -7, 2], [4, 5, 11]]
MARKERS = '[markers]\nvolumes = "NavVolume*"\nentities = "Dock*"\n'


class Blender(BoxTest):
    folder: Path
    shown: dict[str, Box]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = fresh_folder("blender")
        (cls.folder / "floor.obj").write_text("v 2 0 3\nv 3 0 3\nv 2 1 3\nf 1 2 3\n")
        bake = Bake(cls.folder / "floor.obj", world_of("Blender"), volume_of(CELLS))
        for name in "cells.glb", "cells.obj":
            bake.query("export", "--show", "volumes", "-o", cls.folder / name)
        options = ["--background", "--factory-startup", "--python-exit-code", "1"]
        run("blender", *options, "--python", HERE / "blender/cases.py", "--", cls.folder)
        cls.shown = read_json(cls.folder / "cases.json")

    def box(self, file: str, rule: str = "", exclude: str | None = None, engine: str = "Blender") -> Box | None:
        tables = world_of(engine) + manual_block("[import.obj]")
        return obstructing_box(self.folder / file, tables, rule, [exclude] if exclude else [])

    def assert_kept(self, *files: str, rule: str = "") -> None:
        for file in files:
            with self.subTest(file):
                self.assert_box(self.box(file, rule), self.shown[Path(file).stem])

    def assert_changed(self, *files: str) -> None:
        for file in files:
            with self.subTest(file):
                self.assert_other_box(self.box(file), self.shown[Path(file).stem])

    def assert_lost(self, *files: str) -> None:
        for file in files:
            self.assertTrue(self.shown[Path(file).stem], file)
            self.assertIsNone(self.box(file), file)

    def test_table_of_coordinates(self) -> None:
        for engine, *_, becomes in manual_rows("| Engine |"):
            bake = Bake(self.folder / "markers.glb", world_of(engine) + MARKERS, "", radius=2)
            self.assertEqual(bake.entities()[0]["at"], [float(value) for value in becomes.split(",")], engine)

    def test_inspect_keeps_the_coordinates_of_the_file(self) -> None:
        found = json.loads(run(PROGRAMS / "navbake", "--inspect", self.folder / "z_up.glb", "--json"))
        self.assert_box([found["min"], found["max"]], self.shown["z_up"])

    def test_obj_lands_where_the_glb_does(self) -> None:
        for engine, *_ in manual_rows("| Engine |"):
            with self.subTest(engine):
                wanted = self.box("plain.glb", engine=engine)
                assert wanted
                self.assert_box(self.box("plain.obj", engine=engine), wanted)
                if engine in ("Unreal", "Unity"):
                    only_up = world_of(engine) + '[import.obj]\nup = "y"'
                    self.assert_other_box(obstructing_box(self.folder / "plain.obj", only_up), wanted)

    def test_both_formats_keep(self) -> None:
        cases = "plain mirrored stretched_parent modifier curve collection_instances realized_instances shear_applied"
        self.assert_kept(*(f"{case}.{kind}" for case in cases.split() for kind in ("glb", "obj")))

    def test_other_axes_misplace(self) -> None:
        self.assert_changed("z_up.glb", "z_up.obj")

    def test_glb_loses(self) -> None:
        self.assert_lost("node_instances.glb", "metaball.glb")
        self.assert_changed("shear.glb")
        self.assert_kept("node_instances.obj", "metaball.obj", "shear.obj")

    def test_modifiers(self) -> None:
        self.assert_changed("modifier_by_default.glb", "excluded_modifier.glb", "disabled_modifier.glb")
        self.assert_changed("render_modifier.glb", "render_modifier.obj")
        self.assert_kept("hidden_modifier.glb")

    def test_hidden_objects(self) -> None:
        self.assert_kept("hidden.glb", "excluded.glb")
        self.assert_lost("hidden.obj", "excluded.obj", "disabled_modifier.obj", "hidden_limited.glb")

    def test_rigid_body_gives_no_collider(self) -> None:
        self.assertIsNone(self.box("rigid_body.glb", 'source = "colliders"'))

    def test_unit_scale_is_not_applied(self) -> None:
        self.assert_kept("unit_scale.glb", "unit_scale.obj")
        tables = (
            world_of("Blender") + manual_block("[import.obj]").replace('"m"', '"cm"') + '\n[import.gltf]\nunit = "cm"'
        )
        metres = [[value / 100 for value in corner] for corner in self.shown["unit_scale"]]
        for file in "unit_scale.glb", "unit_scale.obj":
            self.assert_box(obstructing_box(self.folder / file, tables), metres)

    def test_collection_instances_share_a_mesh_and_repeat_markers(self) -> None:
        file = self.folder / "collection_instances.glb"
        self.assertEqual([mesh["name"] for mesh in glb_json(file)["meshes"]].count("Wall mesh"), 1)
        docks = Bake(file, world_of("Blender") + '[markers]\nentities = "Dock*"').entities()
        self.assertEqual(sorted(dock["at"] for dock in docks), [[1, 2, 3], [11, 2, -1]])

    def test_names(self) -> None:
        for pattern in '{node = "North wall"}', '{object = "North wall mesh"}', '{material = "Old brick"}', '"Ruin"':
            self.assertIsNone(self.box("names.glb", exclude=pattern), pattern)
        for pattern in '{object = "North_wall"}', '{material = "Old_brick"}':
            self.assertIsNone(self.box("names.obj", exclude=pattern), pattern)
        for file, pattern in ("names.glb", '"Props"'), ("names.obj", '"Props"'), ("names.obj", '"Ruin"'):
            self.assert_box(self.box(file, exclude=pattern), self.shown["names"])

    def test_collision_meshes_replace_numbered_copies(self) -> None:
        for naming in "unreal", "godot":
            files = f"{naming}_names.glb", f"{naming}_names.obj"
            self.assert_changed(*files)
            self.assert_kept(*files, rule=f'naming = "{naming}"')

    def test_command_and_markers(self) -> None:
        run("bash", "-e", "-c", manual_block("blender --background"), folder=self.folder)
        self.assert_box(self.box("level.glb"), self.shown["markers"])
        bake = Bake(self.folder / "level.glb", world_of("Blender") + MARKERS, "")
        self.assertEqual(bake.entities()[0]["at"], [3, 7, 2])
        self.assertEqual(bake.entities()[0]["properties"], {"name": "Dock", "kind": "charger"})
        # The empty's display size is 5, and has no effect.
        self.assert_box(bake.volumes[0], [[-1, 2, -4], [7, 12, 8]])
        by_default = Bake(self.folder / "markers_by_default.glb", '[markers]\nentities = "Dock*"')
        self.assertEqual(by_default.entities()[0]["properties"], {"name": "Dock"})

    def test_exported_cells_import_in_place(self) -> None:
        self.assert_box(self.shown["imported_glb"], CELLS)
        self.assert_box(self.shown["imported_obj"], CELLS)
