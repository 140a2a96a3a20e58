"""Writes files of few answers from each person to very many items, drawn from the graded 2PL."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

Whole = npt.NDArray[np.int64]


class Design(NamedTuple):
    persons: int
    items: int
    answers: int = 30  # From each person. Where a few items are popular, repeats among them are dropped.
    skewed: bool = False  # An item's popularity falls as one over its rank.
    full_points: int = 1

    def __str__(self) -> str:
        kind = (", skewed" if self.skewed else "") + (", partial credit" if self.full_points > 1 else "")
        return f"{self.persons:,} x {self.items:,}, {self.answers:,} each{kind}"


class Cells(NamedTuple):
    persons: Whole  # Rising.
    items: Whole
    points: Whole


def draw(design: Design, seed: int = 1) -> Cells:
    random = np.random.default_rng(seed)
    size = design.persons * design.answers
    if design.answers == design.items:
        items = np.arange(size) % design.items
    elif design.skewed:
        popularity = 1 / (10 + random.permutation(design.items))
        items = random.choice(design.items, size, p=popularity / popularity.sum())
    else:
        items = random.integers(design.items, size=size)
    persons, items = np.divmod(np.unique(np.arange(size) // design.answers * design.items + items), design.items)

    abilities = random.normal(size=design.persons)
    slopes = random.lognormal(0.2, 0.3, design.items)
    difficulties = random.normal(size=design.items)
    latent = slopes[items] * (abilities[persons] - difficulties[items]) + random.logistic(size=len(items))
    thresholds = 1.2 * (np.arange(design.full_points) - (design.full_points - 1) / 2)
    return Cells(persons, items, np.searchsorted(thresholds, latent))


def write_long(path: Path, cells: Cells) -> None:
    """With a column `group` that parts the persons in two."""
    with path.open("w") as file:
        file.write("person,group,item,resp\n")
        for first in range(0, len(cells.items), 100_000):
            rows = zip(*(column[first:first + 100_000].tolist() for column in cells))
            file.write("".join([f"p{person},{'ab'[person % 2]},q{item},{points}\n" for person, item, points in rows]))


def write_wide(path: Path, design: Design, cells: Cells, missing: bytes = b"") -> None:
    starts = np.searchsorted(cells.persons, np.arange(design.persons + 1)).tolist()
    gap = b"," + missing
    with path.open("wb") as file:
        file.write(b"id" + b"".join(b",q%d" % item for item in range(design.items)) + b"\n")
        for person in range(design.persons):
            own = slice(starts[person], starts[person + 1])
            parts, written = [b"p%d" % person], 0
            for item, points in zip(cells.items[own].tolist(), cells.points[own].tolist()):
                parts.append(gap * (item - written) + b",%d" % points)
                written = item + 1
            file.write(b"".join(parts) + gap * (design.items - written) + b"\n")
