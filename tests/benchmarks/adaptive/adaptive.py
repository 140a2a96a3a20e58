"""The whole process of a simulated adaptive test against mirtCAT's testing alone, each on one thread."""

import sys

from harness import instruction_sets, report, time_process
from peers import mirtcat_rate

PERSONS, ITEMS, LENGTH = 50_000, 300, 20


def main(cli: str) -> bool:
    theirs = mirtcat_rate(ITEMS, LENGTH)
    print(f"mirtCAT: {theirs:.1f} examinees a second")
    options = f"--model 3pl --persons {PERSONS} --items {ITEMS} --method cat --length {LENGTH} --threads 1 --json"
    met = []
    for isa in instruction_sets():
        timing = time_process([cli, "simulate", *options.split()], TAILOR_ISA=isa)
        print(f"{isa}: {timing.seconds:.3f} s, {PERSONS / timing.seconds:.0f} a second, {timing.megabytes:.0f} MB")
        met.append(report(f"{isa}, times mirtCAT", PERSONS / timing.seconds / theirs, 2000))
    return met[0]


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
