#!/usr/bin/env python3
"""Makes the sample space station, in metres with y up. Every run writes the same bytes."""

import argparse
import math
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

from glb import Glb, turn
from shapes import Surface, Vec, along_x, box, direction, dot, lathe, lumpy, mapped, sphere, unit, wall

HUB = (-50, 0, 0)
HUB_RADIUS = 6
# Half the width of a corridor, which is one side of the eight-sided hub.
HALF = HUB_RADIUS * math.tan(math.pi / 8)
HOLLOW_ROCK = (84, 10, -14)

# Free for a radius of 0.25, and all joined to each other.
PLACES = {
    "bridge": (-50, 27, 0),
    "ring": (-65.5, 12.5, 15.5),
    "quarters": (-56, 3.5, -24),
    "vault door": (-50, 2.5, 12),
    "shaft foot": (-50, -4, 0),
    "hangar floor": (-18, 1.5, 3),
    "gantry": (-21, 10, -10),
    "hangar roof": (0, 19, 6),
    "apron": (29, 4, 0),
    "hollow rock": HOLLOW_ROCK,
    "far field": (112, 20, 30),
}


def add_chargers(level: Glb, spots: list[Vec]) -> None:
    post = lathe([(0, 0), (0.6, 0), (0.25, 0.3), (0.25, 1)], 6)
    mesh = level.mesh("Charger", deck=post, lamp=lathe([(0.25, 1), (0.45, 1.2), (0, 1.2)], 6))
    for number, at in enumerate(spots, 1):
        charger = level.node(f"Charger.{number}", at, mesh=mesh)
        level.node(f"Dock.{number}", (0, 2, 0), charger, extras={"kind": "charger"})


def shuttle(level: Glb) -> int:
    body = along_x(lathe([(0, -4), (1, -4), (1.3, -2), (1.2, 1.5), (0.6, 3.6), (0, 4.6)], 8), 2)
    canopy = mapped(sphere(2), lambda p: (1.9 + 1.3 * p[0], 2.8 + 0.65 * p[1], 0.7 * p[2]))
    wings: Surface = [[(-3.9, 3, 0), (-1.5, 3.2, 0), (-3.6, 5, 0), (-4.4, 5, 0)]]
    gear = box((2, 0, -0.15), (2.3, 1.2, 0.15))
    for side in (-1, 1):
        wings.append([(-3.4, 1.8, side), (1.2, 1.8, side), (-2.4, 1.4, 4.2 * side), (-3.8, 1.4, 4.2 * side)])
        gear += along_x(lathe([(0, -4.2), (0.6, -4.6), (0.45, -3.6), (0.5, -1.6), (0, -1.2)], 8), 2.2, 1.8 * side)
        gear += box((-2.6, 0, 1.8 * side - 0.15), (-2.3, 1.8, 1.8 * side + 0.15))
    return level.mesh("Shuttle", hull=body, glass=canopy, trim=wings, deck=gear)


def hangar() -> Glb:
    level = Glb("hangar")
    mouth = ((23, 0, -9), (25, 10, 9))
    corridor = ((-25, 0, -HALF), (-23, 5, HALF))
    open_top_and_bottom = [((-24, y, -16), (24, y, 16)) for y in (0, 12)]
    hull = box((-24, 0, -16), (24, 12, 16), [mouth, corridor, *open_top_and_bottom])
    hull += [[(x, 12, -16), (x, 16, -10), (x, 16, 10), (x, 12, 16)] for x in (-24, 24)]
    level.part("Walls", hull=hull)
    # The vent lets a radius of 0.25 through, but not one of 0.75.
    roof = wall((-24, 16, -10), (24, 16, 10), [((-15, 15, -1), (-13, 17, 1))])
    skylights: Surface = [[(-24, 12, 16 * s), (24, 12, 16 * s), (24, 16, 10 * s), (-24, 16, 10 * s)] for s in (-1, 1)]
    collar = mapped(lathe([(1, 16), (1.4, 16.6), (1.8, 16)], 4), lambda p: (p[0] - 14, p[1], p[2]))
    level.part("Roof", hull=roof, glass=skylights, trim=collar)
    lane = [face for x in range(-20, 32, 4) for face in wall((x, 0.02, -0.2), (x + 2, 0.02, 0.2))]
    level.part("Deck", deck=box((-24, -1, -16), (24, 0, 16)) + box((24, -1, -9), (34, 0, 9)), trim=lane)

    leaf = level.mesh("Door leaf", trim=box((0, 0, -3.5), (0.6, 10.5, 3.5)))
    for name, z in (("port", -12.5), ("starboard", 12.5)):
        level.node(f"Hangar door.{name}", (24, 0, z), mesh=leaf)

    outline = [(0, -16), (12, -16), (16, -10), (16, 10), (12, 16), (0, 16)]
    rib: Surface = []
    for (y0, z0), (y1, z1) in pairwise(outline):
        ends = [
            [(x, y * k, z * k) for x, k in ((-0.4, 0.96), (-0.4, 1.04), (0.4, 1.04), (0.4, 0.96))]
            for y, z in ((y0, z0), (y1, z1))
        ]
        rib += [[ends[0][i - 1], ends[0][i], ends[1][i], ends[1][i - 1]] for i in range(4)]
    rib_mesh = level.mesh("Rib", deck=rib)
    for number, x in enumerate(range(-20, 21, 8), 1):
        level.node(f"Rib.{number}", (x, 0, 0), mesh=rib_mesh)

    level.part("Gantry", deck=box((-24, 7, -16), (-19, 7.4, 16)), trim=box((-19.2, 8.3, -16), (-19, 8.5, 16)))
    level.part("Crane", trim=box((3, 11, -16), (5, 12, 16)), deck=box((3.8, 7, 7.8), (4.2, 11, 8.2)))
    level.part("Mast", (12, 16, 0), hull=lathe([(0.8, 0), (0.3, 4), (1.6, 4.4), (3, 5.4), (3.8, 7)], 12))

    craft = shuttle(level)
    for number, (x, z, heading) in enumerate([(-8, -9, -35), (4, -9, -35), (16, -9, -35), (12, 9, 30)], 1):
        level.node(f"Shuttle.{number}", (x, 0, z), mesh=craft, rotation=turn(heading))
    crate = level.mesh("Crate", trim=box((-1, 0, -1), (1, 2, 1)), deck=box((-1.05, 0.8, -1.05), (1.05, 1.2, 1.05)))
    stacks = [(-14, 13, 3), (-11.5, 13, 2), (-14, 10.5, 1), (-6, 12, 2), (-3.5, 13, 1), (-21, -13, 2)]
    for number, at in enumerate([(x, 2 * y, z) for x, z, height in stacks for y in range(height)], 1):
        level.node(f"Crate.{number}", at, mesh=crate, rotation=turn(number * 37 % 30 - 15))
    add_chargers(level, [(-21, 0, 7), (-21, 0, -7)])
    level.node("Chute exit", (-21, 10, -13))

    cells = [face for x in (-9, 1) for z in (4, 10, 16) for face in box((x, -0.1, z), (x + 8, 0.1, z + 5.4))]
    wing = level.mesh("Solar wing", solar=cells, hull=box((-1, -0.3, 0), (1, 0.3, 22)))
    for name, z, heading in (("port", -16, 180), ("starboard", 16, 0)):
        level.node(f"Solar wing.{name}", (0, 8, z), mesh=wing, rotation=turn(heading))
    return level


def corridor_to(end: float, floor: float) -> Surface:
    """From the hub's +x side outwards, open at both ends."""
    ends = [((x, floor, -HALF), (x, floor + 5, HALF)) for x in (HUB_RADIUS, end)]
    return box(ends[0][0], ends[1][1], ends)


def habitat() -> Glb:
    """Built around the hub's axis."""
    level = Glb("habitat")
    hub = level.node("Hub", HUB)

    def add(name: str, **by_material: Surface) -> None:
        level.node(name, parent=hub, mesh=level.mesh(name, **by_material))

    doors = [(1, 0), (1, 2), (1, 6), *((3, side) for side in range(0, 8, 2))]
    add("Shaft", hull=lathe([(HUB_RADIUS, y) for y in (-6, 0, 5, 10, 15, 21)], 8, doors))
    add(
        "Bridge",
        hull=lathe([(6, 21), (11, 24)], 8) + lathe([(11, 28), (6, 32), (0, 32)], 8),
        glass=lathe([(11, 24), (11, 28)], 8),
        deck=lathe([(11, 24), (4, 24)], 8) + lathe([(0.6, 32), (0.2, 38), (0, 38)], 8),
    )
    baffle = box((-7, -18, -0.3), (7, -12, 0.3))
    # The tank is a box, so that the modifier around its water reaches nothing outside it.
    tank = box((-10, -18, -10), (10, -6, 10), [((-10, -6, -10), (10, -6, 10))]) + lathe([(10, -6), (6, -6)], 8)
    cut = 10 * math.tan(math.pi / 8)
    tank += [[(10 * x, -6, 10 * z), (10 * x, -6, cut * z), (cut * x, -6, 10 * z)] for x in (-1, 1) for z in (-1, 1)]
    add("Cistern", hull=tank, deck=baffle)
    add("Water", water=box((-9.9, -17.9, -9.9), (9.9, -9, 9.9)))

    inner = HALF / math.tan(math.pi / 24)
    section = [(inner, 15), (inner, 10), (inner + 4.5, 9.5), (inner + 6, 11.5)]
    add(
        "Ring",
        hull=lathe([(inner + 6, 13.5), (inner + 4.5, 15.5), *section], 24, [(2, side) for side in range(0, 24, 6)]),
        glass=lathe([(inner + 6, 11.5), (inner + 6, 13.5)], 24),
    )
    spoke = level.mesh("Spoke", trim=corridor_to(inner, 10))
    for number in range(4):
        level.node(f"Spoke.{number + 1}", parent=hub, mesh=spoke, rotation=turn(90 * number))

    add("Hangar corridor", hull=corridor_to(26, 0))
    passage = level.mesh("Passage", hull=corridor_to(16, 0))
    level.node("Quarters corridor", parent=hub, mesh=passage, rotation=turn(90))
    level.node("Vault corridor", parent=hub, mesh=passage, rotation=turn(-90))

    quarters = box((-11, 0, -30), (11, 7, -16), [((-HALF, 0, -17), (HALF, 5, -15))])
    for x in (-3, 3):
        quarters += wall((x, 0, -30), (x, 7, -16), [((x, 0, -27), (x, 5, -22))])
    add("Quarters", hull=quarters)
    # It stands open, beside its doorway.
    leaf = level.mesh("Sliding door", trim=box((-2.625, -2.625, -0.125), (2.625, 2.625, 0.125)))
    closed_at = [HUB[0], 2.5, -15.75]
    level.node("Quarters door", (5.25, 2.5, -15.75), hub, mesh=leaf, extras={"kind": "door", "closed_at": closed_at})
    level.node("Chute mouth", (7, 3, -24), hub)
    bunk = level.mesh("Bunk", trim=box((-1.1, 0.4, -0.5), (1.1, 0.7, 0.5)) + box((-1.1, 1.8, -0.5), (1.1, 2.1, 0.5)))
    for number, at in enumerate([(x, 0, z) for x in (-9.8, 9.8) for z in (-18, -21, -28)], 1):
        level.node(f"Bunk.{number}", at, hub, mesh=bunk)

    wheel = mapped(lathe([(0, 15.5), (1.8, 15.5), (2, 16)], 12), lambda p: (p[0], 2.5 - p[2], p[1]))
    add("Vault", deck=box((-6, -1, 16), (6, 7, 27)), gold=wheel + box((-4, -1, 23), (4, 0.5, 26)))
    add_chargers(level, [(-50, 0, -28.5), (-57.5, 24, 0), (-71.5, 9.7, 0)])
    return level


def hollow_rock(random: Random) -> Surface:
    """A thick shell with two mouths, one of which faces the hangar."""
    outer, inner = lumpy(random, 16), lumpy(random, 10)
    mouths = [unit((-1, 0, 0.45)), unit((0.5, 1, 0))]
    shell = [face for face in sphere(4) if all(dot(corner, mouth) < 0.94 for corner in face for mouth in mouths)]
    edges = [(face[i - 1], face[i]) for face in shell for i in range(3)]
    known = set(edges)
    rims: Surface = [[outer(b), outer(a), inner(a), inner(b)] for a, b in edges if (b, a) not in known]
    return mapped(shell, outer) + [face[::-1] for face in mapped(shell, inner)] + rims


def asteroids() -> Glb:
    level = Glb("asteroids")
    random = Random(7)
    level.part("Hollow rock", HOLLOW_ROCK, rock=hollow_rock(random))

    # The first pair stands over the hangar's apron, so that the two levels' bounds overlap.
    beacon = level.mesh("Beacon", lamp=lathe([(0, -0.9), (0.5, 0), (0, 0.9)], 4))
    for number, spot in enumerate([(x, 3, z) for x in (30, 38, 46) for z in (-7, 7)], 1):
        level.node(f"Beacon.{number}", spot, mesh=beacon)

    kinds = [level.mesh(f"Rock {letter}", rock=mapped(sphere(3), lumpy(random, 1))) for letter in "ABCD"]
    field = level.node("Field")
    taken: list[tuple[Vec, float]] = [(HOLLOW_ROCK, 20), ((42, 4, 0), 12), (PLACES["far field"], 3)]
    count = 0
    while count < 90:
        size = round(1.2 + 6.5 * random.random() ** 3, 2)
        at = (random.uniform(44, 118), random.uniform(-16, 34), random.uniform(-46, 46))
        if all(math.dist(at, centre) > radius + 1.3 * size for centre, radius in taken):
            taken.append((at, 1.3 * size))
            count += 1
            rotation = turn(random.uniform(0, 360), direction(random))
            scale = [size, round(size * random.uniform(0.6, 1), 2), size]
            level.node(f"Rock.{count}", at, field, mesh=kinds[count % 4], rotation=rotation, scale=scale)
    return level


def routes() -> str:
    lines = ["# Routes between places of the sample, for a radius of 0.25.", "# sx sy sz gx gy gz"]
    for (start_name, start), (goal_name, goal) in combinations(PLACES.items(), 2):
        lines += [f"# {start_name} to {goal_name}", " ".join(str(part) for part in (*start, *goal))]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).resolve().parent.parent)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for level in (hangar(), habitat(), asteroids()):
        (folder / f"{level.name}.glb").write_bytes(level.to_bytes())
    (folder / "routes.scen").write_bytes(routes().encode())


if __name__ == "__main__":
    main()
