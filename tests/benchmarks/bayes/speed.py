"""The Bayesian method, learning the items as it goes, against mirtCAT, which is handed them. One thread each."""

import sys

from harness import Timing, instruction_sets, report, time_process
from peers import mirtcat_rate

PERSONS, ITEMS, LENGTH = 5_000, 100, 20


def simulate(cli: str, options: str, isa: str) -> Timing:
    return time_process([cli, "simulate", "--method", "bayes", "--threads", "1", "--json", *options.split()], TAILOR_ISA=isa)


def main(cli: str) -> bool:
    widest = instruction_sets()[0]
    for answers in (f"--model 3pl --length {LENGTH}", "--errorless"):
        for persons in (2_000, 20_000, 200_000):
            timing = simulate(cli, f"{answers} --persons {persons} --items {ITEMS}", widest)
            print(f"{answers}, {persons} persons: {timing.seconds:.3f} s, {timing.megabytes:.0f} MB")

    theirs = mirtcat_rate(ITEMS, LENGTH)
    print(f"mirtCAT: {theirs:.1f} examinees a second")
    design = f"--model 3pl --persons {PERSONS} --items {ITEMS} --length {LENGTH}"
    seconds = {isa: simulate(cli, design, isa).seconds for isa in instruction_sets()}
    return all([report(f"{isa}, {time:.3f} s, times mirtCAT", PERSONS / time / theirs, 300) for isa, time in seconds.items()])


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
