#!/usr/bin/env python3
"""Measures two builds of the programs on the same levels, and prints the second's figures over the first's.

The builds take turns, and each figure is the least of all rounds, so that a busy machine slows both alike. Each build
bakes its own worlds. scripts/bench-release.sh runs this on a release and the checkout.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("NAV_DATA_DIR", ROOT / "../shared/data"))
SAMPLE = ROOT / "testdata/sample"


@dataclass(frozen=True)
class Level:
    source: Path
    scenarios: Path
    radius: str = ""
    agent: str = "default"
    # What make-scene.py writes the level from, if it does.
    recipe: str = ""

    def bake_options(self) -> list[str]:
        if not self.radius:
            return []
        bounds = self.scenarios.read_text().split("bounds ")[1].split()[0]
        return ["--radius", self.radius, "--bounds", bounds]


LEVELS = {
    "sample": Level(SAMPLE / "world.toml", SAMPLE / "routes.scen", agent="drone"),
    "dungeon": Level(DATA / "levels/dungeon.obj", DATA / "scenarios/dungeon.scen", "0.25"),
    "zdm2": Level(DATA / "levels/zdm2.obj", DATA / "scenarios/zdm2.scen", "2"),
    "pandora": Level(DATA / "levels/pandora.obj", DATA / "scenarios/pandora.scen", "2"),
    "Complex": Level(DATA / "voxel/Complex.3dmap", DATA / "voxel/Complex.3dmap.3dscen"),
    "A1": Level(DATA / "voxel/A1.3dmap", DATA / "voxel/A1.3dmap.3dscen"),
}


def scene(recipe: str) -> Level:
    folder = ROOT / "build/scenes" / recipe.replace(" --", "-").replace(" ", "")
    return Level(folder / "one.toml", folder / "routes.scen", agent="drone", recipe=recipe)


MAZE = "maze --cell 6 --openings 0.02 --turn 17"
SCENES = {
    "terrain": scene("terrain --size 1024"),
    "terrain10": scene("terrain --size 3328"),
    "city": scene("city --size 768"),
    "city10": scene("city --size 2432"),
    "caves": scene("caves --size 384"),
    "caves10": scene("caves --size 1216"),
    "forest": scene("forest --size 768"),
    "forest10": scene("forest --size 2432"),
    "maze": scene(f"{MAZE} --size 120"),
    "maze10": scene(f"{MAZE} --size 258"),
}
GROUPS = {"levels": LEVELS, "scenes": SCENES}
KNOWN = LEVELS | SCENES


def report_of(program: Path, *arguments: object) -> dict[str, Any]:
    command = [str(part) for part in (program, *arguments, "--json")]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return dict(json.loads(result.stdout))


def routes_of(level: Level) -> list[list[float]]:
    rows = (line.split()[:6] for line in level.scenarios.read_text(encoding="utf-8").splitlines())
    return [list(map(float, row)) for row in rows if len(row) == 6 and not row[0].startswith("#")][:200]


def measure_batch(programs: Path, level: Level, world: Path, sublevel: str, voxel: float) -> dict[str, float]:
    """Takes the figures that need one world to live through several requests."""
    command = [str(programs / "navquery"), "batch", str(world), "--agent", level.agent]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as batch:

        def microseconds_for(**request: object) -> float:
            assert batch.stdin and batch.stdout
            line = json.dumps(request)
            began = time.perf_counter()
            print(line, file=batch.stdin, flush=True)
            reply = batch.stdout.readline()
            taken = 1e6 * (time.perf_counter() - began)
            if not reply or json.loads(reply)["status"] == "error":
                sys.exit(f"{' '.join(command)} failed: {reply}")
            return taken

        def doors(op: str, count: int, shift: float) -> float:
            """Puts a door of 8 x 12 x 1 voxels at the start of each of the first routes."""
            edits: list[dict[str, object]] = []
            for number, route in enumerate(routes[:count], 1):
                low = [voxel * (round(value / voxel) + 0.25 + shift) for value in route[:3]]
                high = [value + voxel * side for value, side in zip(low, (8, 12, 1), strict=True)]
                edits.append({"op": op, "min": low, "max": high} | ({} if op == "block" else {"id": number}))
            return microseconds_for(op="edit", edits=edits)

        routes = routes_of(level)
        for route in routes:
            microseconds_for(op="path", to=route[3:], **{"from": route[:3]})
        status = Path(f"/proc/{batch.pid}/status").read_text(encoding="utf-8")
        figures = {"bytes after routes": 1024 * float(status.split("RssAnon:")[1].split()[0])}
        figures["reload us"] = min(
            sum(microseconds_for(op=op, sublevel=sublevel) for op in ("unload", "load")) for _ in range(2)
        )
        doors("block", 100, 0)
        figures["move 100 us"] = min(doors("move_obstacle", 100, shift) for shift in (3, 0))
        figures["nudge 100 us"] = min(doors("move_obstacle", 100, shift) for shift in (0.001, 0))
        figures["move 1 us"] = min(doors("move_obstacle", 1, shift) for shift in (3, 0) * 5)
        return figures


def measure(programs: Path, level: Level, world: Path) -> dict[str, float]:
    bake = report_of(programs / "navbake", level.source, *level.bake_options(), "-o", world, "--force", "--threads", 2)

    def bench(name: str, *arguments: object) -> dict[str, Any]:
        return report_of(programs / "navbench", name, world, "--agent", level.agent, *arguments)

    runs = ["--run", "default", "--run", "hierarchy=always"]
    paths, hierarchy = bench("paths", "--scenarios", level.scenarios, "--limit", 300, "--repeat", 2, *runs)["runs"]
    load = bench("load", "--repeat", 2)
    chunks = [chunk for chunk in bake["chunks"] if chunk["agent"] == level.agent]
    voxel = next(agent["voxel_size"] for agent in bake["agents"] if agent["name"] == level.agent)
    return measure_batch(programs, level, world, chunks[len(chunks) // 2]["sublevel"], voxel) | {
        "paths found": paths["found"],
        "mean length": paths["mean_length"],
        "path median us": paths["median_us"],
        "path mean us": paths["mean_us"],
        "path p99 us": paths["p99_us"],
        "hierarchy mean us": hierarchy["mean_us"],
        "open us": load["best_us"],
        "resident bytes": load["resident_bytes"],
        "chunk bytes": load["file_bytes"],
        "import ms": 1e3 * bake["seconds"]["import"],
        "bake ms": 1e3 * bake["seconds"]["total"],
    }


def compare(builds: list[Path], level: Level, rounds: int) -> dict[str, dict[str, float]]:
    taken: list[list[dict[str, float]]] = [[], []]
    with tempfile.TemporaryDirectory() as scratch:
        for turn in range(rounds):
            for side in (turn % 2, 1 - turn % 2):
                taken[side].append(measure(builds[side], level, Path(scratch, str(side))))
    before, after = ({name: min(each[name] for each in side) for name in side[0]} for side in taken)
    return {name: {"before": before[name], "after": after[name], "ratio": after[name] / before[name]} for name in after}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs=2, type=Path, metavar="BIN", help="a folder that holds the programs")
    parser.add_argument("--levels", default="levels", help=f"of {', '.join([*GROUPS, *KNOWN])}; default: %(default)s")
    parser.add_argument("--rounds", type=int, default=6, help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print every figure, and not only the ratios")
    arguments = parser.parse_args()
    names = [name for word in arguments.levels.split(",") for name in GROUPS.get(word, [word])]
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for name in names:
        if name not in KNOWN:
            parser.error(f"there is no level {name!r}; choose from {', '.join([*GROUPS, *KNOWN])}")
        level = KNOWN[name]
        # The routes are written last, so a scene that has them is whole.
        if level.recipe and not level.scenarios.exists():
            subprocess.run([ROOT / "scripts/make-scene.py", *level.recipe.split(), level.source.parent], check=True)
        if not level.source.exists():
            parser.error(f"{level.source}: not found; set NAV_DATA_DIR")

    levels = {name: compare(arguments.builds, KNOWN[name], arguments.rounds) for name in names}
    means = {row: statistics.geometric_mean(each[row]["ratio"] for each in levels.values()) for row in levels[names[0]]}
    if arguments.json:
        print(json.dumps({"levels": levels, "geometric_means": means}))
        return
    print(f"{'second over first':<20}" + "".join(f"{name:>10}" for name in [*levels, "geo. mean"]))
    for row, mean in means.items():
        ratios = [*(each[row]["ratio"] for each in levels.values()), mean]
        print(f"{row:<20}" + "".join(f"{ratio:>10.3f}" for ratio in ratios))


if __name__ == "__main__":
    main()
