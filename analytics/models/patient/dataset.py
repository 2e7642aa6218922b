"""Who a model learns from, who it scores, and who is left out and why."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.records import RECORD_KEY, one_per_person, patient_records, query_status
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.baselines import baseline_scores
from oncohort.analytics.models.patient.features import as_learned, derive_features
from oncohort.analytics.models.patient.frequent_genes import candidate_genes, gene_matrix
from oncohort.analytics.models.patient.outcomes import (
    check_attribute,
    read_attribute,
    read_follow_up,
    read_outcome,
)
from oncohort.analytics.models.patient.specs import ATTRIBUTE, ModelSpec, is_gene, is_query
from oncohort.analytics.models.patient.subgroups import subgroups_of

MIN_PATIENTS = 30
MIN_PER_CLASS = 10


@dataclass(frozen=True, eq=False)
class Dataset:
    """A model's view of the warehouse."""

    #: Every record to score: its key, `person_id`, `split_group`, `tmb_assay`, baselines, subgroups and
    #: `outcome`; `is_training` (one record per person), and `is_testable` (one per person in each study).
    #: For a model of survival also `months` and `event`; `outcome` is then unknown if censored early.
    records: pd.DataFrame
    #: The features of the same records, with the same index.
    features: pd.DataFrame
    #: Which of them are known. A gene that only counts as wild type is not.
    has_value: pd.DataFrame
    #: The same records' rows of `patient_records`.
    source: pd.DataFrame
    #: The pairs of these studies that are declared to share patients, in both directions.
    overlaps: list[tuple[str, str]]
    is_simulated: bool
    #: `study_id`, `reason` and `n_patients`, for every record of the warehouse that is not learned from.
    exclusions: pd.DataFrame

    @cached_property
    def training(self) -> pd.DataFrame:
        return self.records[self.records["is_training"]]

    def sample(self, rows: pd.Index) -> Sample:
        records = self.records.filter(["study_id", "outcome", "months", "event"]).loc[rows]
        features, studies = self.features.loc[rows], records["study_id"].to_numpy()
        if "months" in records:
            return Sample(features, records["event"].to_numpy(bool), studies, records["months"].to_numpy())
        return Sample(features, records["outcome"].to_numpy(bool), studies)

    def fingerprint(self) -> str:
        """A hash of all records of the training persons. Patients who are only scored do not change it."""
        rows = self.records[self.records["split_group"].isin(self.training["split_group"])].join(
            self.features
        )
        studies = set(rows["study_id"])
        about = [list(rows), [pair for pair in self.overlaps if studies.issuperset(pair)], self.is_simulated]
        cells = pd.util.hash_pandas_object(rows, index=False).to_numpy()
        return hashlib.sha256(cells.tobytes() + repr(about).encode()).hexdigest()


def load_dataset(
    connection: duckdb.DuckDBPyConnection,
    spec: ModelSpec,
    cohort: Cohort | None = None,
    *,
    is_pinned: bool = False,
) -> Dataset:
    """`cohort` is the saved one that the spec names.

    With nobody to learn from, only a pinned version scores anyone, so otherwise no features are read.
    """
    records = patient_records(connection)
    for name in [spec.outcome, *spec.features]:
        if name.startswith(ATTRIBUTE):
            check_attribute(connection, name)
    context = records[[*RECORD_KEY, "person_id", "split_group", "tmb_assay"]]
    context = context.assign(outcome=read_outcome(connection, records, spec))
    is_known, is_real = context["outcome"].notna(), ~records["is_simulated"].isin([True])
    reasons = _out_of_scope(connection, records, spec, cohort)
    is_in_scope = ~reasons.any(axis="columns")
    if spec.needs_immunotherapy:
        reasons["not known to have had immunotherapy"] = ~records["is_immunotherapy"].isin([True])
    if spec.is_survival:
        follow_up = read_follow_up(connection, records, spec.endpoint)
        context, is_known = context.join(follow_up[["months", "event"]]), follow_up["months"].notna()
        if spec.needs_immunotherapy:
            reasons["survival not counted from the treatment"] = is_known & ~follow_up["is_from_treatment"]
    is_simulated = not (~reasons.any(axis="columns") & is_real & is_known).any()
    reasons["simulated, while real patients exist"] = ~is_real & (not is_simulated)
    reasons["outcome unknown"] = ~is_known
    is_in_scope &= is_pinned or not reasons.any(axis="columns").all()

    names = list(spec.features)
    if spec.frequent_genes:
        names += candidate_genes(connection, records[~reasons.any(axis="columns")], spec.frequent_genes)
    related = records[records["split_group"].isin(records.loc[is_in_scope, "split_group"])]
    features = read_features(connection, related, list(dict.fromkeys(names)))
    has_value = features.notna().reindex(records.index, fill_value=False)
    if spec.needs_genes and (genes := list(filter(is_gene, features.columns))):
        reasons["none of its genes profiled"] = ~has_value[genes].any(axis="columns")
    reasons["no input known"] = ~has_value.any(axis="columns")

    eligible = records[~reasons.any(axis="columns")]
    is_training = _is_chosen(records, [eligible], is_known)
    reasons["the same person as another record"] = ~is_training
    is_testable = _is_chosen(records, (study for _, study in eligible.groupby("study_id")), is_known)
    # A model of simulated patients says nothing about real ones.
    is_scored = is_in_scope & (~is_real | (not is_simulated))
    scored = records[is_scored | records["split_group"].isin(records.loc[is_training, "split_group"])]
    context = context.assign(is_training=is_training, is_testable=is_testable).loc[scored.index]
    declared = connection.execute("select distinct study_id, other_study_id from study_overlaps").fetchall()
    return Dataset(
        records=pd.concat([context, baseline_scores(scored, spec), subgroups_of(scored)], axis="columns"),
        features=as_learned(features.loc[scored.index], spec),
        has_value=has_value.loc[scored.index],
        source=scored,
        overlaps=sorted(declared),
        is_simulated=is_simulated,
        exclusions=_count_first_reasons(records["study_id"], reasons),
    )


def read_features(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, names: list[str]
) -> pd.DataFrame:
    """The features of rows of `patient_records`."""
    genes = gene_matrix(connection, records, [name for name in names if is_gene(name) and not is_query(name)])
    own = {name: read_attribute(connection, records, name) for name in names if name.startswith(ATTRIBUTE)}
    own |= {name: query_status(connection, records, name) for name in filter(is_query, names)}
    return derive_features(records.join(genes).assign(**own), names)


def has_other_cancer(records: pd.DataFrame, spec: ModelSpec) -> "pd.Series[bool]":
    """Whether each record is known to have a cancer that the model is not for."""
    cancer_type = records["cancer_type"]
    return cancer_type.notna() & ~cancer_type.isin([spec.cancer_type]) & bool(spec.cancer_type)


def independent_outcomes(training: pd.DataFrame) -> "pd.Series[bool]":
    """The records' outcomes, with suspected duplicates counted once because they share a fold."""
    return training.drop_duplicates(["split_group", "outcome"])["outcome"].dropna()


def is_enough(training: pd.DataFrame) -> bool:
    outcome = independent_outcomes(training)
    return len(outcome) >= MIN_PATIENTS and min(outcome.sum(), (~outcome).sum()) >= MIN_PER_CLASS


def _out_of_scope(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, spec: ModelSpec, cohort: Cohort | None
) -> pd.DataFrame:
    """A column per reason why the model is not for a record at all."""
    reasons = pd.DataFrame(index=records.index)
    if spec.studies:
        loaded = set(records["study_id"])
        for study_id in set(spec.studies) - loaded:
            raise OncohortError(f"there is no study '{study_id}'.{did_you_mean(study_id, loaded)}")
        reasons["another study"] = ~records["study_id"].isin(spec.studies)
    if spec.cancer_type:
        reasons["cancer type unknown"] = records["cancer_type"].isna()
        reasons["another cancer type"] = ~records["cancer_type"].isin([spec.cancer_type])
    if cohort or spec.where:
        cohort = (cohort or Cohort()).where(*spec.where)
        if cohort.uses_predictions:
            raise OncohortError(
                f"its cohort '{spec.cohort}' filters on predictions, so it cannot train a model"
            )
        members = pd.MultiIndex.from_frame(
            connection.execute(cohort.evaluated(connection).records_sql("study_id, patient_id")).df()
        )
        reasons["not in the cohort"] = ~pd.MultiIndex.from_frame(records[RECORD_KEY]).isin(members)
    return reasons


def _is_chosen(records: pd.DataFrame, pools: Iterable[pd.DataFrame], is_known: pd.Series) -> pd.Series:
    """Whether each record is the one that stands for its person in one of the pools."""
    is_chosen = pd.Series(False, index=records.index)
    for pool in pools:
        is_chosen.loc[one_per_person(pool, is_known.loc[pool.index]).index] = True
    return is_chosen


def _count_first_reasons(study_id: pd.Series, reasons: pd.DataFrame) -> pd.DataFrame:
    excluded = pd.DataFrame({"study_id": study_id, "reason": reasons.idxmax(axis="columns")})
    counts = excluded[reasons.any(axis="columns")].groupby(["study_id", "reason"]).size()
    return counts.reset_index(name="n_patients")
