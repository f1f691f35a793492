"""What the scenes share: their options, OBJ files, manifests and routes."""

import argparse
import math
import random
from collections.abc import Callable, Sequence
from itertools import pairwise, product
from pathlib import Path

Point = tuple[float, ...]
# A place on a lattice.
Node = tuple[int, ...]

ROUTES = 200


class Chance:
    """Seeded random numbers. Of Python's methods, only random() is promised to stay the same between versions."""

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.fraction()

    def below(self, count: int) -> int:
        return int(count * self.fraction())


class Mesh:
    """Polygons that share their vertices."""

    def __init__(self) -> None:
        self.numbers: dict[Point, int] = {}
        self.faces: list[str] = []

    def add(self, *corners: Point) -> None:
        self.faces.append(" ".join(str(self.numbers.setdefault(corner, len(self.numbers) + 1)) for corner in corners))

    def write(self, path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"v {x:.4f} {y:.4f} {z:.4f}\n" for x, y, z in self.numbers)
            file.writelines(f"f {face}\n" for face in self.faces)


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be above 0")
    return float(text)


def add_common_options(parser: argparse.ArgumentParser, size: float) -> None:
    parser.add_argument("--size", type=positive, default=size, help="metres a side (default: %(default)s)")
    parser.add_argument("--sublevel", type=positive, default=256, help="the same for a sublevel (default: %(default)s)")
    parser.add_argument("--radius", type=positive, default=0.5, help="of the agent (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")


def moved(node: Node, axis: int, by: int) -> Node:
    return (*node[:axis], node[axis] + by, *node[axis + 1 :])


def turned(point: Point, axis: int, radians: float) -> Point:
    u, v = (axis + 1) % 3, (axis + 2) % 3
    result = list(point)
    result[u] = point[u] * math.cos(radians) - point[v] * math.sin(radians)
    result[v] = point[u] * math.sin(radians) + point[v] * math.cos(radians)
    return tuple(result)


def agent_table(radius: float) -> str:
    return f'[[agent]]\nname = "drone"\nradius = {radius}\n'


def volume_line(low: Sequence[float], high: Sequence[float]) -> str:
    return f"volumes = [{{ min = {list(low)}, max = {list(high)} }}]\n"


def write_manifests(options: argparse.Namespace, geometry: str, low: Point, high: Point) -> None:
    """In tiles.toml, one sublevel has the geometry and the others have a column of the space each."""
    start = f'{agent_table(options.radius)}\n[[sublevel]]\nname = "{Path(geometry).stem}"\ngeometry = ["{geometry}"]\n'
    (options.folder / "one.toml").write_text(start + volume_line(low, high), encoding="utf-8")

    def spans(axis: int) -> enumerate[tuple[float, float]]:
        count = math.ceil((high[axis] - low[axis]) / options.sublevel)
        return enumerate(pairwise([*(low[axis] + i * options.sublevel for i in range(count)), high[axis]]))

    tables = [start]
    for (column, (west, east)), (row, (north, south)) in product(spans(0), spans(2)):
        volume = volume_line((west, low[1], north), (east, high[1], south))
        tables.append(f'[[sublevel]]\nname = "cell-{column}-{row}"\n{volume}')
    (options.folder / "tiles.toml").write_text("\n".join(tables), encoding="utf-8")


def write_routes(options: argparse.Namespace, draw: Callable[[], Point]) -> None:
    """Each route is the longest of several between points that `draw` gives."""
    with (options.folder / "routes.scen").open("w", encoding="utf-8") as file:
        for _ in range(ROUTES):
            start, goal = max(((draw(), draw()) for _ in range(8)), key=lambda ends: math.dist(*ends))
            file.write(" ".join(f"{value:.2f}" for value in start + goal) + "\n")
