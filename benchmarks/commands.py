"""Whole commands, start-up included, on three lung immunotherapy studies, beside release 0.1.0."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import Result, public_data, run_program, seconds
from benchmarks.released import released_code
from oncohort.analytics.cohorts import Cohort, Gene, save_cohort

STUDIES = ["nsclc_pd1_msk_2018", "nsclc_mskcc_2018", "lung_msk_mind_2020.tar.gz"]
QUERY = "select study_id, count(*) from patients group by all"
#: By task, its target as a share of the released code's first refresh.
SHARES = {
    "First refresh": 0.8,
    "A pin": 0.2,
    "A newly saved cohort": 0.2,
    "One edited cell of copy number, which no model learns from": 0.4,
    "One edited cell of a clinical column that no model reads": 0.4,
}


def run(folder: Path) -> Iterator[Result]:
    data, workspace = public_data("cbioportal"), folder / "today"
    sides = {folder / "released": released_code(folder / "code"), workspace: {}}
    for side in sides.items():
        _set_up(*side, data)
    # The sides take turns, as a machine's speed drifts. The first round only compiles Python and numba code.
    rounds = [[_first_refresh(*side) for side in sides.items()] for _ in range(4)]
    released, today = (
        dict(zip(SHARES, [median(first), *_later_tasks(*side)], strict=True))
        for side, first in zip(sides.items(), zip(*rounds[1:], strict=True), strict=True)
    )
    for task, share in SHARES.items():
        beside = f"{today[task]:.1f} s; release 0.1.0: {released[task]:.1f} s"
        yield Result(task, today[task] / released["First refresh"], share, beside, "of its first refresh")

    def oncohort(*arguments: str, repeats: int) -> float:
        return seconds(lambda: run_program("oncohort", "--workspace", workspace, *arguments), repeats)

    def python(code: str) -> str:
        return f"{seconds(lambda: run_program('python', '-c', code), repeats=5):.2f} s"

    loading = f"importing Dagster and dbt: {python('import dagster, dbt.cli.main')}"
    yield Result("Refresh with nothing changed", oncohort("refresh", repeats=5), 8, loading)
    file = str(workspace / "current" / "warehouse.duckdb")
    bare = python(f"import duckdb; duckdb.connect({file!r}, read_only=True).sql({QUERY!r}).fetchall()")
    yield Result(
        "`sql`, a small query", oncohort("sql", QUERY, repeats=11), 0.6, f"DuckDB from Python: {bare}"
    )
    yield Result(
        "`--help`", oncohort("--help", repeats=11), 0.4, f"importing Typer: {python('import typer')}"
    )


def _timed(workspace: Path, environment: dict[str, str], *arguments: str | Path) -> float:
    return seconds(lambda: run_program("oncohort", "--workspace", workspace, *arguments, **environment))


def _set_up(workspace: Path, environment: dict[str, str], data: Path) -> None:
    _timed(workspace, environment, "init")
    own_copy = shutil.copytree(data / STUDIES[0], workspace / STUDIES[0], copy_function=shutil.copyfile)
    for study in [own_copy, *(data / name for name in STUDIES[1:])]:
        _timed(workspace, environment, "add", "cbioportal", study, "--panels", data / "gene_panels")


def _first_refresh(workspace: Path, environment: dict[str, str]) -> float:
    for name in (".oncohort", "landing", "models", "releases"):
        shutil.rmtree(workspace / name, ignore_errors=True)
    return _timed(workspace, environment, "refresh")


def _later_tasks(workspace: Path, environment: dict[str, str]) -> Iterator[float]:
    yield _timed(workspace, environment, "models", "pin", "ici_benefit", "1")
    save_cohort(Cohort([Gene("KRAS")], name="KRAS"), workspace)
    yield _timed(workspace, environment, "refresh")
    edits = {"data_cna.txt": ("\t0\t", "\t2\t"), "data_clinical_patient.txt": ("Clinical trial", "Trial")}
    for name, (old, new) in edits.items():
        file = workspace / STUDIES[0] / name
        file.write_text(file.read_text().replace(old, new, 1))
        yield _timed(workspace, environment, "refresh")
