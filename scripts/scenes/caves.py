"""Winding caves in a slab of rock, with routes between their chambers. A few chambers are sealed.

The caves are where a sum of plane waves is high. Their walls are meshed by surface nets (Gibson, 1998).
"""

import argparse
import cmath
import math
from functools import cache
from itertools import product

from scenes.scene import Chance, Mesh, Node, Point, add_common_options, moved, turned, write_manifests, write_routes

# The field's samples by x, y and z. It is above 0 in a cave.
Field = list[list[list[float]]]

STEP = 4
HEIGHT = 128
WAVES = 10
ROCK = 1.3
CORNERS = list(product((0, 1), repeat=3))
EDGES = [(low, axis) for low in CORNERS for axis in range(3) if low[axis] == 0]


def sample_field(counts: Node, chance: Chance) -> Field:
    field = [[[-ROCK] * counts[2] for _ in range(counts[1])] for _ in range(counts[0])]
    for _ in range(WAVES):
        along_x = (math.tau * STEP / chance.between(35, 80), 0, 0)
        a, b, c = turned(turned(along_x, 2, math.asin(chance.between(-1, 1))), 1, chance.between(0, math.tau))
        phase = chance.between(0, math.tau)
        turns = [cmath.rect(1, c * z) for z in range(counts[2])]
        for x, y in product(range(counts[0]), range(counts[1])):
            start = cmath.rect(1, a * x + b * y + phase)
            field[x][y] = [value + (start * turn).imag for value, turn in zip(field[x][y], turns, strict=True)]
    return field


def mesh_walls(field: Field, counts: Node) -> Mesh:
    @cache
    def vertex_in(cube: Node) -> Point:
        """The mean of the points where the wall crosses the cube's edges."""
        values: dict[Node, float] = {(x, y, z): field[cube[0] + x][cube[1] + y][cube[2] + z] for x, y, z in CORNERS}
        crossings = []
        for low, axis in EDGES:
            near, far = values[low], values[moved(low, axis, 1)]
            if (near > 0) != (far > 0):
                crossings.append((*low[:axis], near / (near - far), *low[axis + 1 :]))
        return tuple(STEP * (cube[i] - 1 + sum(each[i] for each in crossings) / len(crossings)) for i in range(3))

    mesh = Mesh()
    for x, y, z in product(*(range(1, count - 1) for count in counts)):
        hollow = field[x][y][z] > 0
        for axis, beside in enumerate((field[x + 1][y][z], field[x][y + 1][z], field[x][y][z + 1])):
            if hollow == (beside > 0):
                continue
            u, v = (axis + 1) % 3, (axis + 2) % 3
            behind = moved((x, y, z), u, -1)
            a, b, c, d = map(vertex_in, ((x, y, z), behind, moved(behind, v, -1), moved((x, y, z), v, -1)))
            mesh.add(a, b, c)
            mesh.add(a, c, d)
    return mesh


def add_options(parser: argparse.ArgumentParser) -> None:
    add_common_options(parser, 384)


def write(options: argparse.Namespace) -> None:
    chance = Chance(options.seed)
    high = (options.size, HEIGHT, options.size)
    # The samples begin a step before the volume and end beyond it, so that the walls reach its sides.
    counts = tuple(math.ceil(length / STEP) + 3 for length in high)
    field = sample_field(counts, chance)
    mesh_walls(field, counts).write(options.folder / "caves.obj")
    write_manifests(options, "caves.obj", (0, 0, 0), high)

    inside = product(*(range(2, count - 2) for count in counts))
    chambers = [(x, y, z) for x, y, z in inside if field[x][y][z] > 1.5]
    if not chambers:
        raise ValueError("no chamber fits; raise --size")
    write_routes(options, lambda: tuple(STEP * (i - 1) for i in chambers[chance.below(len(chambers))]))
