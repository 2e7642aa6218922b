"""A simulated series of tumors and their adjacent normal tissue, in GEO's formats."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from oncohort.orchestration.demo.effects import TUMOR_EXPRESSION_SHIFTS
from oncohort.orchestration.demo.genes import genome

#: No real series or platform has these numbers.
ACCESSION, PLATFORM = "GSE0", "GPL0"
#: With fewer folds than the paper's, so that the demo stays quick.
RULE_MODEL = {
    "kind": "rules",
    "study": ACCESSION,
    "expected": ["EGFR"],
    "truth": sorted(TUMOR_EXPRESSION_SHIFTS),
    "n_folds": 5,
    "n_repeats": 1,
}


def series_files(n_patients: int, rng: np.random.Generator, n_probes: int = 400) -> dict[str, str]:
    """Each gene has one probe that measures it; further probes are noise of a smaller spread."""
    genes = list(genome().index)
    genes += [f"SIM{number}" for number in range(max(0, int(0.35 * n_probes) - len(genes)))]
    probes = pd.Series(np.resize(genes, n_probes), index=[f"{200000 + n}_at" for n in range(n_probes)])
    patient, is_tumor = np.repeat(np.arange(n_patients), 2), np.tile([True, False], n_patients)
    is_true = np.arange(n_probes)[:, None] < len(genes)
    signal = rng.normal(0, 0.4, (n_probes, n_patients))[:, patient] + np.outer(
        probes.map(TUMOR_EXPRESSION_SHIFTS).fillna(0), is_tumor
    )
    noise = rng.normal(0, np.where(is_true, 0.6, 0.3), signal.shape)
    values = rng.uniform(5, 11, (n_probes, 1)) + is_true * signal + noise
    samples = [f"GSM0{number:04d}" for number in range(len(patient))]
    ages = rng.normal(62, 10, n_patients).astype(int)
    header = [
        _line("Series_title", ["Simulated lung tumors and adjacent normal tissue"]),
        _line("Series_geo_accession", [ACCESSION]),
        _line("Series_summary", ["Invented pairs of samples, on an invented array."]),
        _line(
            "Sample_title",
            (f"Lung {n + 1}{'T' if t else 'N'}" for n, t in zip(patient, is_tumor, strict=True)),
        ),
        _line("Sample_geo_accession", samples),
        _line("Sample_characteristics_ch1", (f"patient id: L{number + 1}" for number in patient)),
        _line("Sample_characteristics_ch1", (f"tissue: {'tumor' if t else 'normal'}" for t in is_tumor)),
        _line("Sample_characteristics_ch1", (f"age: {age}" for age in ages[patient])),
        _line("Sample_platform_id", [PLATFORM] * len(samples)),
    ]
    table = pd.DataFrame(2**values, probes.index, samples).to_csv(
        sep="\t", index_label="ID_REF", float_format="%.2f", lineterminator="\n"
    )
    annotation = probes.rename("Gene symbol").to_csv(sep="\t", index_label="ID", lineterminator="\n")
    return {
        f"matrix/{ACCESSION}_series_matrix.txt": (
            f"{''.join(header)}!series_matrix_table_begin\n{table}!series_matrix_table_end\n"
        ),
        f"annot/{PLATFORM}.annot": f"^Annotation\n!platform_table_begin\n{annotation}!platform_table_end\n",
    }


def _line(key: str, cells: Iterable[str]) -> str:
    return "\t".join([f"!{key}", *(f'"{cell}"' for cell in cells)]) + "\n"
