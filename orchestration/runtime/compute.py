"""Applying the `[compute]` settings to DuckDB, Arrow and joblib."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import DUCKDB_CONFIG

# In the environment, because that is how they reach dbt.
_MEMORY, _THREADS = "ONCOHORT_DUCKDB_MEMORY", "ONCOHORT_DUCKDB_THREADS"


@contextmanager
def computing_with(memory_gb: float, threads: int | None, dask_scheduler: str | None) -> Iterator[None]:
    import joblib
    import pyarrow
    from threadpoolctl import threadpool_limits

    os.environ.update({_MEMORY: f"{memory_gb}GB", _THREADS: str(threads or joblib.cpu_count())})
    with ExitStack() as stack:
        if threads:
            pyarrow.set_cpu_count(threads)
            stack.enter_context(threadpool_limits(threads))
            # joblib and LightGBM count the cores by this.
            os.environ["LOKY_MAX_CPU_COUNT"] = str(threads)
        if dask_scheduler:
            client = stack.enter_context(_connect(dask_scheduler))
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
