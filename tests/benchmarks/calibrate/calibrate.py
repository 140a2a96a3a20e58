"""The whole `calibrate` process, standard errors and abilities included, against mirt's fit alone, on one thread."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import instruction_sets, report, time_process
from peers import find_rscript, run_r


def compare(cli: str, rscript: str, model: str, answers: Path) -> bool:
    simulation = f"--model {model} --persons 5000 --items 80 --method fixed"
    subprocess.run([cli, "simulate", *simulation.split(), "--save-answers", answers], check=True, capture_output=True)
    command = [cli, "calibrate", str(answers), "--model", model, "--threads", "1", "--json"]

    seconds, theirs = run_r(rscript, "calibrate/mirt.R", answers, model.upper())
    ours = json.loads(subprocess.run([*command, "--no-prior"], check=True, capture_output=True).stdout)
    print(f"{model}: mirt takes {seconds:.2f} s, and reaches {theirs:.3f}; Tailor reaches {ours['log_likelihood']:.3f}")
    met = report(f"{model}, log-likelihood short of mirt's", theirs - ours["log_likelihood"], 0.05, at_least=False)

    for isa in instruction_sets():
        variants: dict[str, list[str]] = {"priors": [], "no priors": ["--no-prior"]}
        for label, options in variants.items():
            timing = time_process([*command, *options], 9, TAILOR_ISA=isa)
            met &= report(f"{model}, {isa}, {label}, {1000 * timing.seconds:.1f} ms, times mirt", seconds / timing.seconds, 25)
    return met


def main(cli: str) -> bool:
    rscript = find_rscript("mirt")
    with tempfile.TemporaryDirectory() as folder:
        return all([compare(cli, rscript, model, Path(folder, f"{model}.csv")) for model in ("2pl", "3pl")])


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
