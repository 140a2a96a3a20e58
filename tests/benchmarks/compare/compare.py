"""Compare beside release 1.0.0, on answers with one ability.

Usage: compare.py speed|precision TAILOR_CLI [PERSONSxITEMS…]

TAILOR_RELEASE_CLI names the tailor-cli of 1.0.0. "speed" times both as whole processes, on one thread and on all.
"precision" repeats both with other seeds, and holds the spread of each validity and each worth against that of 1.0.0.
"""

import json
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import report, skip, time_process

SPEED_SHAPES = ["2392x100", "110000x28", "300x40", "1000x300", "20000x60"]
PRECISION_SHAPES = ["2392x100", "30000x28"]
SPEED_UP = 4
N_SEEDS = 12
# With 12 seeds, the pooled ratio of two equal spreads stays below this in about 19 of 20 tries.
SPREAD_RATIO = 1.35


def simulate(cli: str, shape: str, folder: Path) -> Path:
    persons, items = shape.split("x")
    path = folder / f"{shape}.csv"
    options = f"--model 3pl --method fixed --seed 496 --persons {persons} --items {items} --save-answers"
    subprocess.run([cli, "simulate", *options.split(), str(path)], check=True, capture_output=True)
    return path


def processor_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def speed(cli: str, release: str, path: Path) -> bool:
    alone = [processor_seconds([each, "compare", str(path), "--threads", "1"]) for each in (release, cli)]
    together = [time_process([each, "compare", path], repeats=1).seconds for each in (release, cli)]
    print(f"{path.stem}: {alone[1]:.2f} s of processor time against {alone[0]:.2f}", end="; ")
    print(f"{together[1]:.2f} s on all threads against {together[0]:.2f}")
    return report(f"{path.stem}: times as fast as 1.0.0, by processor time", alone[0] / alone[1], SPEED_UP)


def repeat(cli: str, path: Path) -> dict[tuple[str, str], list[float]]:
    """The values that the seeds give, by column and method. Only those are kept that vary and are always given."""
    values: dict[tuple[str, str], list[float]] = {}
    for seed in range(1, N_SEEDS + 1):
        output = subprocess.run([cli, "compare", str(path), "--json", "--seed", str(seed)], check=True, capture_output=True)
        for row in json.loads(output.stdout)["methods"]:
            for column in ("validity", "equivalent_length"):
                if row[column] is not None:
                    values.setdefault((column, row["method"]), []).append(row[column])
    return {key: each for key, each in values.items() if len(each) == N_SEEDS and statistics.stdev(each) > 0}


def precision(cli: str, release: str, path: Path) -> bool:
    old, new = repeat(release, path), repeat(cli, path)
    ratios: dict[str, list[float]] = {"validity": [], "equivalent_length": []}
    for key in sorted(old.keys() & new.keys()):
        spreads = [statistics.stdev(values[key]) for values in (new, old)]
        means = [statistics.mean(values[key]) for values in (new, old)]
        ratios[key[0]].append(math.log(spreads[0] / spreads[1]))
        print(f"{path.stem}, {key[0]} of {key[1]}: {means[0]:.4f} ± {spreads[0]:.4f} against {means[1]:.4f} ± {spreads[1]:.4f}")
    met = [
        report(f"{path.stem}: spread of {column} over that of 1.0.0", math.exp(statistics.mean(logs)), SPREAD_RATIO, False)
        for column, logs in ratios.items()
    ]
    return all(met)


def main() -> bool:
    release = os.environ.get("TAILOR_RELEASE_CLI") or skip("TAILOR_RELEASE_CLI does not name the tailor-cli of 1.0.0")
    study, shapes = {"speed": (speed, SPEED_SHAPES), "precision": (precision, PRECISION_SHAPES)}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        met = [study(sys.argv[2], release, simulate(sys.argv[2], shape, Path(scratch))) for shape in sys.argv[3:] or shapes]
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
