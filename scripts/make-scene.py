#!/usr/bin/env python3
"""Writes a benchmark scene into a folder. The same options give the same files.

Besides its geometry, a scene has one.toml (a single volume), tiles.toml (the same space as many sublevels) and
routes.scen (200 long routes).
"""

import argparse
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from scenes import caves, city, forest, grid, maze, terrain  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = parser.add_subparsers(required=True, metavar="KIND")
    for module in (terrain, city, caves, forest, maze, grid):
        about = module.__doc__ or ""
        kind = kinds.add_parser(module.__name__.split(".")[-1], help=about.splitlines()[0], description=about)
        kind.add_argument("folder", type=Path, help="made if need be")
        module.add_options(kind)
        kind.set_defaults(write=module.write)
    options = parser.parse_args()
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        options.write(options)
    except OSError as error:
        parser.exit(2, f"{error.filename}: {error.strerror}\n")
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
