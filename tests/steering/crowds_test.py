#!/usr/bin/env python3
"""Runs large solid crowds through `navquery simulate`, whose own meter finds any overlap.

Usage: crowds_test.py PROGRAM_FOLDER [SEEDS]
The real levels come from NAV_DATA_DIR, and are skipped without it. Each gets SEEDS random crowds, by default 1.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAMS = Path(sys.argv[1]).resolve()
SEEDS = int(sys.argv[2]) if len(sys.argv) > 2 else 1
DATA = Path(os.environ.get("NAV_DATA_DIR", Path(__file__).resolve().parents[3] / "shared" / "data")).resolve()


def bake(folder: Path, name: str, level: Path, *flags: str) -> Path:
    subprocess.run([PROGRAMS / "navbake", level, "-o", folder / name, *flags], check=True, capture_output=True)
    return folder / name


def passes(
    name: str, world: Path, duration: float, tables: str, least_arrived: int, step: float = 1 / 30, seed: int = 0
) -> bool:
    scenario = world.with_suffix(".toml")
    scenario.write_text(f"duration = {duration}\nstep = {step}\nseed = {seed}\ncrowd.solid = true\n{tables}")
    command: list[Path | str] = [PROGRAMS / "navquery", "simulate", world, scenario, "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(f"{name}: exit code {run.returncode}\n{run.stderr}")
        return False
    report = json.loads(run.stdout)
    print(f"{name}: {report['arrived']} arrived, the last at {report['last_arrival']} s; {report['overlaps']} overlaps")
    return bool(report["overlaps"] == 0 and report["arrived"] >= least_arrived)


def team(name: str, count: int, at: object, goal: object, speed: float, more: str = "") -> str:
    return (
        f'[[agents]]\nname = "{name}"\ncount = {count}\nat = {at}\ngoal = {goal}\nspeed = {speed}\n'
        f"acceleration = {speed * 10 / 3}\n{more}\n"
    )


def wall_with_door(folder: Path) -> Path:
    strips = [(0, 8, 0, 7), (0, 8, 9, 16), (0, 3, 7, 9), (5, 8, 7, 9)]
    text = "".join(
        f"v 15 {y0} {z0}\nv 15 {y1} {z0}\nv 15 {y1} {z1}\nv 15 {y0} {z1}\nf -4 -3 -2 -1\n" for y0, y1, z0, z1 in strips
    )
    (folder / "door.obj").write_text(text)
    return folder / "door.obj"


def two_swarms_swap_rooms(folder: Path) -> bool:
    world = bake(folder, "door", wall_with_door(folder), "--radius", "0.25", "--bounds", "0,0,0,30,8,16")
    tables = "".join(
        team(f"from{x}", 30, f"{{ from = [{x}, 4, 8], radius = 3.5 }}", [30 - x, 4, 8], 3, "arrival_distance = 2")
        for x in (5, 25)
    )
    return passes("door", world, 25, tables, 60, step=1 / 60)


def a_thousand_cross_a_sphere(folder: Path) -> bool:
    world = bake(folder, "sky", wall_with_door(folder), "--radius", "0.25", "--bounds", "-60,-25,-25,-10,25,25")
    tables = ""
    for i in range(1000):
        y = 1 - (2 * i + 1) / 1000
        ring, angle = math.sqrt(1 - y * y), i * math.pi * (3 - math.sqrt(5))
        x, y, z = 20 * ring * math.cos(angle), 20 * y, 20 * ring * math.sin(angle)
        tables += team(f"a{i}", 1, [x - 35, y, z], [-x - 35, -y, -z], 5)
    return passes("sphere", world, 30, tables, 1000)


def drones_chase_a_player(folder: Path) -> bool:
    world = bake(folder, "chase", DATA / "levels" / "dungeon.obj", "--radius", "0.25")
    tables = '[[entity]]\nname = "player"\nat = [24, 11.5, 0]\n' + team(
        "drone", 200, "{ from = [41, 18, 0], radius = 7 }", '{ entity = "player", follow = true }', 6,
        'guide = "flow_field"\narrival_distance = 2',
    )  # fmt: skip
    for time, to in [(0, [8, 14, -2]), (4.2, [2.5, 13.5, -8.5]), (6.3, [2.5, 13.5, -31.5])]:
        tables += f'[[event]]\ntime = {time}\nmove = "player"\nto = {to}\nspeed = 4\n'
    return passes("chase", world, 14, tables, 0)


def random_crowds_arrive(folder: Path) -> bool:
    results = []
    for level, radius in [("dungeon.obj", 0.25), ("zdm2.glb", 2)]:
        world = bake(folder, level.split(".")[0], DATA / "levels" / level, "--radius", str(radius))
        tables = team("drone", 300, '"random"', '"random"', 24 * radius)
        results += [passes(f"{level}, seed {seed}", world, 70, tables, 299, 0.05, seed) for seed in range(SEEDS)]
    return all(results)


def main() -> int:
    cases = [two_swarms_swap_rooms, a_thousand_cross_a_sphere]
    if DATA.is_dir():
        cases += [drones_chase_a_player, random_crowds_arrive]
    else:
        print("SKIPPED: the real levels are missing")
    with tempfile.TemporaryDirectory() as folder:
        return 0 if [case(Path(folder)) for case in cases].count(False) == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
