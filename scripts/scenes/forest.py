"""Conifers on hills in a GLB file, with routes between the trunks.

The trees are copies of one conifer of 96 triangles, 8 to 13 m high, each turned and scaled, about 8 m apart on hills.
"""

import argparse
import json
import math
import struct
from array import array
from itertools import product
from pathlib import Path

from scenes.scene import Chance, Point, add_common_options, write_manifests, write_routes

SPACING = 8
GROUND_CELL = 16
HILL_HEIGHT = 20
CEILING = 60

Json = dict[str, object]


class Glb:
    """The binary chunk and its accessors."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: "array[float] | array[int]", width: int) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": 4 * len(values)})
        self.data += values.tobytes()
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": 5126 if values.typecode == "f" else 5125,
                "count": len(values) // width,
                "type": "SCALAR" if width == 1 else f"VEC{width}",
                "min": [min(values[i::width]) for i in range(width)],
                "max": [max(values[i::width]) for i in range(width)],
            }
        )
        return len(self.accessors) - 1

    def mesh(self, name: str, positions: list[float], indices: list[int]) -> Json:
        attributes = {"POSITION": self.add(array("f", positions), 3)}
        return {"name": name, "primitives": [{"attributes": attributes, "indices": self.add(array("I", indices), 1)}]}

    def write(self, path: Path, document: Json) -> None:
        stored = {"buffers": [{"byteLength": len(self.data)}], "bufferViews": self.views, "accessors": self.accessors}
        text = json.dumps({"asset": {"version": "2.0"}, **document, **stored}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self.data)))
            file.write(struct.pack("<I4s", len(text), b"JSON") + text)
            file.write(struct.pack("<I4s", len(self.data), b"BIN") + self.data)


def height_at(x: float, z: float) -> float:
    return HILL_HEIGHT / 2 * (1 + math.sin(x / 130) * math.cos(z / 170))


def conifer() -> tuple[list[float], list[int]]:
    """A trunk and three skirts of branches, each a closed cone of twelve sides."""
    sides = 12
    positions: list[float] = []
    indices: list[int] = []
    for radius, base, tip in ((0.35, -0.5, 7), (2.4, 2.5, 6.5), (1.8, 5, 8.5), (1.1, 7.5, 10.5)):
        first = len(positions) // 3
        for side in range(sides):
            angle = math.tau * side / sides
            positions += [radius * math.cos(angle), base, radius * math.sin(angle)]
            here, after = first + side, first + (side + 1) % sides
            indices += [here, first + sides, after, here, after, first + sides + 1]
        positions += [0, tip, 0, 0, base, 0]
    return positions, indices


def terrain(side: float) -> tuple[list[float], list[int]]:
    cells = math.ceil(side / GROUND_CELL)
    positions: list[float] = []
    for row, column in product(range(cells + 1), repeat=2):
        x, z = side * column / cells, side * row / cells
        positions += [x, height_at(x, z), z]
    indices: list[int] = []
    for row, column in product(range(cells), repeat=2):
        near, far = row * (cells + 1) + column, (row + 1) * (cells + 1) + column
        indices += [near, far, near + 1, near + 1, far, far + 1]
    return positions, indices


def planting(rows: int, chance: Chance) -> dict[str, list[list[float]]]:
    """Each tree's translation, rotation and scale."""
    placed: dict[str, list[list[float]]] = {"translation": [], "rotation": [], "scale": []}
    for tree in range(rows * rows):
        x, z = ((cell + chance.between(0.15, 0.85)) * SPACING for cell in divmod(tree, rows))
        turn = chance.between(0, math.pi)
        placed["translation"].append([round(x, 3), round(height_at(x, z), 3), round(z, 3)])
        placed["rotation"].append([0, round(math.sin(turn), 7), 0, round(math.cos(turn), 7)])
        placed["scale"].append([round(chance.between(0.75, 1.25), 3)] * 3)
    return placed


def add_options(parser: argparse.ArgumentParser) -> None:
    add_common_options(parser, 768)
    parser.add_argument("--nodes", action="store_true", help="a named node for each tree, not EXT_mesh_gpu_instancing")


def write(options: argparse.Namespace) -> None:
    chance = Chance(options.seed)
    rows = math.ceil(options.size / SPACING)
    placed = planting(rows, chance)

    glb = Glb()
    document: Json = {"meshes": [glb.mesh("Ground", *terrain(rows * SPACING)), glb.mesh("Conifer", *conifer())]}
    nodes: list[Json] = [{"name": "Ground", "mesh": 0}]
    if options.nodes:
        for tree in range(rows * rows):
            nodes.append({"name": f"Tree.{tree}", "mesh": 1, **{key: values[tree] for key, values in placed.items()}})
    else:
        attributes = {
            key.upper(): glb.add(array("f", (number for value in values for number in value)), len(values[0]))
            for key, values in placed.items()
        }
        instancing = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
        nodes.append({"name": "Trees", "mesh": 1, "extensions": instancing})
        document["extensionsUsed"] = list(instancing)
    document |= {"nodes": nodes, "scenes": [{"nodes": list(range(len(nodes)))}], "scene": 0}

    glb.write(options.folder / "forest.glb", document)
    write_manifests(options, "forest.glb", (0, 0, 0), (rows * SPACING, CEILING, rows * SPACING))

    def between_trunks() -> Point:
        x, z = (SPACING * (1 + chance.below(max(1, rows - 1))) for _ in range(2))
        return x, height_at(x, z) + 2, z

    write_routes(options, between_trunks)
