#!/usr/bin/env python3
"""Checks that includes point one way, that programs and bindings use public headers alone, and portability."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The folders of libnav, lowest first. Each may include the public headers, itself and those before it.
RUNTIME = [
    "base",
    "platform",
    "geometry",
    "voxel",
    "raster",
    "format",
    "world/entities",
    "world/graph",
    "world/edit",
    "world/stream",
    "query/graph",
    "query/spatial",
    "query/octree",
    "query/path",
    "query/flow",
    "query/nearest",
    "query/trajectory",
    "inspect",
]
AGENTS = ["agents/motion", "agents/steering", "agents/needs", "agents/simulation"]
AGENT_READERS = ["authoring/needs", "authoring/scenario"]
BAKER = ["authoring/import", "authoring/manifest", "authoring/bake"]
# A game can link the agents without the baker, and the baker without the agents.
STACKS = [[*RUNTIME, *AGENTS, "authoring/text", *AGENT_READERS], [*RUNTIME, "authoring/text", *BAKER]]

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)')
AUTHORING_LIBRARY = re.compile(r"draco/|hwy/|nlohmann/|toml|CLI/|tiny_gltf|tiny_obj|meshoptimizer|iconv")
SYSTEM_HEADER = re.compile(
    r"(sys/.*|unistd|fcntl|dirent|malloc|pthread|sched|signal|spawn|poll|dlfcn|termios|io|windows|shellapi|mach-o/.*|malloc/.*)\.h$|csignal$"
)
SYSTEM_CALL = re.compile(
    r"\b(filesystem|fs)::(exists|is_\w+|\w*status|\w*canonical|absolute|relative|equivalent|current_path|copy\w*"
    r"|remove\w*|rename|create_\w+|read_symlink|file_size|last_write_time|\w*directory_(iterator|path))\b"
    r"|\b([io]?fstream|fopen|popen|getenv)\b[ (]"
)
# What would make a result differ between systems, or needs one family of compilers.
UNPORTABLE = {
    r"\b(a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma|fma)f?\(|std::lerp": (
        "the last bit of this function differs between C libraries; see geometry/trigonometry.h"
    ),
    r"_distribution\b|std::(ranges::)?(shuffle|sample)\b|\brand\(": "this differs between libraries; use SplitMix",
    r"std::hash\b": "this differs between libraries; use hash_bytes",
    r"\blong\b": "the width of long differs between systems",
    r"__builtin|__attribute__|__restrict|__int128|gnu::|pragma (GCC|clang)": "this is not standard C++",
}
PLATFORM_FOLDERS = ("libnav/platform/", "tools/common/platform/")


def layer_of(name: str) -> str | None:
    """Returns the layer of a path that is relative to libnav."""
    return next((layer for stack in STACKS for layer in stack if name.startswith(layer + "/")), None)


def may_include(layer: str, used: str) -> bool:
    return any(layer in stack and used in stack[: stack.index(layer) + 1] for stack in STACKS)


def include_problem(file: str, header: str) -> str | None:
    private = (ROOT / "libnav" / header).is_file() or ".." in header
    if SYSTEM_HEADER.match(header) and not file.startswith(PLATFORM_FOLDERS):
        return f"{header} belongs in a platform folder"
    if not file.startswith("libnav/") or file.startswith("libnav/include/"):
        return f"{header} is private to libnav; use nav/*.h" if private else None
    layer = layer_of(file.removeprefix("libnav/"))
    if layer is None:
        return "its folder is in no layer; give it a place in scripts/check-layers.py"
    if private and not may_include(layer, layer_of(header) or ""):
        return f"{layer} may not include {header}"
    # The rasteriser is below the runtime's formats, but only nav::bake compiles it.
    if layer in RUNTIME and layer != "raster" and (AUTHORING_LIBRARY.match(header) or header.startswith("raster/")):
        return f"the runtime must build without {header}"
    return None


def problems() -> Iterator[str]:
    for path in sorted([*ROOT.glob("libnav/**/*"), *ROOT.glob("tools/**/*"), *ROOT.glob("bindings/*/src/**/*")]):
        file = path.relative_to(ROOT).as_posix()
        # The peer benchmark times the library's inner stages, so it may look inside.
        if path.suffix not in (".h", ".cpp") or file.startswith("tools/bench-peers/") or "/node_modules/" in file:
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if (include := INCLUDE.match(line)) and (problem := include_problem(file, include[1])):
                yield f"{file}:{number}: {problem}"
            if SYSTEM_CALL.search(line.partition("//")[0]) and not file.startswith(PLATFORM_FOLDERS):
                yield f"{file}:{number}: calls to the file system belong in a platform folder"
            code = re.sub(r'"(\\.|[^"])*"|//.*', "", line)
            yield from (f"{file}:{number}: {why}" for pattern, why in UNPORTABLE.items() if re.search(pattern, code))


if __name__ == "__main__":
    found = list(problems())
    for line in found:
        print(line, file=sys.stderr)
    sys.exit(1 if found else 0)
