"""Running the dbt project's own seeds and SQL in memory, for commands that cannot wait for dbt."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import jinja2
import pyarrow as pa

from oncohort.analytics.storage.warehouse import DUCKDB_CONFIG, sql_text
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import DBT_PROJECT
from oncohort.orchestration.curation.inputs import Rows, create_sources
from oncohort.orchestration.runtime.files import temporary_folder

if TYPE_CHECKING:
    import pandas as pd

#: Of a frugal curation, beside which a command holds a million records within 2 GB.
_MEMORY = "700MB"
_PERSONS = """
    select study_id, patient_id, patient_id as person_id, patient_id as split_group
    from {{ ref('int_patient_fields') }}
"""


class Curation:
    """A database of some landings, in which a model is built when it is first asked for.

    Args:
        views: Models that are too large to hold, and are read again at each use, as staging models are.
    """

    def __init__(
        self, landings: list[Path], settings_rows: dict[str, Rows], views: Iterable[str] = ()
    ) -> None:
        self._views = {"gene_status", *views}
        self.connection = duckdb.connect(config=DUCKDB_CONFIG)
        create_sources(self.connection, landings, settings_rows)
        self._built: set[str] = set()
        self._names: dict[str, Any] = {"ref": self.ref, "source": "{}.{}".format, "config": lambda **_: ""}
        macros = "".join(file.read_text(encoding="utf-8") for file in DBT_PROJECT.glob("macros/*.sql"))
        module = _template(macros).make_module(self._names)
        self._names |= {name: macro for name, macro in vars(module).items() if callable(macro)}

    def query(self, template: str) -> duckdb.DuckDBPyRelation:
        """Run SQL that is written as a dbt model is."""
        return self.connection.sql(_template(template).render(self._names))

    def frame(self, template: str) -> "pd.DataFrame":
        """The rows of a query. Through Arrow, text takes no Python object for each cell."""
        rows: pa.Table = self.query(template).to_arrow_table()
        frame: pd.DataFrame = rows.to_pandas(self_destruct=True, split_blocks=True)
        return frame

    def limit_memory(self, folder: Path) -> None:
        """What does not fit goes to this folder."""
        self.connection.execute(f"set temp_directory = {sql_text(str(folder))}")
        self.connection.execute(
            f"set memory_limit = '{_MEMORY}'; set threads = {min(os.cpu_count() or 1, 4)}"
        )

    def provide(self, name: str, rows: pa.Table | duckdb.DuckDBPyRelation) -> None:
        """Use these rows for a model, in place of building it."""
        self.connection.register(name, rows)
        self._built.add(name)

    def skip_persons(self) -> None:
        """Take each patient for a person, which spares the search for those who are recorded twice."""
        self.provide("int_persons", self.query(_PERSONS))

    def ref(self, name: str) -> str:
        """Build a seed or model, and all that it needs."""
        if name not in self._built:
            file = _nodes()[name]
            if file.suffix == ".csv":
                options = "header = true, delim = ',', auto_type_candidates = ['boolean', 'bigint', 'double']"
                query = f"from read_csv({sql_text(str(file))}, {options})"
            else:
                query = _template(file.read_text(encoding="utf-8")).render(self._names)
            is_view = name in self._views or name.startswith("stg_")
            statement = f"create {'view' if is_view else 'table'} {name} as {query}"
            try:
                self.connection.execute(statement)
            except duckdb.OutOfMemoryException:
                # Some steps cannot go to disk, and the limit is only there to be frugal.
                self.connection.execute("reset memory_limit").execute(statement)
            self._built.add(name)
        return name


@contextmanager
def curated(
    study_id: str,
    land: Callable[[Landing], None],
    settings_rows: dict[str, Rows] | None = None,
    *,
    beside: Iterable[Path] = (),
    views: Iterable[str] = (),
    folder: Path | None = None,
    is_frugal: bool = False,
) -> Iterator[Curation]:
    """Land one study into a temporary folder, and curate it with the landings `beside` it."""
    with temporary_folder(folder) if folder else tempfile.TemporaryDirectory() as name:
        landed = Path(name)
        with closing(Landing(landed, study_id)) as landing:
            land(landing)
        curation = Curation([landed, *beside], settings_rows or {}, views)
        if is_frugal:
            pa.default_memory_pool().release_unused()
            curation.limit_memory(landed / "spilled")
        yield curation


@lru_cache(maxsize=500)
def _template(text: str) -> jinja2.Template:
    """Compiling the project takes longer than running it on a small study."""
    return jinja2.Template(text, undefined=jinja2.StrictUndefined)


@cache
def _nodes() -> dict[str, Path]:
    return {
        file.stem: file
        for pattern in ("seeds/*.csv", "models/**/*.sql")
        for file in DBT_PROJECT.glob(pattern)
    }
