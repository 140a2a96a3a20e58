"""Times every command on few answers to very many items. Ten times the answers may take fifteen times as long.

Usage: sparse.py TAILOR_CLI [--largest PERSONS] [--longest SECONDS] [NAME…]

A NAME picks the commands that contain it, or is "wide" or "limits".
Times are processor seconds on one thread, so they mean something on a busy machine too.
"""

import argparse
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Optional, Sequence

from harness import Usage, measure, report
from sparse_data import Design, draw, write_long, write_wide

MOST_GROWTH = 15
# What a refusal of a file just past the limits may take.
REFUSAL_SECONDS = 15
REFUSAL_MEGABYTES = 1500

COMMANDS = [
    "inspect", "convert", "item", "dif --group-column group", "calibrate", "score", "check", "assemble --length 30",
    "replay --method bayes", "replay --method cat", "replay --method short", "replay --method fixed",
    "compare --method bayes,cat,short,fixed",
]
# TAILOR's own products are over pairs of items, or all cells. They are timed, and held to no ratio.
UNBOUND_COMMANDS = ["replay --method tailor", "imply", "supermatrix"]
LADDERS = [
    [Design(4_000, 400), Design(40_000, 4_000), Design(400_000, 40_000)],
    [Design(4_000, 400, skewed=True, full_points=3), Design(40_000, 4_000, skewed=True, full_points=3),
     Design(400_000, 40_000, skewed=True, full_points=3)],
    [Design(12, 4_187, 4_187), Design(12, 41_871, 41_871)],
    [Design(100, 2_000, 1_000), Design(100, 20_000, 10_000)],
]


def in_other_process(work: Callable[[], None]) -> None:
    """A child's peak memory starts from its parent's, so this process must stay small."""
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join()


def run(cli: Sequence[str], command: str, path: Path, design: Design, repeats: int) -> Optional[Usage]:
    """The quickest of some runs, or None if the command refuses the file or is stopped."""
    name, *options = command.split()
    words = [*cli, name, str(path), *options, "--threads", "1"] + ["--partial-credit", "keep"] * (design.full_points > 1)
    usage = min((measure(words, os.environ) for _ in range(repeats)), key=lambda usage: usage.cpu_seconds)
    if usage.status == -signal.SIGXCPU:
        print(f"  {command:38} stopped after {usage.cpu_seconds:.0f} s", flush=True)
        return None
    if usage.status < 0:
        raise subprocess.CalledProcessError(usage.status, words)
    refusal = "" if usage.status == 0 else f"  refused: {usage.messages.strip().splitlines()[-1]}"
    print(f"  {command:38} {usage.cpu_seconds:8.3f} s {usage.megabytes:6.0f} MB{refusal}", flush=True)
    return usage if usage.status == 0 else None


def climb(cli: Sequence[str], folder: Path, ladder: Sequence[Design], commands: Sequence[str]) -> bool:
    met = True
    before: dict[str, Optional[Usage]] = {}
    for design in ladder:
        print(design)
        in_other_process(lambda: write_long(folder / "long.csv", draw(design)))
        for command in commands:
            usage = run(cli, command, folder / "long.csv", design, 3 if design is ladder[0] else 1)
            earlier, before[command] = before.get(command), usage
            if earlier is not None and command not in UNBOUND_COMMANDS:
                growth = usage.cpu_seconds / earlier.cpu_seconds if usage is not None else float("inf")
                met &= report("    growth", growth, MOST_GROWTH, at_least=False)
    return met


def read_wide(cli: Sequence[str], folder: Path) -> bool:
    met = True
    for design, missing in (Design(50_001, 4_000), b""), (Design(50_001, 4_000), b"NA"), (Design(12, 41_871, 41_871), b""):
        in_other_process(lambda: write_wide(folder / "wide.csv", design, draw(design), missing))
        print(f"{design}, wide, in {(folder / 'wide.csv').stat().st_size / 1e6:.0f} MB")
        met &= run(cli, "inspect", folder / "wide.csv", design, 1) is not None
    return met


def refuse(cli: Sequence[str], folder: Path) -> bool:
    met = True
    for design in Design(1_000_000, 60_000, 31), Design(100_000, 70_000), Design(1_100_000, 1_000, 3):
        in_other_process(lambda: write_long(folder / "long.csv", draw(design)))
        usage = measure([*cli, "inspect", folder / "long.csv", "--threads", "1"], os.environ)
        print(f"{design}: {usage.messages.strip()}")
        met &= usage.status == 1 and "limit" in usage.messages
        met &= report("  seconds", usage.cpu_seconds, REFUSAL_SECONDS, at_least=False)
        met &= report("  megabytes", usage.megabytes, REFUSAL_MEGABYTES, at_least=False)
    return met


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("cli")
    parser.add_argument("--largest", type=int, default=400_000)
    parser.add_argument("--longest", type=int, default=200)
    parser.add_argument("names", nargs="*")
    options = parser.parse_intermixed_args()
    cli = ["prlimit", f"--cpu={options.longest}:", "--core=0", options.cli]
    commands = [command for command in COMMANDS + UNBOUND_COMMANDS
                if not options.names or any(name in command for name in options.names)]

    met = True
    with tempfile.TemporaryDirectory() as name:
        for ladder in LADDERS if commands else []:
            met &= climb(cli, Path(name), [design for design in ladder if design.persons <= options.largest], commands)
        for part, work in ("wide", read_wide), ("limits", refuse):
            if not options.names or part in options.names:
                met &= work(cli, Path(name))
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
