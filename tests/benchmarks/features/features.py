"""Every command, method and export of tailor-cli as a whole process, at usual and odd sizes.

Usage: features.py times|stops TAILOR_CLI [PATTERN]

"times" prints Markdown tables of seconds, of growth with the persons, and of the instruction sets. It fails if a command
runs long without saying so. "stops" interrupts each command in mid-run, and fails if one is slow to end. PATTERN is a
regular expression that chooses features by name.
"""

import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterable, NamedTuple, Optional, Sequence

from harness import instruction_sets, report

LONG_SECONDS = 10  # A command that takes longer must have said so.
PATIENCE_SECONDS = 2  # One that has said so is interrupted after this.
STOP_SECONDS = 0.1
WARNING = b"may take"

# Slips, uneven guessing and skewed abilities: no method assumes them, and no other benchmark has them.
POPULATION = (
    "--model 4pl --ability skewed --difficulty uniform --difficulty-sd 1.3 --discrimination 1.3 "
    "--discrimination-spread 0.4 --guessing 0.15 --guessing-spread 0.1 --seed 8128"
)


class Shape(NamedTuple):
    persons: int
    items: int
    missing: float = 0

    def __str__(self) -> str:
        return f"{self.persons:,} × {self.items:,}" + (f", {self.missing:.0%} missing" if self.missing else "")


USUAL = Shape(2_000, 100)
SHAPES = [Shape(30, 20), USUAL, Shape(20_000, 100), Shape(20, 2_000), Shape(200_000, 10), Shape(2_000, 100, 0.7)]
GROWING = [USUAL, Shape(20_000, 100), Shape(200_000, 100)]

# Exports are timed on the quickest method, so that they are most of what is measured.
QUICK = "replay answers.csv --method fixed"
FEATURES = {
    "convert": "convert answers.csv",
    "inspect": "inspect answers.csv --json",
    "imply": "imply answers.csv",
    "imply, JSON": "imply answers.csv --json",
    **{
        f"replay, {method}": f"replay answers.csv --method {method} --json"
        for method in ("tailor", "bayes", "cat", "short", "fixed")
    },
    "replay, supermatrix route": "replay answers.csv --route supermatrix --json",
    "simulate, cat": "simulate {simulation} --method cat --json",
    "simulate, errorless": "simulate --persons {persons} --items {items} --method bayes --errorless --json",
    "calibrate": "calibrate answers.csv --json",
    **{f"calibrate, {model}": f"calibrate answers.csv --model {model} --json" for model in ("rasch", "2pl", "3pl")},
    **{
        f"efficiency, {method}": f"efficiency answers.csv --y odd --x even --method {method} --json"
        for method in ("scores", "items", "quick")
    },
    "efficiency, chosen items": "efficiency answers.csv --y discriminating --json",
    "check": "check answers.csv --json",
    "score": "score answers.csv --json",
    "assemble": "assemble answers.csv --json",
    "equate": "equate answers.csv answers.csv --groups equivalent --json",
    "compare": "compare answers.csv --json",
    "compare, simulated": "compare {simulation} --json",
    "study, 10 runs of bayes": "study {simulation} --method bayes --replications 10 --json",
    "log": f"{QUICK} --log log.csv",
    "table of persons": f"{QUICK} --table persons --csv persons.csv",
    **{f"figure, {kind.upper()}": f"{QUICK} --plot figure.{kind}" for kind in ("png", "svg", "pdf")},
    "save": f"{QUICK} --save saved.tailor",
    "reopen and report": "report project.tailor --out report.pdf",
    **{f"supermatrix, {kind.upper()}": f"supermatrix answers.csv --plot matrix.{kind}" for kind in ("png", "svg", "pdf")},
}


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    warned: bool
    refused: bool
    stop_seconds: Optional[float]  # From the interruption to the end, if there was one.

    @property
    def finished(self) -> bool:
        return self.stop_seconds is None and not self.refused

    @property
    def silently_long(self) -> bool:
        return self.seconds > LONG_SECONDS and not self.warned

    def __str__(self) -> str:
        if self.finished:
            return f"{self.seconds:.3f}" if self.seconds < 1 else f"{self.seconds:.2f}"
        return "refused" if self.refused else "says it is long" if self.warned else "LONG, UNSAID"


class Bench:
    """Runs the features in a folder for each shape, which holds its answers and a saved project."""

    def __init__(self, cli: str, root: str, pattern: str) -> None:
        self.cli = cli
        self.root = Path(root)
        self.features = [name for name in FEATURES if re.search(pattern, name)]
        self.timed: dict[tuple[str, Shape, str], Outcome] = {}

    def command(self, template: str, shape: Shape) -> list[str]:
        simulation = f"{POPULATION} --persons {shape.persons} --items {shape.items} --missing-share {shape.missing}"
        return [self.cli, *template.format(simulation=simulation, **shape._asdict()).split()]

    def folder(self, shape: Shape) -> Path:
        folder = self.root / "-".join(map(str, shape))
        if not folder.exists():
            folder.mkdir()
            for step in ("simulate {simulation} --method fixed --save-answers answers.csv", f"{QUICK} --save project.tailor"):
                subprocess.run(self.command(step, shape), cwd=folder, check=True, capture_output=True)
        return folder

    def run(self, feature: str, shape: Shape, isa: str = "", limit: float = LONG_SECONDS) -> Outcome:
        """One run, which is interrupted after some seconds."""
        command, folder = self.command(FEATURES[feature], shape), self.folder(shape)
        environment = dict(os.environ, LC_ALL="C.UTF-8", **({"TAILOR_ISA": isa} if isa else {}))
        messages, interrupted = b"", None
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
            assert child.stderr is not None
            while True:
                due = started + (min(limit, PATIENCE_SECONDS) if WARNING in messages else limit)
                if not select.select([child.stderr], [], [], None if interrupted else max(due - time.perf_counter(), 0))[0]:
                    interrupted = time.perf_counter()
                    os.kill(child.pid, signal.SIGINT)
                elif news := os.read(child.stderr.fileno(), 65536):
                    messages += news
                else:
                    break
            _, status, usage = os.wait4(child.pid, 0)
            ended = time.perf_counter()
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1) and not interrupted:
            sys.exit(f"{' '.join(command)} failed:\n{messages.decode(errors='replace')}")
        refused = child.returncode == 1 and not interrupted
        return Outcome(ended - started, usage.ru_maxrss / 1024, WARNING in messages, refused, interrupted and ended - interrupted)

    def time(self, feature: str, shape: Shape, isa: str = "") -> Outcome:
        """The median of three runs, or one run of a slow command."""
        if (feature, shape, isa) not in self.timed:
            runs = [self.run(feature, shape, isa)]
            if runs[0].seconds < 0.3:
                runs += [self.run(feature, shape, isa) for _ in range(2)]
            self.timed[feature, shape, isa] = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
        return self.timed[feature, shape, isa]


def print_table(title: str, heads: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| Feature | {' | '.join(map(str, heads))} |\n|---|{'--:|' * len(heads)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def growth(bench: Bench, feature: str) -> list[str]:
    """How time and memory multiply with each tenfold of persons, and then what the most persons take."""
    runs = [bench.time(feature, shape) for shape in GROWING]
    steps = [
        f"{more.seconds / fewer.seconds:.1f}, {more.megabytes / fewer.megabytes:.1f}" if fewer.finished and more.finished else ""
        for fewer, more in zip(runs, runs[1:])
    ]
    return [*steps, str(runs[-1]), f"{runs[-1].megabytes:.0f}"]


def times(bench: Bench) -> bool:
    print_table(
        f"Seconds on {len(os.sched_getaffinity(0))} threads, by persons × items",
        SHAPES,
        ([name, *(bench.time(name, shape) for shape in SHAPES)] for name in bench.features),
    )
    print_table(
        f"Growth in time and in memory, with {USUAL.items} items",
        [*(f"To {shape.persons:,} persons" for shape in GROWING[1:]), "Seconds there", "MB there"],
        ([name, *growth(bench, name)] for name in bench.features),
    )
    print_table(
        f"Seconds at {USUAL}, by instruction set",
        instruction_sets(),
        ([name, *(bench.time(name, USUAL, isa) for isa in instruction_sets())] for name in bench.features),
    )
    print()
    return report("Long runs that did not say so", sum(run.silently_long for run in bench.timed.values()), 0, False)


def stops(bench: Bench) -> bool:
    shapes = [shape for shape in SHAPES if shape.persons * shape.items > 10**6 or shape.items > 1000]
    slowest = 0.0

    def worst_stop(feature: str, shape: Shape) -> str:
        nonlocal slowest
        whole = bench.run(feature, shape, limit=1)
        shares = (0.2, 0.5, 0.8) if whole.seconds > STOP_SECONDS else ()
        runs = [whole, *(bench.run(feature, shape, limit=share * min(whole.seconds, 1)) for share in shares)]
        worst = max(run.stop_seconds or 0 for run in runs)
        slowest = max(slowest, worst)
        return f"{1000 * worst:.0f}" if worst else ""

    print_table(
        "The most milliseconds from an interruption to the end; empty where the command ends first",
        shapes,
        ([name, *(worst_stop(name, shape) for shape in shapes)] for name in bench.features),
    )
    print()
    return report("Seconds to the slowest stop", slowest, STOP_SECONDS, False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        chosen = Bench(str(Path(sys.argv[2]).resolve()), scratch, "".join(sys.argv[3:]))
        sys.exit(0 if {"times": times, "stops": stops}[sys.argv[1]](chosen) else 1)
