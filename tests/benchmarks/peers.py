"""The R packages that the benchmarks are set beside.

The Rscript that has a package is named by a variable such as MIRT_RSCRIPT or MIRTCAT_RSCRIPT, or found on PATH.
"""

import os
import shutil
import subprocess
from pathlib import Path

from harness import skip

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def find_rscript(package: str) -> str:
    """Without the package the benchmark is skipped."""
    variable = f"{package.upper()}_RSCRIPT"
    rscript = shutil.which(os.environ.get(variable, "Rscript"))
    test = f"quit(status = !nzchar(system.file(package = '{package}')))"
    if rscript is None or subprocess.run([rscript, "-e", test], check=False).returncode != 0:
        skip(f"no Rscript has {package}; set {variable}")
    return rscript


def run_r(rscript: str, script: str, *arguments: object) -> list[float]:
    """Runs a script of the benchmarks' folder on one thread, and returns the numbers that it prints."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    command = [rscript, str(Path(__file__).parent / script), *map(str, arguments)]
    done = subprocess.run(command, env=environment | ONE_THREAD, check=True, stdout=subprocess.PIPE, text=True)
    return [float(word) for word in done.stdout.split()]


def mirtcat_rate(n_items: int, length: int) -> float:
    """The examinees that mirtCAT tests in a second, once R and the package have started."""
    return run_r(find_rscript("mirtCAT"), "adaptive/mirtcat.R", 150, n_items, length)[0]
