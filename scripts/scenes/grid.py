"""The 8 x 8 world: 64 turned or mirrored copies of zdm2 and a prop, in 260 MB. It has tiles.toml alone.

zdm2.obj is read from levels/ under NAV_DATA_DIR. Each copy is a file of its own, with its place in its vertices.
"""

import argparse
import os
from itertools import product
from pathlib import Path

from scenes.scene import agent_table, volume_line

# zdm2 is centred on the y axis, 868 long and 324 high. Copies touch where their long sides line up, and the headroom
# lets paths pass from each to the next.
PITCH = 868
HEIGHT = 340
PROP_AT = (3.5 * PITCH, 330, 3.5 * PITCH)


def placed_copy(lines: list[str], column: int, row: int) -> str:
    """The level in its cell, in one of the eight symmetries of a square."""
    symmetry = (column + 3 * row) % 8
    mirrored = symmetry >= 4
    placed = []
    for line in lines:
        if line.startswith("v "):
            x, y, z = map(float, line.split()[1:4])
            if mirrored:
                x = -x
            for _ in range(symmetry % 4):
                x, z = z, -x
            placed.append(f"v {x + (column + 0.5) * PITCH:.10g} {y:.10g} {z + (row + 0.5) * PITCH:.10g}")
        elif mirrored and line.startswith("f "):
            placed.append("f " + " ".join(reversed(line.split()[1:])))
        else:
            placed.append(line)
    return "\n".join(placed) + "\n"


def prop() -> str:
    """A cube of side 4."""
    corners = [f"v {x} {y} {z}" for x, y, z in product((-2, 2), repeat=3)]
    faces = ["f 1 2 4 3", "f 5 7 8 6", "f 1 5 6 2", "f 3 4 8 7", "f 1 3 7 5", "f 2 6 8 4"]
    return "\n".join(corners + faces) + "\n"


def sublevel(name: str, column: int, row: int) -> str:
    low = [column * PITCH, 0, row * PITCH]
    high = [(column + 1) * PITCH, HEIGHT, (row + 1) * PITCH]
    return f'[[sublevel]]\nname = "{name}"\ngeometry = ["{name}.obj"]\n{volume_line(low, high)}'


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--radius", type=float, default=0.85, help="of the agent (default: %(default)s)")


def write(options: argparse.Namespace) -> None:
    folder: Path = options.folder
    data = Path(os.environ.get("NAV_DATA_DIR") or Path(__file__).resolve().parents[3] / "shared" / "data")
    source = data / "levels" / "zdm2.obj"
    if not source.is_file():
        raise ValueError(f"{source}: not found; set NAV_DATA_DIR to the folder that holds levels/zdm2.obj")
    lines = source.read_text(encoding="utf-8").splitlines()

    tables = [agent_table(options.radius)]
    for column, row in product(range(8), repeat=2):
        name = f"cell-{column}-{row}"
        (folder / f"{name}.obj").write_text(placed_copy(lines, column, row), encoding="utf-8")
        tables.append(sublevel(name, column, row))
    (folder / "prop.obj").write_text(prop(), encoding="utf-8")
    tables.append(f'[[sublevel]]\nname = "prop"\ngeometry = [{{ file = "prop.obj", translate = {list(PROP_AT)} }}]\n')
    (folder / "tiles.toml").write_text("\n".join(tables), encoding="utf-8")
