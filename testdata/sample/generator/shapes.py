"""Surfaces with no thickness, as lists of convex faces."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from random import Random

Vec = Sequence[float]
Surface = list[Sequence[Vec]]
Box = tuple[Vec, Vec]


def scaled(v: Vec, factor: float) -> Vec:
    return tuple(part * factor for part in v)


def unit(v: Vec) -> Vec:
    return scaled(v, 1 / math.hypot(*v))


def dot(a: Vec, b: Vec) -> float:
    return sum(p * q for p, q in zip(a, b, strict=True))


def mapped(surface: Surface, move: Callable[[Vec], Vec]) -> Surface:
    return [[move(corner) for corner in face] for face in surface]


def along_x(surface: Surface, y: float = 0, z: float = 0) -> Surface:
    """Lays an upright shape down, so that its axis runs along x through (y, z)."""
    return mapped(surface, lambda p: (p[1], y - p[0], z + p[2]))


def wall(low: Vec, high: Vec, holes: Sequence[Box] = ()) -> Surface:
    """An axis-aligned rectangle, less the holes that touch it."""
    flat = next(axis for axis in range(3) if low[axis] == high[axis])
    u, v = (flat + 1) % 3, (flat + 2) % 3
    holes = [hole for hole in holes if hole[0][flat] <= low[flat] <= hole[1][flat]]

    def cuts(axis: int) -> list[float]:
        inner = (end[axis] for hole in holes for end in hole if low[axis] < end[axis] < high[axis])
        return sorted({low[axis], high[axis], *inner})

    def point(s: float, t: float) -> Vec:
        return tuple({flat: low[flat], u: s, v: t}[axis] for axis in range(3))

    return [
        [point(s0, t0), point(s1, t0), point(s1, t1), point(s0, t1)]
        for s0, s1 in pairwise(cuts(u))
        for t0, t1 in pairwise(cuts(v))
        if not any(a[u] <= s0 and s1 <= b[u] and a[v] <= t0 and t1 <= b[v] for a, b in holes)
    ]


def box(low: Vec, high: Vec, holes: Sequence[Box] = ()) -> Surface:
    surface: Surface = []
    for axis in range(3):
        near = wall(low, [low[i] if i == axis else high[i] for i in range(3)], holes)
        far = wall([high[i] if i == axis else low[i] for i in range(3)], high, holes)
        surface += [face[::-1] for face in near] + far
    return surface


def lathe(profile: Sequence[Vec], sides: int, openings: Collection[tuple[int, int]] = ()) -> Surface:
    """Sweeps (distance to a flat, y) points round the y axis.

    Side 0 faces +x and later ones turn towards +z. An opening is a (profile segment, side) to leave out.
    """

    def corner(point: Vec, side: float) -> Vec:
        radius, angle = point[0] / math.cos(math.pi / sides), math.tau * side / sides
        return (radius * math.cos(angle), point[1], radius * math.sin(angle))

    return [
        [corner(a, side - 0.5), corner(b, side - 0.5), corner(b, side + 0.5), corner(a, side + 0.5)]
        for segment, (a, b) in enumerate(pairwise(profile))
        for side in range(sides)
        if (segment, side) not in openings
    ]


def sphere(splits: int) -> Surface:
    """A unit octahedron with each face split in four, `splits` times over."""
    faces: Surface = [
        [(x, 0, 0), (0, y, 0), (0, 0, z)][:: x * y * z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)
    ]
    for _ in range(splits):
        finer: Surface = []
        for a, b, c in faces:
            ab, bc, ca = (unit([p[i] + q[i] for i in range(3)]) for p, q in ((a, b), (b, c), (c, a)))
            finer += [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        faces = finer
    return faces


def direction(random: Random) -> Vec:
    return unit([random.uniform(-1, 1) for _ in range(3)])


def lumpy(random: Random, radius: float) -> Callable[[Vec], Vec]:
    """Maps the unit sphere to a rock whose surface strays by at most a third of `radius`."""
    waves = [(direction(random), 2.0 + 1.5 * i, random.uniform(0, math.tau)) for i in range(8)]
    return lambda p: scaled(
        p, radius * (1 + sum(0.28 / rate * math.sin(rate * dot(p, axis) + phase) for axis, rate, phase in waves))
    )
