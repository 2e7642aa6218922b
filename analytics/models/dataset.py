"""Who a model learns from, who it scores, and who is left out and why."""

import hashlib
from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.models.features import derive_features
from oncohort.analytics.models.specs import ModelSpec
from oncohort.analytics.records import RECORD_KEY, one_per_person, patient_records

MIN_PATIENTS = 30
MIN_PER_CLASS = 10

#: What validation reads of a record, beside its features and outcome.
CONTEXT = [*RECORD_KEY, "person_id", "split_group", "tmb_per_mb", "tmb_assay", "pdl1_percent"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A model's view of the warehouse."""

    #: Every record to score: CONTEXT, `outcome`, `is_training` (one record per person), and `is_testable`
    #: (one record per person in each study, to test on when that study is left out).
    records: pd.DataFrame
    #: Of the same records, with the same index.
    features: pd.DataFrame
    #: The pairs of these studies that are declared to share patients, in both directions.
    overlaps: list[tuple[str, str]]
    is_simulated: bool
    #: `study_id`, `reason` and `n_patients`, for every record of the warehouse that is not learned from.
    exclusions: pd.DataFrame

    @property
    def training(self) -> pd.DataFrame:
        return self.records[self.records["is_training"]]

    def fingerprint(self) -> str:
        """Changes with anything that could change a prediction or a metric."""
        parts = [self.records.join(self.features).to_csv(index=False), self.overlaps, self.is_simulated]
        return hashlib.sha256(repr(parts).encode()).hexdigest()


def load_dataset(connection: duckdb.DuckDBPyConnection, spec: ModelSpec) -> Dataset:
    records = patient_records(connection, spec.genes)
    has_cancer_type = records["cancer_type"].isin([spec.cancer_type])
    is_treated, is_real = records["is_immunotherapy"].isin([True]), ~records["is_simulated"].isin([True])
    is_known = records[spec.outcome].notna()
    is_simulated = not (has_cancer_type & is_treated & is_real).any()

    reasons = {
        "cancer type unknown": records["cancer_type"].isna(),
        "another cancer type": ~has_cancer_type,
        "not known to have had immunotherapy": ~is_treated,
        "simulated, while real patients exist": ~is_real & (not is_simulated),
        "outcome unknown": ~is_known,
    }
    eligible = records[~pd.DataFrame(reasons).any(axis="columns")]
    is_training = _is_chosen(records, [eligible], is_known)
    reasons["the same person as another record"] = ~is_training

    # A model of simulated patients says nothing about real ones.
    is_in_scope = has_cancer_type & (~is_real | (not is_simulated))
    is_scored = is_in_scope | records["split_group"].isin(records.loc[is_training, "split_group"])
    annotated = records[CONTEXT].assign(
        outcome=records[spec.outcome].astype("boolean"),
        is_training=is_training,
        is_testable=_is_chosen(records, [study for _, study in eligible.groupby("study_id")], is_known),
    )
    studies = set(records.loc[is_scored, "study_id"])
    declared = connection.execute("select distinct study_id, other_study_id from study_overlaps").fetchall()
    return Dataset(
        records=annotated[is_scored],
        features=derive_features(records[is_scored], spec),
        overlaps=sorted(pair for pair in declared if studies.issuperset(pair)),
        is_simulated=is_simulated,
        exclusions=_count_first_reasons(records["study_id"], pd.DataFrame(reasons)),
    )


def independent_outcomes(training: pd.DataFrame) -> "pd.Series[bool]":
    """The records' outcomes, with suspected duplicates counted once because they share a fold."""
    return training.drop_duplicates(["split_group", "outcome"])["outcome"]


def is_enough(training: pd.DataFrame) -> bool:
    outcome = independent_outcomes(training)
    return len(outcome) >= MIN_PATIENTS and min(outcome.sum(), (~outcome).sum()) >= MIN_PER_CLASS


def _is_chosen(records: pd.DataFrame, pools: list[pd.DataFrame], is_known: pd.Series) -> pd.Series:
    """Whether each record is the one that stands for its person in one of the pools."""
    chosen = [row for pool in pools for row in one_per_person(pool, is_known.loc[pool.index]).index]
    return pd.Series(records.index.isin(chosen), index=records.index)


def _count_first_reasons(study_id: pd.Series, reasons: pd.DataFrame) -> pd.DataFrame:
    excluded = pd.DataFrame({"study_id": study_id, "reason": reasons.idxmax(axis="columns")})
    counts = excluded[reasons.any(axis="columns")].groupby(["study_id", "reason"]).size()
    return counts.reset_index(name="n_patients")
