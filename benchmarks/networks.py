"""Bayesian networks beside R's bnlearn and pgmpy, on simulated binary tables.

Rscript comes from ONCOHORT_RSCRIPT or the PATH. A slow peer does part of the work, and its time is scaled up.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Result, run_program, seconds
from oncohort.analytics import TreeAugmentedNB, edge_strengths

N_NETWORKS = 500
N_PATIENTS = 1_000_000
#: Rows, columns, the least speed-up, and the networks that bnlearn and pgmpy learn.
BOOTSTRAPS = [(290, 12, 100, 500, 5), (10_000, 50, 50, 10, 1)]
RSCRIPT = os.environ.get("ONCOHORT_RSCRIPT") or shutil.which("Rscript")
NO_BNLEARN, NO_PGMPY = "bnlearn skipped: no Rscript that has it", "pgmpy skipped: not installed"
FIRST_CALL = "from oncohort.analytics import edge_strengths; edge_strengths([[0, 0], [1, 1]])"


def run(folder: Path) -> Iterator[Result]:
    for n_rows, n_columns, target, by_bnlearn, by_pgmpy in BOOTSTRAPS:
        yield _bootstrap(simulate(n_rows, n_columns), folder, target, by_bnlearn, by_pgmpy)
    yield _scoring(folder)
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "numba")
    first, later = (seconds(lambda: run_program("python", "-c", FIRST_CALL)) for _ in range(2))
    del os.environ["NUMBA_CACHE_DIR"]
    yield Result("A new process's first `edge_strengths`", later, 3, f"compiling, once: {first:.1f} s")


def simulate(n_rows: int, n_columns: int) -> pd.DataFrame:
    """Each column depends on up to two earlier ones."""
    structure, random = np.random.default_rng(0), np.random.default_rng(1)
    values = np.zeros((n_rows, n_columns), dtype=np.int8, order="F")
    for column in range(n_columns):
        parents = structure.permutation(column)[:2]
        chances = structure.uniform(0.1, 0.9, 2 ** len(parents))
        values[:, column] = random.random(n_rows) < chances[values[:, parents] @ 2 ** np.arange(len(parents))]
    return pd.DataFrame(values).add_prefix("x")


def _bootstrap(frame: pd.DataFrame, folder: Path, target: int, by_bnlearn: int, by_pgmpy: int) -> Result:
    edge_strengths(frame, n_networks=1)
    ours = seconds(lambda: edge_strengths(frame, n_networks=N_NETWORKS), repeats=3)
    alone = seconds(lambda: edge_strengths(frame, n_networks=N_NETWORKS, n_jobs=1))
    task = f"{N_NETWORKS} bootstrap networks, {len(frame):,} x {frame.shape[1]}"
    pgmpy = NO_PGMPY
    if find_spec("pgmpy"):
        scaled = seconds(lambda: _pgmpy_bootstrap(frame, by_pgmpy)) * N_NETWORKS / by_pgmpy
        pgmpy = f"pgmpy: {scaled:,.0f} s, from {by_pgmpy}"
    bnlearn = _bnlearn_seconds(frame, folder, "", f"boot.strength(rows, R = {by_bnlearn}, algorithm = 'hc')")
    if bnlearn is None:
        return Result(task, ours, float("inf"), f"{NO_BNLEARN}; {pgmpy}")
    bnlearn *= N_NETWORKS / by_bnlearn
    beside = (
        f"{ours:.3g} s, or {alone:.3g} s on one thread; bnlearn: {bnlearn:,.1f} s, from {by_bnlearn}; {pgmpy}"
    )
    return Result(f"{task}, against bnlearn", bnlearn / ours, target, beside, "times", is_more_better=True)


def _scoring(folder: Path) -> Result:
    frame = simulate(N_PATIENTS, 12)
    features = frame.drop(columns="x0")
    model = TreeAugmentedNB().fit(features[:10_000], frame["x0"][:10_000])
    features = features.mask(np.random.default_rng(2).random(features.shape) < 0.3)
    ours = seconds(lambda: model.predict_proba(features), repeats=3)

    (folder / "tan.bif").write_text(model.to_bif(), encoding="utf-8")
    sample, pgmpy = features[:200], NO_PGMPY
    load = "tan <- read.bif('tan.bif'); rows$x0 <- factor(NA, levels = 0:1)"
    bnlearn = _bnlearn_seconds(sample.astype("Int8"), folder, load, "impute(tan, rows, method = 'bayes-lw')")
    scale = N_PATIENTS / len(sample)
    if find_spec("pgmpy"):
        pgmpy = f"pgmpy, exact: {_pgmpy_seconds(model, sample, folder / 'tan.bif') * scale:,.0f} s"
    sampled = NO_BNLEARN if bnlearn is None else f"bnlearn, by sampling: {bnlearn * scale:,.0f} s"
    beside = f"From {len(sample)} patients: {sampled}; {pgmpy}"
    return Result("A million patients scored exactly, 11 features, 30% missing", ours, 2, beside)


def _bnlearn_seconds(frame: pd.DataFrame, folder: Path, setup: str, task: str) -> float | None:
    if not RSCRIPT or subprocess.run([RSCRIPT, "-e", "library(bnlearn)"], capture_output=True).returncode:
        return None
    frame.to_csv(folder / "rows.csv", index=False, na_rep="NA")
    script = [
        "library(bnlearn); rows <- read.csv('rows.csv', colClasses = 'factor')",
        setup,
        f"cat(system.time({task})[['elapsed']])",
    ]
    return float(subprocess.check_output([RSCRIPT, "-"], input="\n".join(script), text=True, cwd=folder))


def _pgmpy_bootstrap(frame: pd.DataFrame, n_networks: int) -> None:
    from pgmpy.causal_discovery import HillClimbSearch

    for seed in range(n_networks):
        resample = frame.sample(frac=1, replace=True, random_state=seed).astype("category")
        HillClimbSearch(scoring_method="bic-d", return_type="dag", show_progress=False).fit(resample)


def _pgmpy_seconds(model: TreeAugmentedNB, sample: pd.DataFrame, bif: Path) -> float:
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    solver = VariableElimination(BIFReader(str(bif)).get_model())
    findings = [row.dropna().astype(int).astype(str).to_dict() for _, row in sample.iterrows()]
    answers = []
    taken = seconds(
        lambda: answers.extend(solver.query(["x0"], row, show_progress=False) for row in findings)
    )
    np.testing.assert_allclose([answer.values for answer in answers], model.predict_proba(sample), atol=1e-9)
    return taken
