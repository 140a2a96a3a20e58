"""The whole `calibrate` process on items of five categories against mirt's whole process, both on one thread."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, TypeVar

from harness import report
from peers import find_rscript, run_r

Outcome = TypeVar("Outcome")
MIRT_NAMES = {"grm": "graded", "gpcm": "gpcm"}


def measure(work: Callable[[], Outcome]) -> tuple[float, Outcome]:
    """The processor time of the processes that `work` runs, which other load disturbs less than the clock's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    outcome = work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, outcome


def compare(cli: str, rscript: str, model: str, answers: Path) -> bool:
    simulation = f"--model {model} --categories 5 --persons 5000 --items 40 --method fixed"
    subprocess.run([cli, "simulate", *simulation.split(), "--save-answers", answers], check=True, capture_output=True)
    command = [cli, "calibrate", str(answers), "--partial-credit", "keep", "--model", model, "--threads", "1", "--json"]

    seconds, (_, theirs) = measure(lambda: run_r(rscript, "calibrate/mirt.R", answers, MIRT_NAMES[model]))
    ours = json.loads(subprocess.check_output([*command, "--no-prior"], stderr=subprocess.DEVNULL))["log_likelihood"]
    print(f"{model}: mirt takes {seconds:.2f} s, and reaches {theirs:.3f}; Tailor reaches {ours:.3f}")
    met = report(f"{model}, log-likelihood short of mirt's", theirs - ours, 0.05, at_least=False)

    variants: dict[str, list[str]] = {"priors": [], "no priors": ["--no-prior"]}
    for label, options in variants.items():
        runs = [measure(lambda: subprocess.run([*command, *options], check=True, capture_output=True)) for _ in range(15)]
        own = statistics.median(run[0] for run in runs)
        met &= report(f"{model}, {label}, {1000 * own:.1f} ms, times mirt", seconds / own, 200)
    return met


def main(cli: str) -> bool:
    rscript = find_rscript("mirt")
    with tempfile.TemporaryDirectory() as folder:
        return all([compare(cli, rscript, model, Path(folder, f"{model}.csv")) for model in MIRT_NAMES])


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
