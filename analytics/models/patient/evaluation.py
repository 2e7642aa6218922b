"""The one evaluation that every kind of patient model goes through."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd

from oncohort.analytics.cohorts.records import RECORD_KEY
from oncohort.analytics.models.patient import figures
from oncohort.analytics.models.patient.dataset import Dataset
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.models.patient.trained import verdicts
from oncohort.analytics.models.patient.validation import cross_validate, leave_studies_out

#: A scheme, the name of a cohort, and its tested patients as `figures` takes them.
Cohort = tuple[str, str, pd.DataFrame]
_Tables = dict[str, Callable[[pd.DataFrame], figures.Rows]]


class _Measures(NamedTuple):
    is_measurable: Callable[[pd.DataFrame], bool]
    #: The tables with rows for each cohort, and those of the cross-validated patients alone.
    by_cohort: _Tables
    pooled: _Tables


def _measures(spec: ModelSpec) -> _Measures:
    if spec.is_survival:
        # This loads statsmodels, which a prediction does without.
        from oncohort.analytics.models.patient import survival_figures as survival

        by_cohort: _Tables = {
            "model_metrics": survival.metric_rows,
            "model_baselines": survival.baseline_rows,
            "model_calibration": survival.calibration_rows,
        }
        return _Measures(survival.is_measurable, by_cohort, {"model_subgroups": survival.subgroup_rows})
    by_cohort = {
        "model_metrics": figures.metric_rows,
        "model_baselines": figures.baseline_rows,
        "model_calibration": figures.calibration_rows,
    }
    pooled: _Tables = {
        "model_roc_curves": figures.roc_rows,
        "model_decision_curves": figures.decision_rows,
        "model_subgroups": figures.subgroup_rows,
    }
    return _Measures(figures.is_measurable, by_cohort, pooled)


def evaluate(spec: ModelSpec, dataset: Dataset, columns: list[str] | None = None) -> dict[str, pd.DataFrame]:
    """The rows of the model tables for one version. `predictions` has the persons learned from alone.

    `columns` are the features that the version reads, where it chose among those of the dataset.
    """
    held_out = cross_validate(spec, dataset)
    pooled = dataset.training.join(held_out)
    left_out = [
        ("leave_study_out", study_id, scores.join(dataset.records))
        for study_id, scores in leave_studies_out(spec, dataset).items()
    ]
    records = dataset.records.loc[held_out.index]
    has_value = dataset.has_value.loc[held_out.index, columns or dataset.features.columns]
    predictions = records[RECORD_KEY].assign(
        probability=held_out["probability"],
        is_held_out=True,
        **verdicts(held_out["probability"], held_out["outcome_rate"], has_value),
        observed=records["outcome"].where(records["is_training"]),
    )
    return {
        **measure(spec, [*pooled_and_by_study("cross_validation", pooled), *left_out]),
        **{table: pd.DataFrame(rows_of(pooled)) for table, rows_of in _measures(spec).pooled.items()},
        "predictions": predictions,
    }


def pooled_and_by_study(scheme: str, tested: pd.DataFrame) -> list[Cohort]:
    return [
        (scheme, "all", tested),
        *((scheme, str(study), rows) for study, rows in tested.groupby("study_id")),
    ]


def measure(spec: ModelSpec, cohorts: Iterable[Cohort]) -> dict[str, pd.DataFrame]:
    """The metrics, baselines and calibration of each cohort that is large enough."""
    is_measurable, tables, _ = _measures(spec)
    large = [cohort for cohort in cohorts if is_measurable(cohort[2])]
    return {
        table: pd.DataFrame(
            {"scheme": scheme, "cohort": name} | row
            for scheme, name, tested in large
            for row in rows_of(tested)
        )
        for table, rows_of in tables.items()
    }


def missingness(dataset: Dataset, names: list[str]) -> pd.DataFrame:
    """By study and feature, how many of the persons learned from have a value."""
    by_study = dataset.has_value.loc[dataset.training.index, names].groupby(dataset.training["study_id"])
    known = by_study.sum().reset_index().melt("study_id", var_name="feature", value_name="n_known")
    return known.assign(n_patients=known["study_id"].map(by_study.size()))
