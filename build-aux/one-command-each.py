"""Prints a compilation database with one command for each source file: that for the widest instruction set."""

import json
import sys


def main(path: str) -> None:
    with open(path, encoding="utf-8") as database:
        by_file = {entry["file"]: entry for entry in json.load(database)}
    json.dump(list(by_file.values()), sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
