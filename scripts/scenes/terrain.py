"""Rolling hills under 256 m of sky, with routes just above the ground."""

import argparse
import math
from itertools import product

from scenes.scene import Chance, Mesh, Point, add_common_options, write_manifests, write_routes

STEP = 4
CEILING = 256
# Each swell's height and wavelength. Halving both keeps every one as steep as the others.
SWELLS = [(32 / 2**octave, 640 / 2**octave) for octave in range(6)]


def add_options(parser: argparse.ArgumentParser) -> None:
    add_common_options(parser, 1024)


def write(options: argparse.Namespace) -> None:
    chance = Chance(options.seed)
    swells = [(*swell, chance.between(0, math.tau), chance.between(0, math.tau)) for swell in SWELLS]

    def above(x: float, z: float, lift: float = 0) -> Point:
        rises = (
            height * math.sin(phase + math.tau / wavelength * (x * math.cos(heading) + z * math.sin(heading)))
            for height, wavelength, heading, phase in swells
        )
        return x, CEILING / 3 + lift + sum(rises), z

    count = math.ceil(options.size / STEP)
    ground = [[above(STEP * i, STEP * j) for j in range(count + 1)] for i in range(count + 1)]
    mesh = Mesh()
    for i, j in product(range(count), repeat=2):
        mesh.add(ground[i][j], ground[i][j + 1], ground[i + 1][j + 1])
        mesh.add(ground[i][j], ground[i + 1][j + 1], ground[i + 1][j])
    mesh.write(options.folder / "terrain.obj")
    write_manifests(options, "terrain.obj", (0, 0, 0), (options.size, CEILING, options.size))
    write_routes(options, lambda: above(chance.between(0, options.size), chance.between(0, options.size), 4))
