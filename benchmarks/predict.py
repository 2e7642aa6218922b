"""`predict --input` on a large table, beside `add table` on the same file."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Result, run_program


def write_patients(file: Path, n: int) -> Path:
    """Simulated patients with every input of `ici_benefit`, a tenth of the values blank."""
    random = np.random.default_rng(0)
    columns = {
        "Age": random.integers(35, 90, n),
        "Sex": random.choice(["F", "M"], n),
        "Smoking": random.choice(["never", "former", "current"], n),
        "ECOG": random.integers(0, 3, n),
        "PD-L1 (%)": random.integers(0, 101, n),
        "TMB": random.lognormal(1.8, 0.8, n).round(1),
        "Albumin (g/dL)": random.normal(3.8, 0.4, n).round(1),
        "NLR": random.lognormal(1.4, 0.6, n).round(2),
        "Line of therapy": random.integers(1, 4, n),
    } | {gene: random.choice(["mutated", "wild type"], n) for gene in ("STK11", "KEAP1", "EGFR")}
    table = pd.DataFrame(columns).astype(str).mask(random.random((n, len(columns))) < 0.1)
    table.set_axis([f"P{row}" for row in range(n)]).to_csv(file, index_label="Patient ID")
    return file


def run(folder: Path) -> Iterator[Result]:
    def oncohort(*arguments: str | Path) -> tuple[float, float]:
        """Its seconds and gigabytes."""
        start = time.perf_counter()
        peak = run_program("oncohort", "--workspace", folder / "demo", *arguments)
        return time.perf_counter() - start, peak

    def predict(file: Path) -> tuple[float, float]:
        return oncohort("predict", "ici_benefit", "--input", file, "--output", folder / "scores.csv")

    oncohort("demo", "--no-dashboard")
    file = write_patients(folder / "patients.csv", 100_000)
    rounds = [(predict(file)[0], oncohort("add", "table", file, "--study", "large")[0]) for _ in range(3)]
    predicting, adding = np.median(rounds, axis=0)
    beside = f"{predicting:.1f} s; `add table`: {adding:.1f} s"
    yield Result(
        "`predict --input` on 100,000 rows, against `add table`", predicting / adding, 1.5, beside, "times"
    )
    seconds, peak = predict(write_patients(file, 1_000_000))
    beside = f"{seconds:.0f} s; the file has {file.stat().st_size / 1e9:.2f} GB"
    yield Result("Its peak memory on a million rows", peak, 2, beside, "GB")
