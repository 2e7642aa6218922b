"""Small simulated marts, in the shapes that models read."""

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.models.specs import EVIDENCE_GENES, ModelSpec

QUICK_TAN = ModelSpec("tan_evidence", kind="tan", n_repeats=2)


def study(study_id, n_patients=120, seed=0, **columns):
    """Records of one study. Benefit goes with a TP53 mutation and with a high TMB."""
    random = np.random.default_rng([seed, *study_id.encode()])
    benefit = random.random(n_patients) < 0.4
    ids = [f"{study_id}-{number:04}" for number in range(n_patients)]
    mutated = {gene: random.random(n_patients) < 0.3 for gene in EVIDENCE_GENES}
    mutated["TP53"] = random.random(n_patients) < np.where(benefit, 0.85, 0.15)
    return pd.DataFrame(
        {
            "study_id": study_id,
            **dict.fromkeys(["patient_id", "person_id", "split_group", "sample_id"], ids),
            "sex": random.choice(["female", "male"], n_patients),
            "age_years": random.integers(45, 85, n_patients).astype(float),
            "age_bound": None,
            "smoking": random.choice(["never", "former"], n_patients),
            "histology": random.choice(["adenocarcinoma", "squamous", "nos"], n_patients),
            "cancer_type": "nsclc",
            "is_immunotherapy": True,
            "is_simulated": False,
            "durable_benefit": pd.array(benefit, dtype="boolean"),
            "follow_up_months": 12.0,
            "tmb_per_mb": random.lognormal(1.5 + benefit),
            "tmb_assay": f"assay of {study_id}",
            "pdl1_percent": np.where(
                np.arange(n_patients) % 2, random.integers(101, size=n_patients), np.nan
            ),
            **{gene: np.where(flags, "mutated", "wild_type") for gene, flags in mutated.items()},
        }
    ).assign(**columns)


def marts(*studies, overlaps=()):
    """A database of these studies. `overlaps` holds pairs of study IDs."""
    records = pd.concat(studies, ignore_index=True)
    status = records.melt(["study_id", "sample_id"], EVIDENCE_GENES, var_name="gene", value_name="status")
    connection = duckdb.connect()
    connection.from_df(records.drop(columns=list(EVIDENCE_GENES))).create("patient_records")
    connection.from_df(status.dropna(subset="sample_id")).create("gene_status")
    connection.execute("create table study_overlaps (study_id varchar, other_study_id varchar)")
    for pair in overlaps:
        connection.execute("insert into study_overlaps values ($1, $2), ($2, $1)", pair)
    return connection
