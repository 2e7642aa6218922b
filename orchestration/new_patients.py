"""Patients who are not in the warehouse, understood by the same SQL as those who are."""

import io
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.trained import TrainedModel
from oncohort.orchestration.console import warn
from oncohort.orchestration.landing import Landing
from oncohort.orchestration.pipeline.in_memory import Curation
from oncohort.orchestration.pipeline.studies import LandedStudy
from oncohort.orchestration.readers.table import Table, column_key
from oncohort.orchestration.readers.text import read_text
from oncohort.orchestration.vocabulary import field_names, meanings

_ID_COLUMNS = ["PATIENT_ID", "PATIENT", "SAMPLE_ID", "ID"]

_GENE_FINDINGS = """
    select clinical.patient_id, clinical.attribute, clinical.value, terms.meaning,
        terms.pattern is not null as is_known,
        coalesce(symbols.gene, {{ symbol('clinical.attribute') }}) as gene
    from {{ ref('stg_clinical') }} as clinical
    left join {{ ref('int_gene_symbols') }} as symbols
        on {{ symbol('clinical.attribute') }} = symbols.source_gene
    left join {{ ref('field_terms') }} as terms
        on terms.vocabulary in ('gene_status', 'any')
        and regexp_full_match({{ term('clinical.value') }}, terms.pattern)
    where clinical.value is not null
"""
_FIELD_FINDINGS = """
    select field, attribute, value, is_understood or means_unknown as is_known
    from {{ ref('int_field_readings') }}
    semi join {{ ref('field_sources') }} using (study_id, field, attribute)
    union
    select field, attribute, null, true from {{ ref('int_field_candidates') }}
"""


def from_findings(findings: list[str], model: TrainedModel) -> pd.DataFrame:
    """One record, from NAME=VALUE pairs. Anything that is not understood is an error."""
    pairs = [finding.partition("=") for finding in findings]
    names = [name.strip() for name, _, _ in pairs]
    for name, equals, _ in pairs:
        if not (name and equals):
            raise OncohortError(f"'{name}' should read NAME=VALUE, as in {model.genes[0]}=mutated.")
        if list(map(column_key, names)).count(column_key(name)) > 1:
            raise OncohortError(f"{name} is given twice.")
    records, problems = _curate(names, [[value for _, _, value in pairs]], model)
    if problems:
        raise OncohortError(problems[0])
    return records


def from_file(file: Path, model: TrainedModel) -> pd.DataFrame:
    """One record per row. What is not understood is reported, and left unknown."""
    any_of = [*_ID_COLUMNS, *model.genes, *model.input_fields, "AGE"]
    table = Table(str(file), io.StringIO(read_text(file)), [any_of])
    rows = list(table.rows())
    if not rows:
        raise OncohortError(f"{file} lists no patients.")
    id_at = table.position(*_ID_COLUMNS)
    names = ["" if at == id_at else name for at, name in enumerate(table.columns)]
    records, problems = _curate(names, rows, model)
    for problem in problems:
        warn(f"{file}: {problem}")
    return records if id_at is None else records.assign(patient_id=[row[id_at].strip() for row in rows])


def _curate(
    names: list[str], rows: Sequence[Sequence[str]], model: TrainedModel
) -> tuple[pd.DataFrame, list[str]]:
    """The rows as `patient_records`, in order and with a column per gene, and what was not understood."""
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    with tempfile.TemporaryDirectory() as folder:
        with closing(Landing(Path(folder), "new")) as landing:
            landing.write_row("study", name="new")
            landing.write_rows("subjects", ["patient_id", "sample_id"], zip(numbers, numbers, strict=True))
            cells = (
                (number, name, cell)
                for number, row in zip(numbers, rows, strict=True)
                for name, cell in zip(names, row, strict=True)
                if name
            )
            landing.write_rows("clinical", ["patient_id", "attribute", "value"], cells)
        rule = {"study_id": "new", "rule": "immunotherapy", "value": "true"}
        curation = Curation([LandedStudy("new", Path(folder), "")], {"study_rules": [rule]})
        records = curation.query("from {{ ref('patient_records') }} order by patient_id::integer").df()
        genes, fields = curation.query(_GENE_FINDINGS).df(), curation.query(_FIELD_FINDINGS).df()
    given = set(genes["attribute"])
    genes = genes[genes["gene"].isin(model.genes)]
    for gene, found in genes.drop_duplicates(["gene", "patient_id"]).groupby("gene"):
        records[str(gene)] = records["patient_id"].map(found.set_index("patient_id")["meaning"])
    unused = sorted(given - {*genes["attribute"], *fields["attribute"]})
    return records, _problems(unused, genes, fields, model)


def _problems(unused: list[str], genes: pd.DataFrame, fields: pd.DataFrame, model: TrainedModel) -> list[str]:
    inputs = [*(field for field in model.input_fields if field in field_names()), *model.genes]
    listed = f" It reads {', '.join(inputs)}."
    problems = [
        f"{model.name} has no input '{name}'.{did_you_mean(name, inputs) or listed}" for name in unused
    ]
    for row in genes[~genes["is_known"]].drop_duplicates(["gene", "value"]).itertuples():
        problems.append(f"'{row.value}' is not understood as {row.gene}: use mutated, wild_type or unknown.")
    for row in fields[~fields["is_known"] & fields["field"].isin(inputs)].itertuples():
        allowed = ", ".join(meanings(str(row.field))) or "a number in its usual range"
        problems.append(f"'{row.value}' is not understood as {row.field}: use {allowed}.")
    return problems
