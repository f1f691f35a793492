#!/usr/bin/env python3
"""Writes the benchmark forest into a folder: forest.glb, and a world.toml that cuts it into a grid of volumes.

The trees are copies of one conifer of 96 triangles, 8 to 13 m high, each turned and scaled, about 8 m apart on hills.
"""

import argparse
import json
import math
import random
import struct
from array import array
from itertools import product
from pathlib import Path

SPACING = 8
GROUND_CELL = 16
HILL_HEIGHT = 20
CEILING = 60
RADIUS = 1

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


def planting(trees: int, rows: int) -> dict[str, list[list[float]]]:
    """Each tree's translation, rotation and scale."""
    chance = random.Random(1)
    placed: dict[str, list[list[float]]] = {"translation": [], "rotation": [], "scale": []}
    for tree in range(trees):
        x, z = ((cell + chance.uniform(0.15, 0.85)) * SPACING for cell in divmod(tree, rows))
        turn = chance.uniform(0, math.pi)
        placed["translation"].append([round(x, 3), round(height_at(x, z), 3), round(z, 3)])
        placed["rotation"].append([0, round(math.sin(turn), 7), 0, round(math.cos(turn), 7)])
        placed["scale"].append([round(chance.uniform(0.75, 1.25), 3)] * 3)
    return placed


def manifest(side: float, grid: int) -> str:
    tables = [f'[[agent]]\nname = "drone"\nradius = {RADIUS}\n']
    tables.append('[[sublevel]]\nname = "forest"\ngeometry = ["forest.glb"]\n')
    for column, row in product(range(grid), repeat=2):
        low = [side * column / grid, 0, side * row / grid]
        high = [side * (column + 1) / grid, CEILING, side * (row + 1) / grid]
        tables.append(f'[[sublevel]]\nname = "cell-{column}-{row}"\nvolumes = [{{ min = {low}, max = {high} }}]\n')
    return "\n".join(tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="made if need be")
    parser.add_argument("--trees", type=int, default=1_000_000, help="default: a million")
    parser.add_argument("--nodes", action="store_true", help="a named node for each tree, not EXT_mesh_gpu_instancing")
    parser.add_argument("--grid", type=int, default=8, help="volumes along each side in world.toml (default: 8)")
    arguments = parser.parse_args()
    if arguments.trees < 1 or arguments.grid < 1:
        parser.error("--trees and --grid must be at least 1")
    rows = math.ceil(math.sqrt(arguments.trees))
    placed = planting(arguments.trees, rows)

    glb = Glb()
    document: Json = {"meshes": [glb.mesh("Ground", *terrain(rows * SPACING)), glb.mesh("Conifer", *conifer())]}
    nodes: list[Json] = [{"name": "Ground", "mesh": 0}]
    if arguments.nodes:
        for tree in range(arguments.trees):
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

    folder: Path = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    glb.write(folder / "forest.glb", document)
    (folder / "world.toml").write_text(manifest(rows * SPACING, arguments.grid), encoding="utf-8")


if __name__ == "__main__":
    main()
