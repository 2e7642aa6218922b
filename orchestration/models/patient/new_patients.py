"""Patients who are not in the warehouse, understood by the same readers and SQL as those who are."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.patient.outcomes import attribute_cells, read_outcome
from oncohort.analytics.models.patient.specs import ATTRIBUTE, ICI_OUTCOMES, is_query
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.curation.in_memory import Curation, curated
from oncohort.orchestration.models.patient.given_queries import stated_answers
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources.table.source import land_records
from oncohort.orchestration.sources.table.table_file import TableFile

_STUDY = "new"
#: Each patient's values. Where a patient has several samples, those of the index sample.
_CELLS = """
    with cells as (
        select patient_id, attribute, value,
            regexp_replace(attribute, '(?i)[ _.-](mut|mutation|mutated|mutant)?[ _.-]?(status)?$', '') as name
        from {{ ref('int_clinical') }} as clinical
        inner join {{ ref('patient_records') }} as records using (patient_id)
        where value is not null and coalesce(clinical.sample_id = records.sample_id, true)
    )
    select patient_id, attribute, value, terms.meaning, terms.pattern is not null as is_known,
        coalesce(symbols.gene, {{ symbol('name') }}) as gene
    from cells
    left join {{ ref('int_gene_symbols') }} as symbols on {{ symbol('name') }} = symbols.source_gene
    left join {{ ref('field_terms') }} as terms
        on terms.vocabulary in ('gene_status', 'any')
        and regexp_full_match({{ term('value') }}, terms.pattern)
"""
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


def model_inputs(model: TrainedModel) -> list[str]:
    """The names by which its inputs can be given."""
    fields = [field.removeprefix(ATTRIBUTE) for field in model.input_fields if field != "age_bound"]
    return [*fields, *model.genes]


def from_findings(
    findings: dict[str, str], model: TrainedModel, rules: StudyRules, known_genes: Collection[str] = ()
) -> NewPatients:
    """One patient, from values by name. A name or value that is not understood is an error."""

    def land(landing: Landing) -> None:
        landing.write_row("subjects", patient_id="1", sample_id="1")
        landing.write_rows("clinical", ["attribute", "value"], findings.items(), patient_id="1")

    patients = _curate(land, ["1"], model, rules, [])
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


def from_file(file: Path, model: TrainedModel, rules: StudyRules, sheet: str | None = None) -> NewPatients:
    """A record per patient of a table. What is not understood is left unknown."""
    table = TableFile(file, rules, tuple(model_inputs(model))).read(sheet)
    patient_ids = list(dict.fromkeys(table.patient_ids))
    notes = [note.detail for note in table.notes]
    patients = _curate(lambda landing: land_records(table, landing), patient_ids, model, rules, notes)
    if not model.features(patients.records).notna().any(axis=None) and not patients.problems:
        raise OncohortError(
            f"{file} has no value that {model.name} reads ({', '.join(model_inputs(model))}). "
            f"It has {some_of(table.columns, 30)}. --map COLUMN=FIELD gives a column a meaning."
        )
    return patients


def _curate(
    land: Callable[[Landing], None],
    patient_ids: list[str],
    model: TrainedModel,
    rules: StudyRules,
    notes: list[str],
) -> NewPatients:
    def land_study(landing: Landing) -> None:
        landing.write_row("study", name=_STUDY)
        land(landing)

    rule_rows = [{"study_id": _STUDY} | row for row in rules.rule_rows()]
    with curated(_STUDY, land_study, {"study_rules": rule_rows}) as curation:
        records = curation.query("from {{ ref('patient_records') }}").df()
        records = pd.DataFrame({"patient_id": patient_ids}).merge(records)
        cells, fields = curation.query(_CELLS).df(), curation.query(_FIELDS).df()
        problems = _add_attributes_and_outcome(curation, records, model)

    queries = list(filter(is_query, model.genes))
    stated = [stated_answers(cells, query).assign(gene=query) for query in queries]
    genes = pd.concat([cells[cells["gene"].isin(set(model.genes) - set(queries))], *stated])
    for gene, found in genes.drop_duplicates(["gene", "patient_id"]).groupby("gene"):
        records[str(gene)] = records["patient_id"].map(found.set_index("patient_id")["meaning"])
    read = [*model.input_fields, *(_ALSO_FROM.get(field) for field in model.input_fields)]
    fields = fields[fields["field"].isin([*read, "cancer_type", model.spec.outcome])]
    for gene, values in genes[~genes["is_known"]].groupby("gene")["value"]:
        states = "altered, unaltered" if gene in queries else "mutated, wild_type"
        problems.append(f"{_quoted(values)} not understood as {gene}: use {states} or unknown.")
    for field, values in fields[~fields["is_known"]].groupby("field")["value"]:
        allowed = ", ".join(vocabulary.meanings(str(field))) or "a number in its usual range"
        problems.append(f"{_quoted(values)} not understood as {field}: use {allowed}.")
    used = {*genes["attribute"], *fields["attribute"]}
    unused = [name for name in cells["attribute"].unique() if name not in used]
    unused = sorted(name for name in unused if ATTRIBUTE + column_key(name) not in model.input_fields)
    return NewPatients(records, unused, problems, notes + _unseen_states(model, records))


def _add_attributes_and_outcome(curation: Curation, records: pd.DataFrame, model: TrainedModel) -> list[str]:
    own, problems = [name for name in model.input_fields if name.startswith(ATTRIBUTE)], []
    if own or model.spec.outcome not in ICI_OUTCOMES:
        curation.ref("clinical_attributes")
    records["observed"] = read_outcome(curation.connection, records, model.spec)
    for name in own:
        cells = attribute_cells(curation.connection, records, name)
        is_text = model.learner.categories(name) is not None
        records[name] = cells["value"].astype("str").str.lower() if is_text else cells["number"].astype(float)
        if len(unread := cells.loc[records[name].isna(), "value"].dropna()):
            problems.append(
                f"{_quoted(unread)} not understood as {name.removeprefix(ATTRIBUTE)}: use a number."
            )
    return problems


def _unseen_states(model: TrainedModel, records: pd.DataFrame) -> list[str]:
    features, notes = model.features(records), []
    for name in features.columns:
        states = model.learner.categories(name)
        if states is not None and len(unseen := features.loc[~features[name].isin(states), name].dropna()):
            notes.append(f"{_quoted(unseen)} taken as unknown: {model.name} has not learned it as {name}.")
    return notes


def _quoted(values: pd.Series) -> str:
    distinct = [f"'{value}'" for value in values.unique()]
    return f"{some_of(distinct)} {'is' if len(distinct) == 1 else 'are'}"
