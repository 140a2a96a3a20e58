"""The whole process of a simulated adaptive test with three abilities against mirtCAT's testing alone, on one bank."""

import math
import random
import sys
import tempfile
from pathlib import Path

from harness import instruction_sets, report, time_process
from peers import find_rscript, run_r

PERSONS, PEER_PERSONS, ITEMS, LENGTH = 20_000, 60, 300, 20
CORRELATION = 0.6


def write_bank(path: Path) -> None:
    """Three content areas of 3PL items. The first ability is the areas' mean, and the others are contrasts of them."""
    general, rest = math.sqrt((1 + 2 * CORRELATION) / 3), math.sqrt(1 - CORRELATION)
    contrasts = [(1 / math.sqrt(2), 1 / math.sqrt(6)), (-1 / math.sqrt(2), 1 / math.sqrt(6)), (0, -2 / math.sqrt(6))]
    draws = random.Random(1)
    lines = ["item,a1,a2,a3,d,g"]
    for item in range(ITEMS):
        slope = 1.7 * math.exp(draws.gauss(0, 0.3))
        second, third = (slope * rest * weight for weight in contrasts[item % 3])
        lines.append(f"I{item + 1},{slope * general:.4f},{second:.4f},{third:.4f},{-slope * draws.gauss(0, 1):.4f},0.2")
    path.write_text("\n".join(lines) + "\n")


def main(cli: str) -> bool:
    met = []
    with tempfile.TemporaryDirectory() as folder:
        bank = Path(folder) / "bank.csv"
        write_bank(bank)
        theirs = run_r(find_rscript("mirtCAT"), "adaptive/mirtcat-abilities.R", bank, PEER_PERSONS, LENGTH)[0]
        print(f"mirtCAT: {theirs:.1f} examinees a second")
        options = f"--persons {PERSONS} --method cat --length {LENGTH} --threads 1 --json"
        for isa in instruction_sets():
            timing = time_process([cli, "simulate", "--bank", bank, *options.split()], TAILOR_ISA=isa)
            print(f"{isa}: {timing.seconds:.3f} s, {PERSONS / timing.seconds:.0f} a second, {timing.megabytes:.0f} MB")
            met.append(report(f"{isa}, times mirtCAT", PERSONS / timing.seconds / theirs, 1000))
    return met[0]


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
