"""The search for forms against the known optima and bounds, and beside CBC, each on one thread.

Every form is checked against the files here, and its information recomputed. Tailor's time is that of its whole process.
"""

import csv
import json
import math
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

from harness import Command, report, shared_file

ABILITIES = (-2, -1, 0, 1, 2)
SEEDS = range(101, 111)
CBC_SECONDS = 10

Row = dict[str, str]


def read(name: str) -> list[Row]:
    with shared_file(f"data/peers/assembly/{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def run(command: Command) -> tuple[str, float]:
    """The output of a process, and its seconds of CPU."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def information(item: Row, theta: float) -> float:
    a, b, c = (float(item[key]) for key in "abc")
    rise = 1 / (1 + math.exp(-a * (theta - b)))
    right = c + (1 - c) * rise
    return (a * rise) ** 2 * (1 - right) / right


def weight(item: Row, rule: Row) -> float:
    if rule["attribute"] == "length":
        return 1
    return float(item[rule["attribute"]]) if rule["value"] == "sum" else float(item[rule["attribute"]] == rule["value"])


def judge(size: int, forms: list[list[str]]) -> float:
    """The least information of forms that meet every rule."""
    bank = {item["item"]: item for item in read(f"bank{size}")}
    assert len({name for form in forms for name in form}) == sum(map(len, forms)), "forms share an item"
    for form in forms:
        for rule in read("constraints"):
            assert float(rule["min"]) <= sum(weight(bank[name], rule) for name in form) <= float(rule["max"]), rule
        assert not any(set(pair.values()) <= set(form) for pair in read(f"enemies{size}")), "enemies meet"
    return min(sum(information(bank[name], theta) for name in form) for form in forms for theta in ABILITIES)


def assemble(cli: str, size: int, n_forms: int, seed: int) -> tuple[float, float]:
    """The least information with default settings, and the seconds."""
    folder = shared_file("data/peers/assembly")
    output, seconds = run([
        cli, "assemble", "--bank", folder / f"bank{size}.csv", "--blueprint", folder / "constraints.csv",
        "--enemies", folder / f"enemies{size}.csv", f"--abilities={','.join(map(str, ABILITIES))}",
        f"--forms={n_forms}", f"--seed={seed}", "--threads=1", "--json",
    ])
    return judge(size, [form["items"] for form in json.loads(output)["forms"]]), seconds


def write_programme(size: int, n_forms: int) -> str:
    """The usual model, with a binary variable for each item and form, in the LP format."""
    bank = read(f"bank{size}")
    rows = []
    for form in range(n_forms):
        for theta in ABILITIES:
            rows.append("\n + ".join(f"{information(item, theta):.9f} {item['item']}_{form}" for item in bank) + " - z >= 0")
        for rule in read("constraints"):
            total = "\n + ".join(f"{weight(item, rule):g} {item['item']}_{form}" for item in bank if weight(item, rule))
            rows += [f"{total} >= {rule['min']}", f"{total} <= {rule['max']}"]
        rows += [" + ".join(f"{name}_{form}" for name in pair.values()) + " <= 1" for pair in read(f"enemies{size}")]
    variables = [[f"{item['item']}_{form}" for form in range(n_forms)] for item in bank]
    rows += [" + ".join(copies) + " <= 1" for copies in variables]
    named = [f"r{number}: {row}" for number, row in enumerate(rows)]
    return "\n".join(["Maximize", "least: z", "Subject To", *named, "Binary", *map(" ".join, variables), "End", ""])


def solve_with_cbc(size: int, n_forms: int) -> tuple[float, float]:
    """CBC's best least information, which is 0 if it has no solution, and its seconds."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "forms.lp"
        path.write_text(write_programme(size, n_forms))
        output, seconds = run(["cbc", path, "timeMode", "cpu", "seconds", str(CBC_SECONDS), "solve"])
    found = re.search(r"Objective value:\s+(\S+)", output)
    return abs(float(found.group(1))) if found else 0, seconds


def main(cli: str) -> bool:
    met = []
    for problem in read("best"):
        size, n_forms, bound = int(problem["items"]), int(problem["forms"]), float(problem["upper_bound"])
        levels, times = zip(*(assemble(cli, size, n_forms, seed) for seed in SEEDS))
        print(f"{problem['problem']}: {100 * (1 - mean(levels) / bound):.2f}% short on average, in {median(times):.3f} s")
        met.append(report("  per cent short, worst seed", 100 * (1 - min(levels) / bound), 0.5 if n_forms == 1 else 1.2, False))
        if n_forms > 1 and shutil.which("cbc") is None:
            print("  CBC is not installed")
        elif n_forms > 1:
            level, seconds = solve_with_cbc(size, n_forms)
            print(f"  CBC: {100 * (1 - level / bound):.2f}% short, in {seconds:.1f} s")
            met.append(report("  information, worst seed against CBC's", min(levels), level))
            met.append(report("  times as fast", min(seconds, CBC_SECONDS) / median(times), 50))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
