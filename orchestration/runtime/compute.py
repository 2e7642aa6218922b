"""Applying the `[compute]` settings to DuckDB, Arrow and joblib."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import DUCKDB_CONFIG
from oncohort.orchestration.settings.compute import Compute

# In the environment, because that is how they reach dbt.
_MEMORY, _THREADS = "ONCOHORT_DUCKDB_MEMORY", "ONCOHORT_DUCKDB_THREADS"


def limits_environment(compute: Compute) -> dict[str, str]:
    import joblib

    return {_MEMORY: f"{compute.memory_gb}GB", _THREADS: str(compute.threads or joblib.cpu_count())}


@contextmanager
def computing_with(compute: Compute) -> Iterator[None]:
    import joblib
    import pyarrow
    from threadpoolctl import threadpool_limits

    os.environ.update(limits_environment(compute))
    with ExitStack() as stack:
        if threads := compute.threads:
            pyarrow.set_cpu_count(threads)
            stack.enter_context(threadpool_limits(threads))
            # joblib and LightGBM count the cores by this.
            os.environ["LOKY_MAX_CPU_COUNT"] = str(threads)
        if compute.dask_scheduler:
            client = stack.enter_context(_connect(compute.dask_scheduler))
            stack.enter_context(joblib.parallel_config("dask", n_jobs=-1, client=client))
        yield


def writer_config() -> dict[str, Any]:
    """For the connections that build and publish."""
    limits = {"memory_limit": os.environ.get(_MEMORY), "threads": os.environ.get(_THREADS)}
    return DUCKDB_CONFIG | {name: value for name, value in limits.items() if value}


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise OncohortError("`dask_scheduler` needs Dask: install the `cluster` extra.") from None
    try:
        return Client(address, timeout="20s", set_as_default=False)
    except (OSError, ValueError) as error:
        raise OncohortError(f"The Dask scheduler at {address} cannot be reached ({error}).") from None
