"""What the benchmarks share: timing whole processes, finding peers, and reporting against a target."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Mapping, NamedTuple, NoReturn, Sequence, Union

Command = Sequence[Union[str, Path]]


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # The peak resident size.


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int  # Negative for a signal.
    messages: str


def skip(reason: str) -> NoReturn:
    print(f"Skipped: {reason}")
    sys.exit(77)


def shared_file(relative_path: str) -> Path:
    """A file of the shared folder beside the checkout. Without it the benchmark is skipped."""
    path = Path(os.environ.get("TAILOR_SHARED", "../shared")) / relative_path
    return path if path.exists() else skip(f"{relative_path} is not in a shared folder beside the checkout")


def measure(command: Command, environment: Mapping[str, str]) -> Usage:
    """What one run takes, whether or not it succeeds."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment) as process:
        assert process.stderr is not None
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, process.returncode,
                 messages.decode(errors="replace"))


def time_once(command: Command, environment: Mapping[str, str]) -> Timing:
    usage = measure(command, environment)
    if usage.status != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{usage.messages}")
    return Timing(usage.seconds, usage.megabytes)


def time_process(command: Command, repeats: int = 5, **variables: str) -> Timing:
    """The median of some runs of a whole process, with extra environment variables.

    A peer's OpenBLAS is left to choose its own kernels, even where the machine's environment pins old ones.
    """
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return sorted(time_once(command, environment | variables) for _ in range(repeats))[repeats // 2]


def instruction_sets() -> list[str]:
    """The values of TAILOR_ISA that this CPU runs, widest first."""
    flags = Path("/proc/cpuinfo").read_text().split()
    return [name for name, flag in (("avx512", "avx512_vpopcntdq"), ("avx2", "avx2")) if flag in flags] + ["portable"]


def report(label: str, value: float, target: float, at_least: bool = True) -> bool:
    """Prints a figure beside its target, and returns whether it is met."""
    met = value >= target if at_least else value <= target
    print(f"{label}: {value:.4g} (target: {'at least' if at_least else 'at most'} {target:g}){'' if met else '  MISSED'}")
    return met
