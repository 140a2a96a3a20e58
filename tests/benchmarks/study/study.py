"""Studies: their speed beside the NumPy reference, their memory, and the same outcomes by every route.

Usage: study.py speed|memory|identity TAILOR_CLI
"""

import csv
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import instruction_sets, report, shared_file, skip, time_process

PRESET = ["study", "--preset", "cudeck-1979"]
ROW_BYTES = 88  # The eleven outcomes of an errorless run.


def speed(cli: str) -> bool:
    def seconds(replications: int, threads: int, **variables: str) -> float:
        options = ["--replications", str(replications), "--threads", str(threads), "--json"]
        return time_process([cli, *PRESET, *options], 5, **variables).seconds

    one, two = seconds(20000, 1), seconds(20000, 2)
    print(f"20,000 replications: {one:.3f} s on one thread, {two:.3f} s on two")
    met = report("Two threads against one", one / two, 1.8)

    reference = time_process([sys.executable, shared_file("reference/tailor.py"), "paper", "1000"], 1).seconds
    print(f"1,000 replications in the reference: {reference:.2f} s")
    for name in instruction_sets():
        one, two = seconds(1000, 1, TAILOR_ISA=name), seconds(1000, 2, TAILOR_ISA=name)
        print(f"{name}: {one:.4f} s on one thread ({reference / one:.0f} times), {two:.4f} s on two")
        if name != "portable":
            met &= report(f"{name}, two threads, against the reference", reference / two, 100)
    return met


def memory(cli: str) -> bool:
    def megabytes(replications: int, *options: str) -> float:
        design = ["study", "--persons", "10", "--items", "10", "--replications", str(replications)]
        return time_process([cli, *design, "--json", *options], 1).megabytes

    met = True
    with tempfile.TemporaryDirectory() as folder:
        saving = ["--out", f"{folder}/study.tailor", "--overwrite", "--rows", f"{folder}/rows.csv"]
        variants: dict[str, list[str]] = {"in memory": [], "saved and exported": saving}
        for label, options in variants.items():
            # Against half a million, so that the peak of the process that starts it cannot hide any growth.
            half, whole = megabytes(500_000, *options), megabytes(1_000_000, *options)
            print(f"A million replications, {label}: {whole:.1f} MiB at the peak")
            met &= report("Bytes for each further row", (whole - half) * 2**20 / 500_000, ROW_BYTES + 2, False)
    return met


def identity(cli: str) -> bool:
    if shutil.which("parallel") is None:
        skip("GNU parallel is not installed")

    with tempfile.TemporaryDirectory() as folder:

        def outcomes(*arguments: str) -> tuple[bytes, int]:
            """The JSON, and a hash of every replication's row without its CPU time."""
            rows = Path(folder, "rows.csv")
            summary = subprocess.run([cli, *arguments, "--json", "--rows", rows], check=True, capture_output=True).stdout
            with rows.open(newline="") as file:
                return summary, hash(tuple(hash(tuple(row[:-2])) for row in csv.reader(file)))

        checkpoint = Path(folder, "killed.tailor")
        with subprocess.Popen([cli, *PRESET, "--replications", "3000000", "--threads", "1", "--out", checkpoint]) as run:
            started = time.monotonic()
            while run.poll() is None and not (checkpoint.exists() and checkpoint.stat().st_size > 2**20):
                time.sleep(0.05)
            run.kill()
        met = report("Seconds to the first checkpoint", time.monotonic() - started, 20, False)

        # Half as many again as the checkpoint holds.
        replications = ["--replications", str(checkpoint.stat().st_size * 3 // (2 * 9 * ROW_BYTES))]
        design = [*PRESET, *replications]
        shard = shlex.join([cli, *design, "--threads", "1"]) + " --shard {}/5 --out shard-{}.tailor"
        subprocess.run(["parallel", shard, ":::", *"12345"], cwd=folder, check=True, capture_output=True)

        expected = outcomes(*design, "--threads", "1")
        for label, arguments in (
            ("Two threads", [*design, "--threads", "2"]),
            ("Five shards, run by GNU parallel and merged", ["merge", *map(str, Path(folder).glob("shard-*"))]),
            ("Killed and continued", ["study", "--resume", str(checkpoint), *replications]),
        ):
            same = outcomes(*arguments) == expected
            print(f"{label}: {'identical to' if same else 'DIFFERENT from'} one thread")
            met &= same
    return met


if __name__ == "__main__":
    benchmarks = {"speed": speed, "memory": memory, "identity": identity}
    sys.exit(0 if benchmarks[sys.argv[1]](str(Path(sys.argv[2]).resolve())) else 1)
