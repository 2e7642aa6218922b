"""What every benchmark uses."""

import os
import statistics
import subprocess
import sysconfig
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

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


def run_program(*command: str | Path) -> float:
    """Run a program of this environment, offline, and give its peak memory in GB."""
    environment = os.environ | {"ONCOHORT_OFFLINE": "1"}
    arguments = [SCRIPTS / command[0], *command[1:]]
    with subprocess.Popen(
        arguments, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        assert process.stderr
        errors = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(errors)
    return usage.ru_maxrss / 1e6
