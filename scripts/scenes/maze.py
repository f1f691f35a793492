"""A closed cube of cells with walls of no thickness, with routes between cells.

A random spanning tree (Kruskal's) joins every two cells by one route, and --openings adds loops.
"""

import argparse
import math
from itertools import product

from scenes.scene import Chance, Mesh, Node, Point, add_common_options, moved, turned, write_manifests, write_routes

# A wall lies across an axis, on the low side of a cell.
Wall = tuple[Node, int]

# Each wall blocks a voxel on either side, and a passage needs one more.
LEAST_CELL = 3


def inner_walls(side: int, openings: float, chance: Chance) -> list[Wall]:
    """What stands after the spanning tree, and then a share of the rest, is taken out."""
    parents = {cell: cell for cell in product(range(side), repeat=3)}

    def root(cell: Node) -> Node:
        while parents[cell] != cell:
            parents[cell] = parents[parents[cell]]
            cell = parents[cell]
        return cell

    walls = [(cell, axis) for cell in parents for axis in range(3) if cell[axis] > 0]
    standing: list[Wall] = []
    for cell, axis in sorted(walls, key=lambda _: chance.fraction()):
        one, other = root(cell), root(moved(cell, axis, -1))
        if one == other:
            standing.append((cell, axis))
        parents[one] = other
    standing.sort(key=lambda _: chance.fraction())
    return standing[round(openings * len(standing)) :]


def outer_walls(side: int) -> list[Wall]:
    faces = [(cell, axis) for cell in product(range(side), repeat=3) for axis in range(3) if cell[axis] == 0]
    return [(moved(cell, axis, by), axis) for cell, axis in faces for by in (0, side)]


def add_options(parser: argparse.ArgumentParser) -> None:
    add_common_options(parser, 640)
    parser.add_argument("--cell", type=int, default=16, help="metres a side of one cell (default: %(default)s)")
    parser.add_argument("--openings", type=float, default=0, help="the share of walls to open besides (default: 0)")
    parser.add_argument("--turn", type=float, default=0, help="degrees about y and then about x (default: 0)")


def write(options: argparse.Namespace) -> None:
    if not LEAST_CELL <= options.cell <= options.size:
        raise ValueError(f"--cell must be from {LEAST_CELL} to --size")
    if not 0 <= options.openings <= 1:
        raise ValueError("--openings must be from 0 to 1")

    def placed(point: Point) -> Point:
        radians = math.radians(options.turn)
        return turned(turned(tuple(options.cell * value for value in point), 1, radians), 0, radians)

    chance = Chance(options.seed)
    side = int(options.size // options.cell)
    mesh = Mesh()
    for cell, axis in sorted(inner_walls(side, options.openings, chance) + outer_walls(side)):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        mesh.add(*map(placed, (cell, moved(cell, u, 1), moved(moved(cell, u, 1), v, 1), moved(cell, v, 1))))
    mesh.write(options.folder / "maze.obj")
    by_axis = list(zip(*map(placed, product((0, side), repeat=3)), strict=True))
    low, high = (tuple(round(extreme(values)) for values in by_axis) for extreme in (min, max))
    write_manifests(options, "maze.obj", low, high)
    write_routes(options, lambda: placed(tuple(chance.below(side) + 0.5 for _ in range(3))))
