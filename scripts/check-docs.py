#!/usr/bin/env python3
"""Checks the manual: that links resolve, and that its examples run and print what it shows.

An example is an indented block that starts with a command and names one of the sample worlds or the tutorial's.
It must succeed, unless its commands are led by "$". Those must print the lines below them, where "..." stands for any
lines.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "testdata/sample/README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNABLE = re.compile(r"(\$ )?(build/bin/)?(nav(bake|query|bench|mem)|game_loop|coproc|export|cat|git|mkdir) ")
SECONDS = 300


def prose_of(page: Path) -> str:
    return re.sub(r"(?ms)^```.*?^```|^    .*?$", "", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def link_faults(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists():
            yield f"{link}: no such file"
        elif anchor and anchor not in anchors_of(target):
            yield f"{link}: no such heading"
    if page.parent.name == "docs" and f"(docs/{page.name})" not in prose_of(ROOT / "README.md"):
        yield "the README does not list it"


def examples_of(page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    for indented in re.findall(r"(?m)(?<=\n\n)(?:    .*\n|\n(?=    ))+", text):
        block = textwrap.dedent(indented)
        if RUNNABLE.match(block) and re.search("(build|testdata)/(sample|foundry|outpost|tutorial)", block):
            yield block


def shell(script: str, folder: Path) -> subprocess.CompletedProcess[str]:
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    return subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=SECONDS
    )


def example_faults(block: str, folder: Path) -> Iterator[str]:
    if not block.startswith("$ "):
        if (result := shell(block, folder)).returncode != 0:
            yield f"exit code {result.returncode} from\n{block}{result.stderr}"
        return
    for command, shown in re.findall(r"(?ms)^\$ ([^\n]*<<'END'\n.*?^END\n|.*?(?<!\\)\n)(.*?)(?=^\$ |\Z)", block):
        result = shell(command, folder)
        lines = shown.rstrip().splitlines() or ["..."]
        pattern = "".join(r"(.*\n)*" if line.strip() == "..." else re.escape(line) + r"\n" for line in lines)
        if result.returncode not in (0, 1) or not re.fullmatch(pattern, result.stdout):
            yield f"other output from\n{command}{result.stdout}{result.stderr}"


def help_faults(folder: Path) -> Iterator[str]:
    """Runs the examples of --help in a copy of the sample."""
    shutil.copytree(ROOT / "testdata/sample", folder)
    shell("navbake world.toml -o baked", folder).check_returncode()
    # The examples of diff compare it with an earlier bake.
    shutil.copytree(folder / "baked", folder / "baked-main")
    commands = ["navmem"]
    for program in ("navquery", "navbench"):
        listed = shell(f"{program} --help", folder).stdout.split("Commands:\n")[1].split("\n\n")[0]
        commands += [f"{program} {name}" for name in re.findall(r"(?m)^  (\w+)", listed)]
    for command in commands:
        for example in shell(f"{command} --help", folder).stdout.split("Examples:\n")[1].split("\n\n")[0].splitlines():
            # The examples of explain ask why there is no path.
            if (result := shell(example, folder)).returncode not in ((0, 1) if "explain" in command else (0,)):
                yield f"{command} --help: exit code {result.returncode} from\n{example}\n{result.stderr}"


def faults(programs: Path, everything: bool) -> Iterator[str]:
    os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("testdata/sample", "docs/examples"):
            shutil.copytree(ROOT / name, folder / name)
        (folder / "build").mkdir()
        (folder / "build/bin").symlink_to(programs)
        shell("navbake testdata/sample/world.toml -o build/sample", folder).check_returncode()
        for page in PAGES:
            found = list(link_faults(page))
            for block in examples_of(page):
                if everything or not block.startswith("navbench"):
                    found += example_faults(block, folder)
            yield from (f"{page.relative_to(ROOT)}: {fault}" for fault in found)
        if everything:
            yield from help_faults(folder / "help")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="?", type=Path, default=ROOT / "build/bin", help="default: build/bin")
    parser.add_argument("--all", action="store_true", help="also run the benchmarks, and the examples of --help")
    arguments = parser.parse_args()
    found = list(faults(arguments.programs.resolve(), arguments.all))
    print("\n".join(found) or "The links and examples hold.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
