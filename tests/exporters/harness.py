"""Runs the programs for the checks of the exporters. scripts/test-exporters.sh sets the environment."""

import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MANUAL = (HERE.parent.parent / "docs/exporting.md").read_text(encoding="utf-8")
PROGRAMS = Path(os.environ["NAV_PROGRAMS"])
OUTPUT = Path(os.environ["NAV_OUTPUT"])
RADIUS = 0.25
Json = Any
Box = Sequence[Sequence[float]]


class ProgramError(AssertionError):
    pass


def run(*command: object, stdin: str = "", folder: Path | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, cwd=folder, capture_output=True, encoding="utf-8", timeout=300)
    # After an error in a script, Godot goes on and exits with 0.
    if done.returncode != 0 or "SCRIPT ERROR" in done.stderr:
        raise ProgramError(f"{' '.join(words)}\n{done.stdout[-1000:]}{done.stderr[-2000:]}")
    return done.stdout


def fresh_folder(name: str) -> Path:
    shutil.rmtree(OUTPUT / name, ignore_errors=True)
    (OUTPUT / name).mkdir(parents=True)
    return OUTPUT / name


def read_json(path: Path) -> Json:
    return json.loads(path.read_text(encoding="utf-8"))


def glb_json(path: Path) -> Json:
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def manual_rows(header: str) -> list[list[str]]:
    """Returns the cells of the manual's table whose first line starts with `header`."""
    lines = MANUAL[MANUAL.index(header) :].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines]


def manual_block(start: str) -> str:
    """Returns the manual's indented block that starts with `start`."""
    lines = []
    for line in MANUAL[MANUAL.index("\n    " + start) + 1 :].splitlines():
        if line and not line.startswith("    "):
            break
        lines.append(line[4:])
    return "\n".join(lines)


def world_of(engine: str) -> str:
    """Returns the engine's row of the manual as a [world] table."""
    unit, up, handedness = next(row[1:4] for row in manual_rows("| Engine |") if row[0] == engine)
    return f"[world]\nunit = {unit}\nup = {up}\nhandedness = {handedness}\n"


def volume_of(box: Box) -> str:
    return f"volumes = [{{ min = {list(box[0])}, max = {list(box[1])} }}]"


class Bake:
    """One level file, baked with these tables. By default the volume is the box around what obstructs."""

    def __init__(
        self, file: Path, tables: str = "", volumes: str = "volumes = [{ fit = true }]", radius: float = RADIUS
    ) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=f"{file.stem}-", dir=file.parent))
        manifest = self.folder / "world.toml"
        manifest.write_text(
            f'{tables}\n[[agent]]\nname = "drone"\nradius = {radius}\n'
            f'[[sublevel]]\nname = "level"\ngeometry = ["../{file.name}"]\n{volumes}\n'
        )
        self.baked = self.folder / "baked"
        report = json.loads(run(PROGRAMS / "navbake", manifest, "-o", self.baked, "--json"))
        self.warnings: list[str] = report["warnings"]
        self.volumes: list[Box] = [[box["min"], box["max"]] for box in report["sublevels"][0]["volumes"]]

    def query(self, command: str, *arguments: object) -> Json:
        return json.loads(run(PROGRAMS / "navquery", command, self.baked, "--json", *arguments))

    def batch(self, requests: Iterable[Json]) -> list[Json]:
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        return [json.loads(line) for line in run(PROGRAMS / "navquery", "batch", self.baked, stdin=lines).splitlines()]

    def cast(self, rays: Iterable[Json]) -> list[Json]:
        return self.batch({"op": "raycast", "sight": "ray", "from": ray["from"], "to": ray["to"]} for ray in rays)

    def entities(self) -> list[Json]:
        return list(self.query("entities")["entities"])


def obstructing_box(file: Path, tables: str = "", rule: str = "", exclude: Sequence[str] = ()) -> Box | None:
    """Returns the box around what obstructs, apart from the Ornament that each case has, or None if nothing does."""
    patterns = ", ".join(['"Ornament*"', *exclude])
    tables += f"\n[collision]\nexclude = [{patterns}]\n{rule}"
    # A large agent in a padded volume bakes quickly, whatever the unit.
    padding = 100
    try:
        low, high = Bake(file, tables, f"volumes = [{{ fit = true, padding = {padding} }}]", padding / 4).volumes[0]
    except ProgramError as error:
        if "has no triangles, so there is nothing to bake" not in str(error):
            raise
        return None
    return [[value + padding for value in low], [value - padding for value in high]]


def gap(first: Box, second: Box) -> float:
    return max(abs(first[end][axis] - second[end][axis]) for end in range(2) for axis in range(3))


class BoxTest(unittest.TestCase):
    def assert_box(self, found: Box | None, wanted: Box) -> None:
        self.assertTrue(found and gap(found, wanted) < 1e-3, f"{found} is not {wanted}")

    def assert_other_box(self, found: Box | None, shown: Box) -> None:
        self.assertTrue(found and gap(found, shown) > 0.1, f"{found} should be there, and differ from {shown}")
