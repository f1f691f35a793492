#!/usr/bin/env python3
"""Holds bakes, paths and crowd flights to the hashes in testdata/pinned.tsv.

A change that is meant to keep behaviour must keep these hashes. After one that is meant to change results, run this
with --write and commit the new table with the reason. Only the programs are used, so any release can be checked.
"""

import argparse
import ctypes
import ctypes.util
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE = ROOT / "testdata/pinned.tsv"
SAMPLE = ROOT / "testdata/sample"

# Compressed bytes follow zstd's version, so with any other, only what they unpack to is compared.
PINNED_ZSTD = "1.5.4"

Request = dict[str, object]
Route = tuple[list[float], list[float]]
Pins = Iterator[tuple[str, str]]

# Each set of options, and on how many routes it is tried. The octree finders are slow.
PATH_OPTIONS: dict[str, tuple[Request, int]] = {
    "default": ({}, 300),
    "hierarchy": ({"hierarchy": "always"}, 100),
    "smooth": ({"smooth": 4, "hierarchy": "never"}, 50),
    "sphere": ({"sight": "sphere"}, 10),
    "abstract": ({"abstract": True}, 50),
    "partial": ({"budget": 20, "partial": True}, 50),
    "astar": ({"algorithm": "astar", "shortcut": True, "budget": 2000, "partial": True}, 4),
    "lazy-theta": ({"algorithm": "lazy-theta", "budget": 2000, "partial": True}, 4),
}
LEVELS = {
    "dungeon": ("levels/dungeon.obj", "0.25", "scenarios/dungeon.scen"),
    "zdm2": ("levels/zdm2.obj", "2", "scenarios/zdm2.scen"),
    "pandora": ("levels/pandora.obj", "2", "scenarios/pandora.scen"),
}
BAKED_ONLY = {"undulating.obj": "0.5", "zdm2.glb": "2", "dream-apartment.meshopt.glb": "0.2", "house.glb": "0.002"}
# glibc's sine of 48 degrees depends on the processor.
TURNED = """[[agent]]
name = "drone"
radius = {radius}
[[sublevel]]
name = "turned"
geometry = [{{ file = "{file}", rotate = [0, 48, 0] }}, {{ file = "{file}", rotate = [17.3, -101, 263.7] }}]
volumes = {{ fit = true }}
"""
CROWD = """duration = 8
[[agents]]
name = "solo"
count = 20
at = {{ from = {start} }}
goal = "random"
speed = {speed}
[[agents]]
name = "swarm"
count = 20
at = {{ from = {start} }}
goal = {goal}
guide = "flow_field"
speed = {speed}
"""


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def json_digest(texts: Iterable[str]) -> str:
    """Hashes the values, and not how their numbers and strings are spelled."""
    return digest(json.dumps(json.loads(text, parse_int=float), sort_keys=True).encode() for text in texts)


def payloads(file: Path) -> Iterator[bytes]:
    """Unpacks the zstd frames of a chunk or collision file, less the table of a collision file's compressed pages."""
    zstd = ctypes.CDLL(ctypes.util.find_library("zstd") or shutil.which("zstd.dll"))
    for function in (zstd.ZSTD_findFrameCompressedSize, zstd.ZSTD_getFrameContentSize, zstd.ZSTD_decompress):
        function.restype = ctypes.c_size_t
    data = file.read_bytes()
    rest = data[32 + int.from_bytes(data[16:24], "little") :] if file.suffix == ".navcollision" else data[32:]
    while rest := rest.lstrip(b"\0"):
        size = ctypes.c_size_t(zstd.ZSTD_findFrameCompressedSize(rest, ctypes.c_size_t(len(rest))))
        room = ctypes.create_string_buffer(zstd.ZSTD_getFrameContentSize(rest, size))
        if zstd.ZSTD_decompress(room, ctypes.c_size_t(len(room)), rest, size) != len(room):
            sys.exit(f"{file} does not unpack.")
        yield room.raw
        rest = rest[size.value :]


def read_routes(file: Path) -> list[Route]:
    rows = [line.split() for line in file.read_text().splitlines() if line and not line.startswith("#")]
    return [(list(map(float, row[:3])), list(map(float, row[3:6]))) for row in rows]


class Programs:
    def __init__(self, folder: Path, emulator: str, scratch: Path) -> None:
        self.folder = folder
        self.emulator = emulator.split()
        self.suffix = ".exe" if (folder / "navbake.exe").exists() else ""
        self.scratch = scratch

    def run(self, program: str, *arguments: object, requests: str = "") -> str:
        command = [str(part) for part in (*self.emulator, self.folder / (program + self.suffix), *arguments)]
        result = subprocess.run(command, input=requests, capture_output=True, encoding="utf-8")
        if result.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)} failed:\n{result.stderr}{result.stdout[:2000]}")
        return result.stdout

    def bake(self, name: str, *arguments: object) -> Pins:
        self.run("navbake", *arguments, "-o", self.scratch / name)
        files = sorted((file for file in (self.scratch / name).iterdir() if file.is_file()), key=lambda file: file.name)
        yield f"{name}/bake", digest(file.read_bytes() for file in files)
        unpacked = (digest(payloads(file)).encode() for file in files if file.suffix != ".navindex")
        yield f"{name}/payloads", digest(sorted(unpacked))

    def bake_turned(self, name: str, level: Path, radius: float) -> Pins:
        manifest = self.scratch / "turned.toml"
        manifest.write_text(TURNED.format(file=level.resolve().as_posix(), radius=radius), encoding="utf-8")
        yield from self.bake(name, manifest)

    def batches(self, name: str, groups: dict[str, list[Request]], *arguments: str) -> Pins:
        requests = "".join(json.dumps(request) + "\n" for group in groups.values() for request in group)
        replies = iter(self.run("navquery", "batch", self.scratch / name, *arguments, requests=requests).splitlines())
        for label, group in groups.items():
            yield f"{name}/{label}", json_digest(next(replies) for _ in group)

    def simulate(self, name: str, scenario: Path) -> Pins:
        trace = self.scratch / "trace.json"
        self.run("navquery", "simulate", self.scratch / name, scenario, "--trace", trace)
        yield f"{name}/flight/{scenario.stem}", json_digest([trace.read_text(encoding="utf-8")])


def queries(routes: list[Route], traveller: Request) -> dict[str, list[Request]]:
    groups: dict[str, list[Request]] = {
        f"paths/{label}": [{"op": "path", "from": a, "to": b, **options, **traveller} for a, b in routes[:count]]
        for label, (options, count) in PATH_OPTIONS.items()
    }
    groups["entities"] = [{"op": "add_entity", "at": goal} for _, goal in routes[-12:]]
    groups["nearest"] = [{"op": "nearest", "from": a, "count": 3, "path": True, **traveller} for a, _ in routes[:20]]
    groups["flow"] = [{"op": "flow", "to": routes[0][1], "from": [a for a, _ in routes[:30]], **traveller}]
    return groups


def sample_pins(programs: Programs) -> Pins:
    yield from programs.bake("sample", SAMPLE / "world.toml")
    yield from programs.bake_turned("sample/turned", SAMPLE / "hangar.glb", 0.4)
    routes = read_routes(SAMPLE / "routes.scen")
    routes += [(start, [-50.0, -14, 4]) for start, _ in routes[:8]] + [([-56, 3.5, -24], [-21.0, 10, -10])]
    groups = queries(routes, {})
    travellers = queries(routes[::-1], {"abilities": ["swim", "slide"], "exclude_areas": ["runway"]})
    groups |= {f"traveller/{label}": group for label, group in travellers.items()}
    yield from programs.batches("sample", groups, "--agent", "drone")
    for scenario in sorted(SAMPLE.glob("scenarios/*.toml")):
        yield from programs.simulate("sample", scenario)


def walker_pins(programs: Programs) -> Pins:
    yield from programs.bake("outpost", SAMPLE / "outpost/world.toml")
    places: list[list[float]] = [[4, 0, 17], [18, 3, 2], [21, 0, 14], [42, 0, 10], [1, 3, 1]]
    routes = [(a, b) for a in places for b in places if a != b]
    for agent in ("guard", "gargoyle"):
        groups = {f"{agent}/{label}": group for label, group in queries(routes, {}).items()}
        yield from programs.batches("outpost", groups, "--agent", agent)
    yield from programs.simulate("outpost", SAMPLE / "outpost/watch.toml")


def level_pins(programs: Programs, data: Path) -> Pins:
    for name, (level, radius, scenarios) in LEVELS.items():
        bounds = (data / scenarios).read_text().split("bounds ")[1].split()[0]
        yield from programs.bake(name, data / level, "--radius", radius, "--bounds", bounds)
        routes = read_routes(data / scenarios)
        yield from programs.batches(name, queries(routes, {}))
        crowd = programs.scratch / "crowd.toml"
        crowd.write_text(CROWD.format(start=routes[0][0], goal=routes[0][1], speed=30 * float(radius)))
        yield from programs.simulate(name, crowd)
    for level, radius in BAKED_ONLY.items():
        yield from programs.bake(level, data / "levels" / level, "--radius", radius)
    yield from programs.bake("Simple.3dmap", data / "voxel/Simple.3dmap")
    yield from programs.bake("draco", data / "gltf-conformance/Lantern/glTF-Draco/Lantern.gltf", "--radius", 0.05)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds navbake and navquery")
    parser.add_argument("--sample-only", action="store_true", help="leave out the real levels")
    parser.add_argument("--write", action="store_true", help="replace the table with what these programs give")
    parser.add_argument("--zstd", default=PINNED_ZSTD, help="the version of zstd that the programs use")
    parser.add_argument("--emulator", default="", help="the command that runs the programs, such as wine")
    parser.add_argument("--table", type=Path, help="also write the hashes that were found into this file")
    arguments = parser.parse_args()
    data = Path(os.environ.get("NAV_DATA_DIR", ROOT / "../shared/data"))
    with_levels = not arguments.sample_only and data.is_dir()
    if not with_levels and (arguments.write or (not arguments.sample_only and "CI" in os.environ)):
        sys.exit(f"This needs the real levels, in {data} or NAV_DATA_DIR.")

    with tempfile.TemporaryDirectory() as scratch:
        programs = Programs(arguments.programs.resolve(), arguments.emulator, Path(scratch))
        found = dict([*sample_pins(programs), *walker_pins(programs)])
        found.update(level_pins(programs, data) if with_levels else [])
    if table := TABLE if arguments.write else arguments.table:
        table.write_text("".join(f"{name}\t{value}\n" for name, value in found.items()))
    pinned = dict(line.split("\t") for line in TABLE.read_text().splitlines())
    names = sorted(name for name in pinned.keys() | found.keys() if with_levels or name.startswith("sample/"))
    names = [name for name in names if arguments.zstd == PINNED_ZSTD or not name.endswith("/bake")]
    changed = [name for name in names if found.get(name) != pinned.get(name)]
    for name in changed:
        print(f"{name}: pinned {pinned.get(name)}, but got {found.get(name)}")
    print(f"{len(names) - len(changed)} of {len(names)} hashes hold.")
    if not changed and not with_levels and not arguments.sample_only:
        print(f"SKIPPED: the real levels, since there is no {data}.")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
