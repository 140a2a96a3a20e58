"""A 40-item form of medical100, chosen on some persons and judged here on the others."""

import csv
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean, stdev

from harness import report, shared_file

LENGTH, CUT = 40, 60
SPLITS = range(101, 121)


def judge_split(cli: str, header: list[str], choosers: list[list[str]], judges: list[list[str]]) -> tuple[float, float]:
    """The share of the judges who get the whole test's decision, and what Tailor foretold."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "choosers.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([header, *choosers])
        command = [cli, "assemble", str(path), f"--length={LENGTH}", f"--cut={CUT}", "--json"]
        result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    form = result["forms"][0]
    columns = [header.index(name) for name in form["items"]]
    same = [(sum(row[c] == "1" for c in columns) >= form["cut"]) == (row[1:].count("1") >= CUT) for row in judges]
    return mean(same), result["decision_agreement"]


def main(cli: str) -> bool:
    with shared_file("data/responses/medical100.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    met = []
    for share in (0.5, 0.8):
        n = round(share * len(rows))
        orders = (random.Random(split).sample(rows, len(rows)) for split in SPLITS)
        found, foretold = zip(*(judge_split(cli, header, order[:n], order[n:]) for order in orders))
        print(f"Chosen on {n} persons: Tailor foretold {100 * mean(foretold):.2f}%; the splits' SD is {100 * stdev(found):.2f}")
        met.append(report("  per cent with the same decision", 100 * mean(found), 94.5))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
