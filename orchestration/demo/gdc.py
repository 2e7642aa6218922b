"""A simulated population as the GDC's portal leaves it on disk."""

import json
from uuid import UUID

import numpy as np
import pandas as pd

from oncohort.orchestration.demo.cbioportal import mutation_table
from oncohort.orchestration.demo.histories import stages
from oncohort.orchestration.demo.population import Population

PROJECT = "TCGA-SIMULATED"
_SMOKING = {"never": "Lifelong Non-Smoker", "former": "Current Reformed Smoker", "current": "Current Smoker"}
_DIAGNOSES = {"adenocarcinoma": "Adenocarcinoma, NOS", "squamous": "Squamous cell carcinoma, NOS"}


def project_files(lung: Population, rng: np.random.Generator) -> dict[str, str]:
    """The last patient has no MAF, and the first has a second, amplified aliquot."""
    patients = lung.patients.assign(barcode=[f"TCGA-XS-{person:04d}" for person in lung.patients.index])
    aliquots = [
        (person, f"{barcode}-01A-11D-A001-08") for person, barcode in patients["barcode"][:-1].items()
    ]
    aliquots.append((aliquots[0][0], aliquots[0][1].replace("11D", "11W")))
    files, metadata = _clinical_files(patients), []
    for person, aliquot in aliquots:
        file_id = UUID(bytes=rng.bytes(16))
        calls = mutation_table(lung.calls[lung.calls["person"] == person].assign(sample_id=aliquot))
        name = f"{file_id}.wxs.aliquot_ensemble_masked.maf"
        files[f"{file_id}/{name}"] = "#version gdc-1.0.0\n" + _tsv(calls)
        metadata.append({"file_name": name, "associated_entities": [{"entity_submitter_id": aliquot}]})
    return files | {"metadata.cart.json": json.dumps(metadata, indent=1)}


def _clinical_files(patients: pd.DataFrame) -> dict[str, str]:
    days = (patients["os_months"] * 30.4375).round().astype("Int64")
    case = {"project.project_id": PROJECT, "cases.submitter_id": patients["barcode"]}
    tables = {
        "clinical": {
            "demographic.age_at_index": patients["age_years"].clip(upper=89),
            "demographic.sex_at_birth": patients["sex"],
            "demographic.vital_status": np.where(patients["os_event"], "Dead", "Alive"),
            "demographic.days_to_death": days.where(patients["os_event"]),
            "diagnoses.diagnosis_is_primary_disease": "true",
            "diagnoses.primary_diagnosis": patients["histology"].map(_DIAGNOSES),
            "diagnoses.ajcc_pathologic_stage": [f"Stage {stage}" for stage in stages(len(patients), "early")],
        },
        "exposure": {"exposures.tobacco_smoking_status": patients["smoking"].map(_SMOKING)},
        "follow_up": {"follow_ups.days_to_follow_up": days.mask(patients["os_event"])},
    }
    return {f"clinical/{name}.tsv": _tsv(pd.DataFrame(case | columns)) for name, columns in tables.items()}


def _tsv(table: pd.DataFrame) -> str:
    return table.to_csv(sep="\t", index=False, na_rep="'--", lineterminator="\n")
