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


def report_of(program: Path, *arguments: object) -> dict[str, Any]:
    command = [str(part) for part in (program, *arguments, "--json")]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return dict(json.loads(result.stdout))


def measure(programs: Path, level: Level, world: Path) -> dict[str, float]:
    bake = report_of(programs / "navbake", level.source, *level.bake_options(), "-o", world, "--force", "--threads", 2)

    def bench(name: str, *arguments: object) -> dict[str, Any]:
        return report_of(programs / "navbench", name, world, "--agent", level.agent, *arguments)

    runs = ["--run", "default", "--run", "hierarchy=always"]
    paths, hierarchy = bench("paths", "--scenarios", level.scenarios, "--limit", 300, "--repeat", 3, *runs)["runs"]
    load = bench("load")
    return {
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
    parser.add_argument("--levels", default=",".join(LEVELS), help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=6, help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print every figure, and not only the ratios")
    arguments = parser.parse_args()
    names = arguments.levels.split(",")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for name in names:
        if name not in LEVELS:
            parser.error(f"there is no level {name!r}; choose from {', '.join(LEVELS)}")
        if not LEVELS[name].source.exists():
            parser.error(f"{LEVELS[name].source}: not found; set NAV_DATA_DIR")

    levels = {name: compare(arguments.builds, LEVELS[name], arguments.rounds) for name in names}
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
