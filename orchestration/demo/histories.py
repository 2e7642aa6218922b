"""Simulated stages, and the lines of treatment around a patient's immunotherapy.

They have a generator of their own, and affect no outcome.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

DAYS_PER_MONTH = 30.4375
_SEED = 13
#: Surgery is for early disease, and immunotherapy for advanced.
_STAGE_SHARES = {
    "early": {"IA": 0.2, "IB": 0.2, "IIA": 0.15, "IIB": 0.2, "IIIA": 0.25},
    "advanced": {"IIIB": 0.15, "IVA": 0.4, "IVB": 0.45},
}
_EARLIER_REGIMENS = ("Carboplatin + Paclitaxel", "Gemcitabine")
_LATER_REGIMENS = ("Docetaxel", "Docetaxel + Ramucirumab", "Vinorelbine")


def stages(n_patients: int, extent: str) -> np.ndarray:
    shares = _STAGE_SHARES[extent]
    return np.random.default_rng(_SEED).choice(list(shares), n_patients, p=list(shares.values()))


def treatment_timeline(patients: pd.DataFrame, patient_ids: pd.Series) -> pd.DataFrame:
    """Day 0 is the start of the immunotherapy, which goes on until progression."""
    rng = np.random.default_rng(_SEED)
    rows = [
        (patient_id, start, stop, "Treatment", kind, agent)
        for patient_id, (_, patient) in zip(patient_ids, patients.iterrows(), strict=True)
        for start, stop, kind, agent in _lines(patient, rng)
    ]
    columns = ["PATIENT_ID", "START_DATE", "STOP_DATE", "EVENT_TYPE", "TREATMENT_TYPE", "AGENT"]
    return pd.DataFrame(rows, columns=columns)


def _lines(patient: pd.Series, rng: np.random.Generator) -> Iterator[tuple[int, int, str, str]]:
    start = 0
    for regimen in reversed(_EARLIER_REGIMENS[: patient["line_of_therapy"] - 1]):
        stop = start - int(rng.integers(21, 120))
        start = stop - int(rng.integers(60, 150))
        yield start, stop, "Chemotherapy", regimen
    progression, last_seen = (round(patient[f"{name}_months"] * DAYS_PER_MONTH) for name in ("pfs", "os"))
    agent = "Nivolumab + Ipilimumab" if patient["is_combination"] else "Pembrolizumab"
    yield 0, progression, "Immunotherapy", agent
    start = progression + int(rng.integers(30, 60))
    if patient["pfs_event"] and start + 30 < last_seen:
        stop = min(start + int(rng.integers(60, 200)), last_seen - 10)
        yield start, stop, "Chemotherapy", str(rng.choice(_LATER_REGIMENS))
