"""How much of a machine, or which cluster, a refresh may use."""

from pydantic import Field

from oncohort.orchestration.settings.base import Section


class Compute(Section):
    #: For DuckDB, which spills to disk beyond it.
    memory_gb: float = Field(default=3, ge=0.25)
    #: By default, every core.
    threads: int | None = Field(default=None, ge=1)
    dask_scheduler: str | None = None
