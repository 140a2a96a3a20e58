"""The whole `calibrate --dimensions 3` process against the processor time of mirt's fit alone, on one thread."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import instruction_sets, report, time_process
from peers import find_rscript, run_r


def main(cli: str) -> bool:
    rscript = find_rscript("mirt")
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.csv")
        simulation = "--model 2pl --areas 3 --persons 2000 --items 60 --method fixed"
        subprocess.run([cli, "simulate", *simulation.split(), "--save-answers", answers], check=True, capture_output=True)
        command = [cli, "calibrate", str(answers), "--model", "2pl", "--dimensions", "3", "--threads", "1", "--json"]

        seconds, theirs = run_r(rscript, "abilities/mirt.R", answers)
        ours = json.loads(subprocess.run([*command, "--no-prior"], check=True, capture_output=True).stdout)["log_likelihood"]
        print(f"mirt takes {seconds:.2f} s, and reaches {theirs:.1f} on its grid; Tailor reaches about {ours:.1f}")
        timings = {isa: time_process(command, 9, TAILOR_ISA=isa).seconds for isa in instruction_sets()}
        return all([report(f"{isa}, {1000 * time:.0f} ms, times mirt", seconds / time, 50) for isa, time in timings.items()])


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
