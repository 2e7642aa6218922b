"""Patients who are not in the warehouse, understood by the same readers and SQL as those who are."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.patient.outcomes import attribute_cells, read_follow_up, read_outcome
from oncohort.analytics.models.patient.specs import ATTRIBUTE, ICI_OUTCOMES, LANDMARK, is_query
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.curation.in_memory import Curation, curated
from oncohort.orchestration.models.patient import given_genes
from oncohort.orchestration.models.patient.given_changes import GivenChanges
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources.table.findings import TableFindings
from oncohort.orchestration.sources.table.panels import StatedPanel
from oncohort.orchestration.sources.table.source import land_records
from oncohort.orchestration.sources.table.table_file import TableFile

_STUDY = "new"
#: In the order given.
_RECORDS = """
    select records.* from {{ ref('patient_records') }} as records
    inner join (
        select patient_id, min(place) as place
        from (select patient_id, row_number() over () as place from {{ ref('stg_subjects') }})
        group by patient_id
    ) using (patient_id)
    order by place
"""
_NOTES = "select detail from {{ ref('stg_issues') }}"
_HAS_FINDINGS = "from {{ ref('stg_profiles') }} where profile = 'findings'"
_FIELDS = """
    select field, attribute, value, is_understood or means_unknown as is_known
    from {{ ref('int_field_readings') }}
    semi join {{ ref('field_sources') }} using (study_id, field, attribute)
    union
    select field, attribute, null, true from {{ ref('int_field_candidates') }}
    order by all
"""
#: Offered for a misspelling that is far from the field's full name.
_SHORT_NAMES = ["age", "albumin", "pdl1", "prior_therapy", "tmb"]
#: Fields that reach a model through another one.
_ALSO_FROM = {"has_prior_therapy": "line_of_therapy", "pdl1_category": "pdl1_percent"}


@dataclass(frozen=True, eq=False)
class NewPatients:
    #: Rows of `patient_records` in the order given, with the model's genes and attributes, and `observed`.
    records: pd.DataFrame
    #: The columns or findings that the model does not read.
    unused: list[str]
    #: A sentence on each value that is not understood, and so is unknown.
    problems: list[str]
    notes: list[str]
    #: Whether any patient has a value that the model reads.
    has_inputs: bool


class LabReport(NamedTuple):
    """A file of findings, and what was tested."""

    file: Path
    panel: StatedPanel
    all_were_tested: bool


def model_inputs(model: TrainedModel) -> list[str]:
    """The names by which its inputs can be given."""
    fields = [field.removeprefix(ATTRIBUTE) for field in model.input_fields if field != "age_bound"]
    return [*fields, *model.genes]


def from_findings(
    findings: dict[str, str],
    model: TrainedModel,
    rules: StudyRules,
    known_genes: Collection[str] = (),
    references: Sequence[Path] = (),
) -> NewPatients:
    """One patient, from values by name. A name or value that is not understood is an error."""

    def land(landing: Landing) -> None:
        landing.write_row("subjects", patient_id="1", sample_id="1")
        landing.write_rows("clinical", ["attribute", "value"], findings.items(), patient_id="1")

    patients = _curate(land, model, rules, references)
    common = [row["gene"] for row in vocabulary.seed("common_genes")]
    genes = {gene.upper() for gene in [*known_genes, *common]}
    for name in patients.unused:
        if name.upper() not in genes and not vocabulary.fields_of(name):
            inputs = model_inputs(model)
            hint = did_you_mean(name, inputs) or did_you_mean(
                name, [*vocabulary.field_names(), *_SHORT_NAMES]
            )
            hint = hint or did_you_mean(name, common)
            raise OncohortError(f"{model.name} has no input '{name}'.{hint} It reads {', '.join(inputs)}.")
    if patients.problems:
        raise OncohortError(patients.problems[0])
    return patients


def from_file(
    file: Path,
    model: TrainedModel,
    rules: StudyRules,
    sheet: str | None = None,
    report: LabReport | None = None,
    references: Sequence[Path] = (),
) -> NewPatients:
    """A record per patient of a table. What is not understood is left unknown."""
    columns: list[str] = []

    def land(landing: Landing) -> None:
        table = TableFile(file, rules, tuple(model_inputs(model))).read(sheet)
        columns.extend(table.columns)
        land_records(table, landing)
        if report:
            TableFindings(report.file, table, rules, report.panel, report.all_were_tested).land(landing)

    patients = _curate(land, model, rules, references)
    if not patients.has_inputs and not patients.problems:
        raise OncohortError(
            f"{file} has no value that {model.name} reads ({', '.join(model_inputs(model))}). "
            f"It has {some_of(columns, 30)}. --map COLUMN=FIELD gives a column a meaning."
        )
    return patients


def _curate(
    land: Callable[[Landing], None], model: TrainedModel, rules: StudyRules, references: Sequence[Path]
) -> NewPatients:
    """`references` are the landings that tell drivers and gene sets, as they do in the warehouse."""

    def land_study(landing: Landing) -> None:
        landing.write_row("study", name=_STUDY)
        land(landing)

    rule_rows = [{"study_id": _STUDY} | row for row in rules.rule_rows()]
    with (
        curated(
            _STUDY, land_study, {"study_rules": rule_rows}, beside=references, is_frugal=True
        ) as curation,
        closing(curation.connection),
    ):
        curation.skip_persons()
        records, fields = curation.frame(_RECORDS), curation.frame(_FIELDS)
        columns, notes = given_genes.columns_by_name(curation), curation.frame(_NOTES)["detail"].tolist()
        problems = _add_attributes_and_outcome(curation, records, model)
        of_genes = {gene: given_genes.columns_of(gene, columns) for gene in model.genes}
        problems += _add_genes(curation, records, of_genes)
        changes = GivenChanges.read(curation, list(filter(is_query, model.genes)), columns)
    notes += _add_answers(changes, records, references)
    for gene, text in dict.fromkeys((entry.gene, entry.text) for entry in changes.unread):
        problems.append(f"'{text}' is not understood as {gene}: use wild_type, or a change such as G12C.")

    read = [*model.input_fields, *(_ALSO_FROM.get(field) for field in model.input_fields)]
    if LANDMARK.fullmatch(model.spec.outcome):
        read += [field for field in fields["field"] if field.startswith(f"{model.spec.endpoint.lower()}_")]
    fields = fields[fields["field"].isin([*read, "cancer_type", model.spec.outcome])]
    for field, values in fields[~fields["is_known"]].groupby("field")["value"]:
        allowed = ", ".join(vocabulary.meanings(str(field))) or "a number in its usual range"
        problems.append(f"{_quoted(values)} not understood as {field}: use {allowed}.")
    of_inputs = [*of_genes.values(), *changes.columns.values()]
    used = {*fields["attribute"], *(name for found in of_inputs for name in found["attribute"])}
    unused = [name for name in columns["attribute"] if name not in used]
    unused = sorted(name for name in unused if ATTRIBUTE + column_key(name) not in model.input_fields)
    features = model.features(records)
    notes += _unseen_states(model, features)
    return NewPatients(records, unused, problems, notes, bool(features.notna().any(axis=None)))


def _add_genes(curation: Curation, records: pd.DataFrame, columns: dict[str, pd.DataFrame]) -> list[str]:
    """`columns` are by gene. What one of them says outranks a file of findings."""
    has_findings, problems = bool(curation.query(_HAS_FINDINGS).fetchall()), []
    for gene, own in columns.items():
        if has_findings:
            records[gene] = given_genes.found_status(curation, records, gene)
        if own.empty:
            continue
        cells = given_genes.stated_cells(curation, own)
        stated = given_genes.by_patient(cells, "meaning", records["patient_id"])
        records[gene] = stated.fillna(records[gene]) if has_findings else stated
        if len(unread := cells.loc[~cells["is_known"], "value"]):
            states = "altered, unaltered" if is_query(gene) else "mutated, wild_type"
            problems.append(f"{_quoted(unread)} not understood as {gene}: use {states} or unknown.")
    return problems


def _add_answers(changes: GivenChanges, records: pd.DataFrame, references: Sequence[Path]) -> list[str]:
    """Answer the queries that are still unknown. Gives a note on each that stays so."""
    notes = []
    for query, answers in changes.answers(records["patient_id"], references).items():
        records[query] = records[query].fillna(answers) if query in records else answers
        if n_unknown := int(records[query].isna().sum()):
            notes.append(
                f"'{query}' is unknown for {counted(n_unknown, 'patient')}. It needs the change or wild_type "
                "for each of its genes, or its own answer: altered or unaltered."
            )
    return notes


def _add_attributes_and_outcome(curation: Curation, records: pd.DataFrame, model: TrainedModel) -> list[str]:
    own, problems = [name for name in model.input_fields if name.startswith(ATTRIBUTE)], []
    if own or model.spec.outcome not in ICI_OUTCOMES:
        curation.ref("clinical_attributes")
    records["observed"] = read_outcome(curation.connection, records, model.spec)
    if model.spec.is_survival:
        follow_up = read_follow_up(curation.connection, records, model.spec.endpoint)
        is_comparable = follow_up["is_from_treatment"] | (not model.spec.needs_immunotherapy)
        records["months"], records["event"] = follow_up["months"].where(is_comparable), follow_up["event"]
        records["observed"] = records["observed"].where(is_comparable)
    for name in own:
        cells = attribute_cells(curation.connection, records, name)
        is_text = model.learner.categories(name) is not None
        records[name] = cells["value"].astype("str").str.lower() if is_text else cells["number"].astype(float)
        if len(unread := cells.loc[records[name].isna(), "value"].dropna()):
            problems.append(
                f"{_quoted(unread)} not understood as {name.removeprefix(ATTRIBUTE)}: use a number."
            )
    return problems


def _unseen_states(model: TrainedModel, features: pd.DataFrame) -> list[str]:
    notes = []
    for name in features.columns:
        states = model.learner.categories(name)
        if states is not None and len(unseen := features.loc[~features[name].isin(states), name].dropna()):
            notes.append(f"{_quoted(unseen)} taken as unknown: {model.name} has not learned it as {name}.")
    return notes


def _quoted(values: pd.Series) -> str:
    distinct = [f"'{value}'" for value in values.unique()]
    return f"{some_of(distinct)} {'is' if len(distinct) == 1 else 'are'}"
