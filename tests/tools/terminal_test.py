#!/usr/bin/env python3
"""Uses the programs at a terminal, which Wine shows to them as a Windows console: text in and out, and Ctrl+C."""

import argparse
import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "testdata/sample"
CTRL_C = "\x03"


class Terminal:
    def __init__(self, command: list[str]) -> None:
        self.process, self.descriptor = pty.fork()
        if self.process == 0:
            os.execvp(command[0], command)
        self.shown = b""

    def type(self, text: str) -> None:
        os.write(self.descriptor, text.encode())

    def await_console(self) -> None:
        """Waits until Wine edits the lines. Until then, the terminal would turn the Enter key into another."""
        deadline = time.monotonic() + 120
        while termios.tcgetattr(self.descriptor)[0] & termios.ICRNL:
            assert time.monotonic() < deadline, "The program does not read from its console"
            time.sleep(0.05)

    def read(self) -> bool:
        assert select.select([self.descriptor], [], [], 60)[0], f"The program hangs after {self.shown!r}"
        try:
            more = os.read(self.descriptor, 4096)
        except OSError:
            more = b""
        self.shown += more
        return bool(more)

    def expect(self, text: str) -> None:
        """Waits for text. A console moves the cursor in place of some spaces and line ends, so those are ignored."""
        while text.replace(" ", "").encode() not in re.sub(rb"\x1b\[[0-9;?]*[A-Za-z]|\s", b"", self.shown):
            assert self.read(), f"{text!r} is not in {self.shown!r}"

    def wait(self) -> None:
        while self.read():
            pass
        os.waitpid(self.process, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("--emulator", default="")
    arguments = parser.parse_args()

    def command(program: str, *words: object) -> list[str]:
        file = next(arguments.programs.resolve().glob(f"{program}*"))
        return [*arguments.emulator.split(), str(file), *map(str, words)]

    def contents(folder: Path) -> dict[Path, bytes]:
        return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}

    os.environ["LC_ALL"] = "C.UTF-8"
    with tempfile.TemporaryDirectory() as scratch:
        world = Path(scratch, "Wëlt Ωμ")
        watcher = Terminal(command("navbake", SAMPLE / "world.toml", "-o", world, "--watch"))
        watcher.expect("Wëlt Ωμ")
        watcher.expect("watching for changes")
        watcher.type(CTRL_C)
        watcher.wait()
        whole = contents(world)

        # This bake would take minutes. Ctrl+C leaves the old world, and frees the lock for the next bake.
        bake = Terminal(command("navbake", SAMPLE / "hangar.glb", "-o", world, "--radius", 0.004, "--threads", 1))
        bake.expect("baking [")
        bake.type(CTRL_C)
        bake.wait()
        assert whole.items() <= contents(world).items(), "Ctrl+C spoilt the world"
        subprocess.run(command("navbake", SAMPLE / "world.toml", "-o", world), check=True, capture_output=True)
        assert contents(world) == whole, "The next bake left files of the one that was stopped"

        batch = Terminal(command("navquery", "batch", world, "--agent", "drone"))
        if arguments.emulator == "wine":
            batch.await_console()
        batch.type('{"op": "Ωμé"}\r')
        batch.expect("unknown op 'Ωμé'")
        batch.type(CTRL_C)
        batch.wait()
    return 0


if __name__ == "__main__":
    sys.exit(main())
