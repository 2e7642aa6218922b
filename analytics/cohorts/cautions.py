"""What can make a cohort other than what its author meant."""

from collections.abc import Iterator
from dataclasses import replace

import duckdb

from oncohort.analytics.cohorts.alterations import Alterations
from oncohort.analytics.cohorts.choices import attribute_values, field_values
from oncohort.analytics.cohorts.clinical import Attribute, Field, Prediction
from oncohort.analytics.cohorts.definition import RECORD_NAMES, Cohort, Ids
from oncohort.analytics.cohorts.duplicates import unchecked_cautions
from oncohort.analytics.cohorts.fields import FIELDS, OUTCOMES
from oncohort.analytics.cohorts.genomic import Expression, Gene
from oncohort.analytics.cohorts.logic import Filter, literals
from oncohort.analytics.cohorts.oql.names import current_symbol_hint
from oncohort.analytics.errors import did_you_mean
from oncohort.analytics.text.wording import counted, mid_sentence, some_of

_UNMATCHED = "matched nobody"


def cohort_cautions(connection: duckdb.DuckDBPyConnection, cohort: Cohort, persons: str) -> Iterator[str]:
    """`persons` names a table with the cohort's record of each person."""
    filters = list(dict.fromkeys(cohort.filters()))
    yield from absent_names(connection, cohort)
    fields = {found.name for found in filters if isinstance(found, Field)}
    ((is_mixed, n_suspected, assays, studies, overlaps),) = connection.execute(
        f"""
        with studies as (select distinct study_id from {persons})
        select
            bool_or(is_simulated) and not bool_and(is_simulated),
            count(*) - count(distinct split_group),
            list(distinct tmb_assay) filter (tmb_assay is not null),
            list(distinct study_id),
            (
                select list(distinct study_id || ' and ' || other_study_id) from study_overlaps
                where study_id < other_study_id
                    and study_id in (from studies) and other_study_id in (from studies)
            )
        from {persons}
        """
    ).fetchall()
    if is_mixed:
        yield "This cohort mixes simulated and real patients."
    if n_suspected:
        yield f"{counted(n_suspected, 'person')} may be counted twice, under different IDs."
    if overlaps:
        yield f"These studies share patients under different IDs: {some_of(sorted(overlaps))}."
    yield from unchecked_cautions(connection, studies or [])
    if "tmb_per_mb" in fields and len(assays or []) > 1:
        yield f"One TMB limit is applied to assays whose scales differ: {some_of(sorted(assays))}."
    for name in sorted(fields.intersection(OUTCOMES)):
        yield f"Selecting on {mid_sentence(FIELDS[name].label)}, which is an outcome, biases survival."
    yield from dict.fromkeys(_query_cautions(connection, cohort))


def _query_cautions(connection: duckdb.DuckDBPyConnection, cohort: Cohort) -> Iterator[str]:
    """Each query's, about the persons who reach its step."""
    for at, step in enumerate(cohort.steps):
        for found in Cohort((step,)).filters():
            if isinstance(found, Alterations):
                yield from found.cautions(connection, f"({Cohort(cohort.steps[:at]).sql('*')})")


def absent_names(connection: duckdb.DuckDBPyConnection, cohort: Cohort) -> Iterator[str]:
    """A sentence for each gene, value or ID in the filters that the warehouse does not have."""
    for found in dict.fromkeys(cohort.filters()):
        if problem := _absent(connection, found):
            yield problem
        elif isinstance(found, Field | Attribute):
            yield from _absent_values(connection, found)


def _absent_values(connection: duckdb.DuckDBPyConnection, found: Field | Attribute) -> Iterator[str]:
    for value in found.one_of:
        if value in ("true", "false") and isinstance(found, Field):
            continue
        query = f"select 1 from patient_records where {replace(found, one_of=(value,)).condition()} limit 1"
        if not connection.execute(query).fetchall():
            known = (field_values if isinstance(found, Field) else attribute_values)(connection, found.name)
            hint = did_you_mean(value, known) or f" Its values: {some_of(known, 8) or 'none'}."
            yield f"No record has '{value}' as its {found.name}.{hint}"


def unknown_ids(connection: duckdb.DuckDBPyConnection, ids: Ids) -> list[str]:
    """Those that name no patient and no sample."""
    query = f"""
        select given from (select unnest([{literals(ids.ids)}]::text[]) as given)
        where lower(given) not in (select lower(id) from ({RECORD_NAMES}) where id is not null)
        order by given
    """
    return [name for (name,) in connection.execute(query).fetchall()]


def without_listed_ids(warning: str) -> str:
    """For a report, which names nobody: a misspelt ID still points to a patient."""
    count, found, _ = warning.partition(f" {_UNMATCHED}: ")
    return f"{count} {_UNMATCHED}." if found else warning


def _absent(connection: duckdb.DuckDBPyConnection, found: Filter) -> str | None:
    match found:
        case Ids() if unknown := unknown_ids(connection, found):
            return f"{counted(len(unknown), 'listed ID')} {_UNMATCHED}: {some_of(unknown)}."
        case Gene(gene=name, alteration="mutation"):
            noun, rows = "call or panel with the gene", "genes where gene"
        case Expression(gene=name):
            noun, rows = "expression of", "expression where gene"
        case Attribute(name=name):
            noun, rows = "attribute", "clinical_attributes where attribute"
        case Prediction(model=name):
            noun, rows = "predictions of the model", "predictions where model"
        case _:
            return None
    is_present = connection.execute(f"select 1 from {rows} = ? limit 1", [name]).fetchone()
    if is_present:
        return None
    hint = current_symbol_hint(connection, name) if isinstance(found, Gene | Expression) else ""
    return f"This release has no {noun} '{name}'.{hint}"
