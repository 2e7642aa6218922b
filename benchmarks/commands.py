"""Whole commands, start-up included, on three lung immunotherapy studies."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Result, public_data, run_program, seconds
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.models.patient.lung_models import LUNG_MODELS
from oncohort.orchestration.settings.file import save_entry

STUDIES = ["nsclc_pd1_msk_2018", "nsclc_mskcc_2018", "lung_msk_mind_2020.tar.gz"]
QUERY = "select study_id, count(*) from patients group by all"


def run(folder: Path) -> Iterator[Result]:
    data = public_data("cbioportal")

    def oncohort(*arguments: str | Path, repeats: int = 1) -> float:
        return seconds(lambda: run_program("oncohort", "--workspace", folder, *arguments), repeats)

    def python(code: str) -> str:
        return f"{seconds(lambda: run_program('python', '-c', code), repeats=5):.2f} s"

    oncohort("init")
    for study in STUDIES:
        oncohort("add", "cbioportal", data / study, "--panels", data / "gene_panels")
    loading = f"importing Dagster and dbt: {python('import dagster_dbt, dbt.cli.main')}"
    fewer = Workspace(shutil.copytree(folder, folder / "two models"))
    for name in LUNG_MODELS.keys() - {"nb_evidence", "tan_evidence"}:
        save_entry(fewer, "models", name, {"enabled": False})
    with_two = seconds(lambda: run_program("oncohort", "--workspace", fewer.root, "refresh"))
    yield Result("First refresh, with `nb_evidence` and `tan_evidence` alone", with_two, 45, loading)
    yield Result("First refresh, with all default models", oncohort("refresh"), 90, loading)
    yield Result("Refresh with nothing changed", oncohort("refresh", repeats=5), 8, loading)
    file = str(folder / "current" / "warehouse.duckdb")
    bare = python(f"import duckdb; duckdb.connect({file!r}, read_only=True).sql({QUERY!r}).fetchall()")
    yield Result(
        "`sql`, a small query", oncohort("sql", QUERY, repeats=11), 0.6, f"DuckDB from Python: {bare}"
    )
    yield Result(
        "`--help`", oncohort("--help", repeats=11), 0.4, f"importing Typer: {python('import typer')}"
    )
