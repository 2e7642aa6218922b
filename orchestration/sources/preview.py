"""What a refresh would make of a study, before the study is saved."""

import os

from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.curation.in_memory import curated
from oncohort.orchestration.curation.inputs import settings_rows
from oncohort.orchestration.runtime.console import say, warn
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.base import source_of
from oncohort.orchestration.sources.filter_counts import filter_counts
from oncohort.orchestration.sources.landings import landed_study

#: With a row for each record of each VCF, these would take gigabytes for a few hundred exomes.
_OF_EVERY_RECORD = ["int_tumor_variants", "int_tumor_snps"]
_SIZES = "select n_patients, n_samples, n_mutations from {{ ref('studies') }}"
_UNDERSTOOD = """
    select attribute, string_agg(field || if(n_understood < n_values,
        format(' ({} of {} values)', n_understood, n_values), ''), ', ' order by field)
    from {{ ref('field_sources') }} where n_understood > 0 group by all order by all
"""
_UNUSED = """
    select distinct attribute from {{ ref('int_clinical') }}
    anti join (from {{ ref('field_sources') }} where n_understood > 0) using (attribute) order by all
"""
_ENDPOINTS = """
    select endpoint, count(*), count(*) filter (event) from {{ ref('survival') }} group by all order by all
"""
_FINDINGS = """
    select severity, detail from {{ ref('data_issues') }}
    -- Tumors are scored only in a refresh.
    where severity = 'warning' and kind != 'tumor_not_called'
        or detail in (select detail from {{ ref('stg_issues') }})
    order by severity
"""
_REMEDIES = """
    select remedy from {{ ref('data_issues') }} where remedy is not null
    group by all order by max(severity) desc, remedy
"""


def preview(workspace: Workspace, settings: Settings, study_id: str) -> list[str]:
    """Lines on which columns are understood and which are not. Findings go to stderr; bad input raises."""
    folder, source = workspace.scratch / f"adding-{os.getpid()}", source_of(workspace, settings, study_id)
    references = [landed_study(workspace, name) for name in settings.reference_sources]
    rows, beside = settings_rows(settings, {study_id: ""}), [landed.folder for landed in references if landed]
    with curated(
        study_id, source.land, rows, beside=beside, views=_OF_EVERY_RECORD, folder=folder
    ) as curation:
        for severity, detail in curation.query(_FINDINGS).fetchall():
            (warn if severity == "warning" else say)(detail)
        ((n_patients, n_samples, n_calls),) = curation.query(_SIZES).fetchall()
        left_by_filters = filter_counts(curation)
        understood = curation.query(_UNDERSTOOD).fetchall()
        unused = [name for (name,) in curation.query(_UNUSED).fetchall()]
        remedies = [remedy for (remedy,) in curation.query(_REMEDIES).fetchall()]
        endpoints = curation.query(_ENDPOINTS).fetchall()
    width = max((len(attribute) for attribute, _ in understood), default=0)
    lines = [f"{counted(n_patients, 'patient')}, {counted(n_samples, 'sample')}, {counted(n_calls, 'call')}"]
    lines += [f"{name}: {counted(n, 'patient')}, {counted(events, 'event')}" for name, n, events in endpoints]
    lines += left_by_filters
    if understood:
        lines += ["", "Understood:", *(f"  {name:{width}}  {fields}" for name, fields in understood)]
    if unused:
        lines += ["", "Kept as they are, in clinical_attributes (--map COLUMN=FIELD gives one a meaning):"]
        lines += [f"  {some_of(unused, 100)}"]
    if remedies:
        lines += [
            "",
            "To settle what is left open, add it again with these, filling in the words in capitals:",
        ]
        lines += [f"  {remedy}" for remedy in remedies]
    return lines
