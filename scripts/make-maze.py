#!/usr/bin/env python3
"""Writes a 3D maze into a folder, as maze.obj and world.toml. The same options give the same files.

The maze is a cube of cells with walls of no thickness. A random spanning tree (Kruskal's) joins every two cells by
one route. The agent's radius is 0.5, so a voxel is one unit and the default size is 10 x 10 x 10 tiles.
"""

import argparse
import random
from itertools import product
from pathlib import Path

Cell = tuple[int, ...]
# A wall lies across an axis, on the low side of a cell.
Wall = tuple[Cell, int]

RADIUS = 0.5
# Each wall blocks a voxel on either side, and a passage needs one more.
LEAST_CELL = 3


def moved(cell: Cell, axis: int, by: int) -> Cell:
    return tuple(value + by * (i == axis) for i, value in enumerate(cell))


def inner_walls(side: int, openings: float, seed: int) -> list[Wall]:
    """What stands after the spanning tree, and then a share of the rest, is taken out."""
    parents = {cell: cell for cell in product(range(side), repeat=3)}

    def root(cell: Cell) -> Cell:
        while parents[cell] != cell:
            parents[cell] = parents[parents[cell]]
            cell = parents[cell]
        return cell

    # Of the generator's methods, only random() is promised to stay the same between Python versions.
    generator = random.Random(seed)
    walls = [(cell, axis) for cell in parents for axis in range(3) if cell[axis] > 0]
    standing: list[Wall] = []
    for cell, axis in sorted(walls, key=lambda _: generator.random()):
        one, other = root(cell), root(moved(cell, axis, -1))
        if one == other:
            standing.append((cell, axis))
        parents[one] = other
    standing.sort(key=lambda _: generator.random())
    return standing[round(openings * len(standing)) :]


def outer_walls(side: int) -> list[Wall]:
    faces = [(cell, axis) for cell in product(range(side), repeat=3) for axis in range(3) if cell[axis] == 0]
    return [(moved(cell, axis, by), axis) for cell, axis in faces for by in (0, side)]


def obj_text(walls: list[Wall], cell_size: int) -> str:
    numbers: dict[Cell, int] = {}
    faces = []
    for cell, axis in sorted(walls):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        corners = [cell, moved(cell, u, 1), moved(moved(cell, u, 1), v, 1), moved(cell, v, 1)]
        faces.append("f " + " ".join(str(numbers.setdefault(corner, len(numbers) + 1)) for corner in corners))
    vertices = [f"v {x * cell_size} {y * cell_size} {z * cell_size}" for x, y, z in numbers]
    return "\n".join(vertices + faces) + "\n"


def manifest_text(size: int) -> str:
    return (
        f'[[agent]]\nname = "drone"\nradius = {RADIUS}\n\n'
        f'[[sublevel]]\nname = "maze"\ngeometry = ["maze.obj"]\nvolumes = [{{ min = {[0] * 3}, max = {[size] * 3} }}]\n'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="made if need be")
    parser.add_argument("--size", type=int, default=640, help="units a side, cut to whole cells (default 640)")
    parser.add_argument("--cell", type=int, default=16, help="units a side of one cell (default 16)")
    parser.add_argument("--openings", type=float, default=0, help="the share of walls to open besides (default 0)")
    parser.add_argument("--seed", type=int, default=0, help="default 0")
    options = parser.parse_args()
    if not LEAST_CELL <= options.cell <= options.size:
        parser.error(f"--cell must be from {LEAST_CELL} to --size")
    if not 0 <= options.openings <= 1:
        parser.error("--openings must be from 0 to 1")

    side = options.size // options.cell
    walls = inner_walls(side, options.openings, options.seed) + outer_walls(side)
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        (options.folder / "maze.obj").write_text(obj_text(walls, options.cell), encoding="utf-8")
        (options.folder / "world.toml").write_text(manifest_text(side * options.cell), encoding="utf-8")
    except OSError as error:
        parser.exit(2, f"{error.filename}: {error.strerror}\n")


if __name__ == "__main__":
    main()
