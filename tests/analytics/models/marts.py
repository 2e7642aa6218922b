"""Small simulated marts, in the shapes that models read."""

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.models.patient.specs import EVIDENCE_GENES
from oncohort.orchestration.settings.schema import Settings

GENES = [*EVIDENCE_GENES, "KEAP1"]


def settings_of(name, **changes):
    """A model's settings, with one repeat of its cross-validation."""
    tables = {name: {"n_repeats": 1} | changes}
    return Settings.model_validate({"format_version": 1, "models": tables}).models[name]


def spec_of(name, **changes):
    return settings_of(name, **changes).spec()


QUICK_TAN = spec_of("tan_evidence")


def study(study_id, n_patients=120, seed=0, **columns):
    """Records of one study. Benefit goes with a TP53 mutation, a high TMB and a long survival."""
    random = np.random.default_rng([seed, *study_id.encode()])
    benefit = random.random(n_patients) < 0.4
    ids = [f"{study_id}-{number:04}" for number in range(n_patients)]
    mutated = {gene: random.random(n_patients) < 0.3 for gene in GENES}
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
            "objective_response": pd.array(benefit, dtype="boolean"),
            "follow_up_months": 12.0,
            "tmb_per_mb": random.lognormal(1.5 + benefit),
            "tmb_assay": f"assay of {study_id}",
            "pdl1_percent": np.where(
                np.arange(n_patients) % 2, random.integers(101, size=n_patients), np.nan
            ),
            **{gene: np.where(flags, "mutated", "wild_type") for gene, flags in mutated.items()},
            "os_months": random.exponential(np.where(benefit, 30, 8)),
            "os_event": random.random(n_patients) < 0.8,
        }
    ).assign(**columns)


def as_survival(sample):
    """Those with the outcome are followed for 24 months, and the others die within 12."""
    months = np.where(sample.outcome, 24, np.linspace(0.5, 11.5, len(sample.outcome)))
    return sample._replace(outcome=~sample.outcome, months=months)


def marts(*studies, overlaps=()):
    """A database of these studies, whose columns in capitals are genes. `overlaps` holds pairs of IDs."""
    records = pd.concat(studies, ignore_index=True).astype({"sample_id": "str"})
    is_sequenced = records["EGFR"].isin(["mutated", "wild_type"]) & records["sample_id"].notna()
    records = records.assign(is_sequenced=is_sequenced, panel_id=pd.Series(dtype="str"))
    genes = [name for name in records if name.isupper()]
    status = records.melt(["study_id", "sample_id"], genes, var_name="gene", value_name="status")
    connection = duckdb.connect()
    connection.from_df(records.drop(columns=genes)).create("patient_records")
    connection.from_df(status.dropna().astype("str")).create("gene_status")
    connection.execute("""
        create view mutations as select *, true as is_counted from gene_status where status = 'mutated';
        create view alterations as select *, 'mutation' as kind, true as is_driver,
            'missense' as variant_class, null::varchar as description from mutations;
        create view gene_names as select 'EGFR' as gene, 'EGFR' as name;
        create table gene_sets (gene_set varchar, gene varchar);
        create table panel_genes (study_id varchar, panel_id varchar, gene varchar);
        create table unread_genes (study_id varchar, sample_id varchar, gene varchar);
        create table profiled_samples (study_id varchar, sample_id varchar, kind varchar, panel_id varchar);
        create view genes as select distinct gene from gene_status;
        create view survival as select study_id, patient_id, 'OS' as endpoint, os_months as months,
            os_event as event, 'treatment_start' as time_origin from patient_records where os_months >= 0;
        create table study_overlaps (study_id varchar, other_study_id varchar);
    """)
    for pair in overlaps:
        connection.execute("insert into study_overlaps values ($1, $2), ($2, $1)", pair)
    return connection
