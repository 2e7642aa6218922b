"""What oncohort answers in a frozen workspace: `python -m tests.compatibility.answers` prints it as JSON.

The commands run in this one process, so that they load their libraries once.
"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from cyvcf2 import VCF

from oncohort.analytics import connect
from oncohort.analytics.cohorts import load_cohort, saved_cohorts
from tests.support.cli import in_process

PATIENT_MODELS = ["ici_benefit", "boosted", "naive", "tree", "climbed"]
#: For version 1 and for version 2.
FINDINGS = ["tmb=14 pdl1=80 age=61 sex=female STK11=wild_type", "tmb=3 STK11=mutated"]


def rows(*arguments):
    return json.loads(in_process(*arguments, "--format", "json"))


def predictions():
    typed = [
        f"{model} --version {version} {findings}"
        for model in PATIENT_MODELS
        for version, findings in enumerate(FINDINGS, start=1)
    ]
    typed += [f"ici_benefit {FINDINGS[0]}", "tissue --version 1 EGFR=10.5", "discovery --version 1 EGFR=7"]
    return {words: rows("predict", *words.split()) for words in typed}


def somatic_probabilities():
    tumors = Path(os.environ["ONCOHORT_WORKSPACE"], "files", "tumors")
    with TemporaryDirectory() as folder:
        scored = Path(folder, "scored.vcf")
        in_process("classify", tumors / "new.vcf", "--segments", tumors / "flat.cns", "--output", scored)
        return {str(record.POS): record.INFO.get("SOMATIC_PROB") for record in VCF(scored)}


def cohort_members():
    with connect() as connection:
        members = {name: load_cohort(name).members(connection) for name in saved_cohorts()}
    return {name: sorted(rows["study_id"] + ":" + rows["patient_id"]) for name, rows in members.items()}


def row_counts():
    with connect() as connection:
        tables = [table for (table,) in connection.sql("show tables").fetchall()]
        return {table: connection.execute(f"select count(*) from {table}").fetchone()[0] for table in tables}


def answers():
    first_release = min(Path(os.environ["ONCOHORT_WORKSPACE"], "releases").iterdir()).name
    n_patients = "select study_id, count(*) as n from patients group by all order by all"
    return {
        "patients": rows("sql", n_patients),
        "patients of the first release": rows("sql", n_patients, "--release", first_release),
        "model versions": rows("models", "list"),
        "predictions": predictions(),
        "somatic probabilities": somatic_probabilities(),
        "cohort members": cohort_members(),
        "row counts": row_counts(),
    }


if __name__ == "__main__":
    print(json.dumps(answers()))
