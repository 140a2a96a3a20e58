"""The whole `tailor-cli replay` process beside the NumPy reference, and its memory on a large group."""

import sys
import tempfile
from pathlib import Path

from harness import instruction_sets, report, shared_file, time_process

TARGETS = {"avx512": 100, "avx2": 30}


def main(cli: str) -> int:
    reference = shared_file("reference/tailor.py")
    met = True
    with tempfile.TemporaryDirectory() as folder:

        def make(persons: int, items: int) -> Path:
            path = Path(folder) / f"{persons}.csv"
            size = ["--persons", str(persons), "--items", str(items)]
            time_process([cli, "simulate", "--model", "3pl", "--method", "fixed", *size, "--save-answers", path], 1)
            return path

        answers = make(4000, 120)
        peer = time_process([sys.executable, reference, "replay", answers], 1).seconds
        print(f"4,000 x 120, NumPy and OpenBLAS: {peer:.2f} s")
        for isa in instruction_sets():
            ours = time_process([cli, "replay", answers, "--json"], 11, TAILOR_ISA=isa).seconds
            met &= report(f"{isa}, {1000 * ours:.1f} ms; times as fast", peer / ours, TARGETS.get(isa, 1))

        large = time_process([cli, "replay", make(100_000, 100), "--json"], 1)
        met &= report(f"100,000 x 100, {large.seconds:.2f} s; MB", large.megabytes, 500, at_least=False)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
