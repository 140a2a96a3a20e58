"""The whole `check` process on medical100, against mirt's calibration, S-X², infit and Q3, on one thread."""

import sys
from pathlib import Path

from harness import report, shared_file, time_process
from peers import ONE_THREAD, find_rscript


def main(cli: str) -> bool:
    answers = shared_file("data/responses/medical100.csv")
    script = Path(__file__).with_name("mirt.R")
    theirs = time_process([find_rscript("mirt"), script, answers, "2PL"], 1, **ONE_THREAD).seconds
    print(f"mirt takes {theirs:.1f} s with the 2PL")

    met = True
    for model in ("2pl", "auto"):
        ours = time_process([cli, "check", answers, "--model", model, "--threads", "1", "--json"], 9).seconds
        met &= report(f"model {model}, {1000 * ours:.0f} ms, times mirt", theirs / ours, 100)
    return met


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
