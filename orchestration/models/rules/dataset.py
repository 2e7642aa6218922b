"""A study's samples, with their classes and their expression."""

import re
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.models.rules.settings import RulesModel

#: Each gives `patient_id`, `sample_id` (null for a value of the patient) and `class`.
_FIELDS = {
    name: f"select study_id, patient_id, {sample} as sample_id, {name}::varchar as class from {table}"
    for table, sample, names in [
        ("samples", "sample_id", ["sample_class", "sample_type"]),
        ("ici_outcomes", "null::varchar", ["durable_benefit", "objective_response"]),
        ("patients", "null::varchar", ["histology"]),
    ]
    for name in names
}
_ATTRIBUTE = """select study_id, patient_id, sample_id, value as class from clinical_attributes
    where attribute = $column"""
_SAMPLES = """
    select samples.sample_id, samples.patient_id, person_id, split_group,
        min(trim(class)) as class, bool_and(known.sample_id is null) as is_of_patient
    from samples
    inner join patients using (study_id, patient_id)
    left join ({classes}) as known
        on (samples.study_id, samples.patient_id) = (known.study_id, known.patient_id)
        and samples.sample_id = coalesce(known.sample_id, samples.sample_id) and class is not null
    where samples.study_id = $study
    group by all
    order by bool_or(is_index_sample) desc, samples.sample_id
"""
_CONTROL = re.compile(r"normal|control|healthy|benign|\bnon|^(no|n|false|0)$", re.IGNORECASE)
MOST_CLASSES = 20


@dataclass(frozen=True, eq=False)
class ExpressionData:
    #: Every sample by its ID, index samples first: `patient_id`, `person_id`, `split_group`, `class`, and
    #: the `reason` why it is not learned from, if there is one.
    samples: pd.DataFrame
    #: The samples that have any values, by the genes that vary among those learned from.
    values: pd.DataFrame
    constant_genes: list[str]
    is_of_probes: bool
    positive: str

    @property
    def training(self) -> pd.DataFrame:
        return self.samples[self.samples["reason"].isna()]


def load_expression_data(connection: duckdb.DuckDBPyConnection, settings: RulesModel) -> ExpressionData:
    studies = [study for (study,) in connection.execute("select study_id from studies").fetchall()]
    if settings.study not in studies:
        raise OncohortError(f"it needs the study {settings.study}.{did_you_mean(settings.study, studies)}")
    values = _matrix(connection, settings.study, "expression", "gene")
    if is_of_probes := values.empty:
        values = _matrix(connection, settings.study, "probe_expression", "probe")
    if values.empty:
        raise OncohortError(f"it needs expression values, and {settings.study} has none")

    samples = _samples(connection, settings)
    found = sorted(samples["class"].dropna().unique())
    classes = [_one_of(found, name, "classes") for name in settings.classes] or found
    samples["reason"] = pd.Series(None, samples.index, "str").case_when(
        [
            (~samples.index.isin(values.index), "no expression values"),
            (samples["class"].isna(), f"unknown {settings.outcome}"),
            (~samples["class"].isin(classes), "of another class"),
        ]
    )
    usable = samples[samples["reason"].isna()]
    repeated = usable.index[usable["is_of_patient"] & usable.duplicated("person_id")]
    samples.loc[repeated, "reason"] = "a further sample of the same person"

    training = samples[samples["reason"].isna()]
    if not 2 <= len(names := sorted(training["class"].unique())) <= MOST_CLASSES:
        raise OncohortError(
            f"it needs 2 to {MOST_CLASSES} classes, and {settings.outcome} has {len(names):,} "
            f"in {settings.study}{f' ({some_of(names)})' if names else ''}. "
            f"Set `outcome` to one of: {some_of(_columns(connection, settings.study), 30)}"
        )
    learned = values.loc[training.index].to_numpy()
    varies = np.fmax.reduce(learned) > np.fmin.reduce(learned)
    if not varies.any():
        raise OncohortError(f"no gene varies among the samples of {settings.study}")
    positive = (
        _one_of(names, settings.positive, "positive") if settings.positive else _default_positive(training)
    )
    return ExpressionData(
        samples, values.loc[:, varies], list(values.columns[~varies]), is_of_probes, positive
    )


def _matrix(connection: duckdb.DuckDBPyConnection, study: str, table: str, feature: str) -> pd.DataFrame:
    rows = f"from {table} where study_id = $study"
    sample_ids, features = (
        connection.execute(f"select distinct {column} as name {rows} order by 1", {"study": study}).df()[
            "name"
        ]
        for column in ("sample_id", feature)
    )
    numbered = "(select name, (row_number() over (order by name) - 1)::integer as number from ({}))"
    cells = connection.execute(
        f"""select of_sample.number as sample, of_feature.number as feature, value from ({rows}) as cells
        inner join {numbered.format(f"select distinct sample_id as name {rows}")} as of_sample
            on cells.sample_id = of_sample.name
        inner join {numbered.format(f"select distinct {feature} as name {rows}")} as of_feature
            on cells.{feature} = of_feature.name
        where isfinite(value)""",
        {"study": study},
    ).fetchnumpy()
    values = np.full((len(sample_ids), len(features)), np.nan)
    values[cells["sample"], cells["feature"]] = cells["value"]
    return pd.DataFrame(values, sample_ids.rename("sample_id"), features.rename(None), copy=False)


def _samples(connection: duckdb.DuckDBPyConnection, settings: RulesModel) -> pd.DataFrame:
    parameters, name = {"study": settings.study}, settings.outcome
    if (classes := _FIELDS.get(name.lower())) is None:
        columns = _columns(connection, settings.study)
        wanted = column_key(name.removeprefix("attribute:"))
        if not (matches := [column for column in columns if column_key(column) == wanted]):
            hint = did_you_mean(name, [*_FIELDS, *columns]) or f" Its columns: {some_of(columns, 30)}."
            raise OncohortError(f"{settings.study} has no column '{name}'.{hint}")
        classes, parameters = _ATTRIBUTE, parameters | {"column": matches[0]}
    samples = connection.execute(_SAMPLES.format(classes=classes), parameters).df().set_index("sample_id")
    spellings = samples["class"].astype("str")
    # "Tumor" and "tumor" are one class.
    return samples.assign(
        **{"class": spellings.groupby(spellings.str.lower(), dropna=False).transform("min")}
    )


def _columns(connection: duckdb.DuckDBPyConnection, study: str) -> list[str]:
    query = """select attribute from clinical_attributes where study_id = ? group by all
        order by count(distinct value) not between 2 and 10, attribute"""
    return [column for (column,) in connection.execute(query, [study]).fetchall()]


def _one_of(classes: list[str], name: str, setting: str) -> str:
    for known in classes:
        if known.lower() == name.strip().lower():
            return known
    raise OncohortError(f"`{setting}` names '{name}', and the classes are: {some_of(classes, MOST_CLASSES)}")


def _default_positive(training: pd.DataFrame) -> str:
    """The rarest class that is not named like a control."""
    counts = training["class"].value_counts()
    return str(min(counts.index, key=lambda name: (bool(_CONTROL.search(name)), counts[name], name)))
