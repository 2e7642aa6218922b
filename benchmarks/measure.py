"""What every benchmark uses."""

import os
import statistics
import subprocess
import sysconfig
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SCRIPTS = Path(sysconfig.get_path("scripts"))


class MissingDataError(Exception):
    """A benchmark needs public data that is not on this machine."""


@dataclass(frozen=True)
class Result:
    task: str
    value: float
    target: float
    #: The peer or baseline, with its figure from this run.
    beside: str
    unit: str = "s"
    is_more_better: bool = False

    def __str__(self) -> str:
        is_met = self.value >= self.target if self.is_more_better else self.value <= self.target
        target = f"{self.target:g} {self.unit}{'' if is_met else ', missed'}"
        return f"| {self.task} | {self.value:.3g} {self.unit} | {target} | {self.beside} |"


def public_data(relative_path: str) -> Path:
    folder = (
        os.environ.get("ONCOHORT_BENCHMARK_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data"
    )
    if not (path := Path(folder, relative_path)).exists():
        raise MissingDataError(f"{relative_path} is not in ONCOHORT_BENCHMARK_DATA or ../shared/data")
    return path


def seconds(task: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run_program(*command: str | Path, **variables: str) -> float:
    """Run a program of this environment, offline. Gives the peak memory of it and its children, in GB."""
    peak, status, said = run_until_it_ends(*command, **variables)
    if status:
        raise RuntimeError(said)
    return peak


def run_until_it_ends(*command: str | Path, **variables: str) -> tuple[float, int, str]:
    """As `run_program`, for one that may fail. Also gives its exit status and what it wrote to stderr."""
    environment = os.environ | {"ONCOHORT_OFFLINE": "1"} | variables
    arguments, peak = [SCRIPTS / command[0], *command[1:]], 0
    with (
        psutil.Popen(
            arguments, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process,
        ThreadPoolExecutor() as pool,
    ):
        ending = pool.submit(process.communicate)
        while not wait([ending], timeout=0.05).done:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(True)]))
    return peak / 1e9, process.returncode, ending.result()[1].decode()
