"""Landing a TCGA project's MAFs, and a GEO series of a whole array."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from benchmarks.measure import Result, public_data, run_program, seconds
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.demo.files import write_folder
from oncohort.orchestration.demo.geo import ACCESSION, series_files
from oncohort.orchestration.sources.tcga.folder import GdcFolder
from oncohort.orchestration.sources.tcga.genomics import Genomics

_OURS = """
import sys
from pathlib import Path
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.curation import in_memory
from oncohort.orchestration.sources import landings
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.base import source_of

workspace, accession = Workspace(Path(sys.argv[1])), sys.argv[2]
settings = Settings(format_version=1, studies={accession: {"source": "geo", "path": "geo"}})
landings.land(source_of(workspace, settings, accession))
landed = landings.landed_study(workspace, accession)
in_memory.Curation([landed.folder], {}).ref("expression")
"""
_PANDAS = """
import sys, numpy, pandas
from pathlib import Path
(matrix,), (annotation,) = Path(sys.argv[1]).glob("geo/matrix/*"), Path(sys.argv[1]).glob("geo/annot/*")
values = numpy.log2(pandas.read_csv(matrix, sep="\\t", comment="!", index_col=0))
genes = pandas.read_csv(annotation, sep="\\t", comment="!", skiprows=1, index_col=0).iloc[:, 0]
spread = values.quantile(0.75, axis=1) - values.quantile(0.25, axis=1)
values.loc[spread.groupby(genes).idxmax()].stack().to_frame().to_parquet(Path(sys.argv[1], "pandas.parquet"))
"""


def run(folder: Path) -> Iterator[Result]:
    yield from _series(folder)
    yield from _mafs(folder)


def _series(folder: Path) -> Iterator[Result]:
    write_folder(folder / "geo", series_files(60, np.random.default_rng(0), n_probes=54_675))
    peaks: list[float] = []
    ours, pandas = (
        seconds(lambda code=code: peaks.append(run_program("python", "-c", code, folder, ACCESSION)))
        for code in (_OURS, _PANDAS)
    )
    task = "A series of 54,675 probes x 120, landed and collapsed"
    yield Result(task, ours, 15, f"pandas, with no checks: {pandas:.1f} s")
    yield Result("Its peak memory", peaks[0], 1.5, f"pandas: {peaks[1]:.2f} GB", "GB")


def _mafs(folder: Path) -> Iterator[Result]:
    files = sorted(public_data("gdc/TCGA-LUAD/maf").iterdir())

    def land() -> None:
        with closing(Landing(folder, "TCGA-LUAD")) as landing:
            Genomics(GdcFolder(files, folder), (), landing).land_calls()

    # Told the columns, since guessing them for each file would take DuckDB minutes.
    columns = dict.fromkeys(pd.read_csv(files[0], sep="\t", skiprows=7, nrows=0), "varchar")
    options = f"delim = '\t', skip = 8, quote = '', header = false, auto_detect = false, columns = {columns}"

    def read_with_duckdb() -> None:
        duckdb.connect().execute(
            f"create table calls as from read_csv(?, {options})", [list(map(str, files))]
        )

    ours, bare = seconds(land, 3), seconds(read_with_duckdb, 3)
    pandas = seconds(lambda: pd.concat(pd.read_csv(file, sep="\t", skiprows=7, dtype=str) for file in files))
    beside = f"{ours:.2f} s; DuckDB {bare:.2f} s; pandas {pandas:.2f} s"
    yield Result(f"Landing {len(files)} MAFs, against DuckDB's `read_csv`", ours / bare, 1.5, beside, "times")
