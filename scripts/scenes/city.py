"""Turned buildings on square lots, with routes from room to room.

A building has one street door, and four rooms on each floor. Doors join the rooms, and a well in one corner leads to
the floor above. The well changes sides from floor to floor.
"""

import argparse
import math
from itertools import product

from scenes.scene import Chance, Mesh, Point, add_common_options, turned, write_manifests, write_routes

LOT = 64
ROOM = 18
STOREY = 6
# An agent of radius 0.5 is sure to pass an opening of 4.5 m, however it is turned.
DOOR = 5
WELL = 6
CEILING = 128


class Building:
    def __init__(self, mesh: Mesh, centre: Point, radians: float) -> None:
        self.mesh = mesh
        self.centre = centre
        self.radians = radians

    def placed(self, point: Point) -> Point:
        return tuple(sum(pair) for pair in zip(self.centre, turned(point, 1, self.radians), strict=True))

    def panel(self, low: Point, high: Point) -> None:
        """A rectangle between two opposite corners. It is level or upright."""
        axis = 0 if low[1] == high[1] else 1
        third, fourth = ((*a[:axis], b[axis], *a[axis + 1 :]) for a, b in ((low, high), (high, low)))
        self.mesh.add(*map(self.placed, (low, third, high, fourth)))

    def wall(self, start: Point, end: Point, floor: float, has_door: bool) -> None:
        """`start` and `end` are the x and z of its ends."""
        jamb = (1 - DOOR / math.dist(start, end)) / 2
        pieces = [(0, jamb, 0), (jamb, 1 - jamb, DOOR), (1 - jamb, 1, 0)] if has_door else [(0.0, 1.0, 0)]
        for first, last, sill in pieces:
            (x0, z0), (x1, z1) = ([a + (b - a) * t for a, b in zip(start, end, strict=True)] for t in (first, last))
            self.panel((x0, floor + sill, z0), (x1, floor + STOREY, z1))

    def storey(self, number: int, is_top: bool) -> None:
        floor = number * STOREY
        for x, z in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            middle = (ROOM * x, ROOM * z)
            self.wall((0, 0), middle, floor, has_door=True)
            for side in (-1, 1):
                corner = (middle[0] + side * ROOM * z, middle[1] + side * ROOM * x)
                self.wall(middle, corner, floor, has_door=number == 0 and x == side == 1)
        far = ROOM * (-1) ** number
        rim = far if is_top else (ROOM - WELL) * (-1) ** number
        self.panel((-far, floor + STOREY, -far), (far, floor + STOREY, rim))
        if not is_top:
            self.panel((-far, floor + STOREY, rim), (rim, floor + STOREY, far))


def add_options(parser: argparse.ArgumentParser) -> None:
    add_common_options(parser, 768)


def write(options: argparse.Namespace) -> None:
    chance = Chance(options.seed)
    lots = math.ceil(options.size / LOT)
    side = lots * LOT
    mesh = Mesh()
    mesh.add((0, 0, 0), (0, 0, side), (side, 0, side), (side, 0, 0))
    rooms: list[Point] = []
    for column, row in product(range(lots), repeat=2):
        building = Building(mesh, ((column + 0.5) * LOT, 0, (row + 0.5) * LOT), chance.between(0, math.tau))
        storeys = 2 + chance.below(7)
        for number in range(storeys):
            building.storey(number, is_top=number == storeys - 1)
            middles = product((-ROOM / 2, ROOM / 2), [(number + 0.5) * STOREY], (-ROOM / 2, ROOM / 2))
            rooms += map(building.placed, middles)
    mesh.write(options.folder / "city.obj")
    write_manifests(options, "city.obj", (0, 0, 0), (side, CEILING, side))
    write_routes(options, lambda: rooms[chance.below(len(rooms))])
