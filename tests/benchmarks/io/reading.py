"""Reading a 100 MB CSV file, beside a bare libcsv pass over it: whole processes, on one thread."""

import random
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterator

from harness import report, time_process

SIZE = 100_000_000
N_ITEMS = 100
NAMES = [f"Q{item + 1}" for item in range(N_ITEMS)]


def choose(draw: random.Random, cells: list[str], keys: list[str]) -> list[str]:
    """One person's choices. They know some of the keys, since Tailor asks about a key that the answers do not bear out."""
    known = draw.random()
    return [key if draw.random() < known else draw.choice(cells) for key in keys]


def wide(cells: list[str], key: bool = False) -> Iterator[str]:
    draw = random.Random(1)
    keys = draw.choices(cells, k=N_ITEMS)
    patterns = [",".join(choose(draw, cells, keys) if key else draw.choices(cells, k=N_ITEMS)) for _ in range(5000)]
    yield f"id,{','.join(NAMES)}\n"
    if key:
        yield f"KEY,{','.join(keys)}\n"
    for person in range(1, SIZE):
        yield f"P{person},{draw.choice(patterns)}\n"


def long() -> Iterator[str]:
    draw = random.Random(1)
    yield "id,item,resp\n"
    for person in range(1, SIZE):
        yield "".join([f"P{person},{name},{draw.getrandbits(1)}\n" for name in NAMES])


FORMS: dict[str, Callable[[], Iterator[str]]] = {
    "0 and 1": lambda: wide(["0", "1"]),
    "0 and 1, a tenth missing": lambda: wide(["0"] * 4 + ["1"] * 5 + [""]),
    "TRUE and FALSE": lambda: wide(["TRUE", "FALSE"]),
    "choices with a key": lambda: wide(list("ABCD"), key=True),
    "long": long,
}


def write(path: Path, lines: Iterator[str]) -> None:
    with path.open("w", encoding="ascii") as file:
        size = 0
        while size < SIZE:
            size += file.write(next(lines))


def main(program: str) -> int:
    met = True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "answers.csv"
        for name, lines in FORMS.items():
            write(path, lines())
            bare = time_process([program, "bare", path], 3)
            ours = time_process([program, "1", path], 3)
            print(f"{name}: libcsv {bare.seconds:.3f} s; Tailor {ours.seconds:.3f} s, {ours.megabytes:.0f} MB")
            most = 2 if name == "long" else 1.5  # A long file has three cells, and two labels to match, for each answer.
            met &= report("  time over libcsv's", ours.seconds / bare.seconds, most, at_least=False)
            met &= report("  memory over the file's size", ours.megabytes * 2**20 / SIZE, 2, at_least=False)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
