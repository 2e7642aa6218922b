"""SQL for a query's answer in each index sample: altered, unaltered or unknown."""

from collections.abc import Sequence

from oncohort.analytics.cohorts.oql.findings import finding_steps, rules_of, with_steps
from oncohort.analytics.cohorts.oql.terms import Track
from oncohort.analytics.cohorts.profiling import assay_covers

#: What keeps a sample from being known as unaltered. Of several, the first is given.
GAPS = ("name", "mutation", "germline", "promoter", "copy_number", "fusion", "expression", "panel", "unread")
#: The marts that any query can read, and those that only one with `EXP` reads.
TABLES = (
    *("alterations", "copy_number", "gene_names", "gene_sets"),
    *("panel_genes", "patient_records", "profiled_samples", "unread_genes"),
)
EXPRESSION_TABLES = ("expression", "expression_scales")
_GAP = {name: number for number, name in enumerate(GAPS)}

# Samples with the same `assay` were profiled for the same things, so coverage is worked out once for them.
_SAMPLES = """\
select records.*,
    copies.kind is not null as has_copy_number, copies.panel_id as copy_number_panel,
    fusions.kind is not null as has_fusions, fusions.panel_id as fusion_panel,
    hash(
        study_id, records.is_sequenced, records.panel_id,
        has_copy_number, copy_number_panel, has_fusions, fusion_panel
    ) as assay
from {records} as records
left join (from profiled_samples where kind = 'copy_number') as copies using (study_id, sample_id)
left join (from profiled_samples where kind = 'fusion') as fusions using (study_id, sample_id)"""

_CELLS = """\
select assay, track, study_id, gene, kind, is_implied,
    case kind
        when 'copy_number' then copy_number_panel when 'fusion' then fusion_panel
        when 'expression' then null else panel_id
    end as panel_id,
    case
        when gene is null then {name}
        when kind in ('mutation', 'germline', 'promoter') and is_sequenced is not true then {mutation}
        when kind = 'copy_number' and not has_copy_number then {copy_number}
        when kind = 'fusion' and not has_fusions then {fusion}{study_gaps}
    end as missing
from (
    select distinct assay, study_id, is_sequenced, panel_id,
        has_copy_number, copy_number_panel, has_fusions, fusion_panel
    from samples
)
cross join members
inner join (values {needs}) as needs (rule, kind, is_implied) using (rule)
-- A kind that the query does not name is asked only of the studies that have it.
where not is_implied or (study_id, kind) in (select distinct study_id, kind from profiled_samples)"""

#: The studies that have each of these kinds. They are looked up only if the kind is asked.
_STUDIES_WITH = {
    "germline": "alterations where is_germline",
    "promoter": "alterations where variant_class = 'promoter'",
    "expression": "expression_scales",
}

_COVERAGE = f"""\
select assay, track, min(gap) as gap, count(*) filter (gap is null) as n_profiled,
    bool_or(gap is null and not is_implied) and count(gene) = count(*) as has_some
from (
    select *, coalesce(missing, if({assay_covers("cells", "cells.gene")}, null, {_GAP["panel"]})) as gap
    from cells
)
group by all"""

_SEEN = f"""\
select track, study_id, sample_id,
    bool_or(is_match) as is_found,
    bool_or(is_match and is_driver) as has_driver,
    bool_or(is_match is null and not is_blank) as has_unread,
    count(*) filter (is_blank) as n_blank,
    min(if(kind = 'expression', {_GAP["expression"]}, {_GAP["copy_number"]})) filter (is_blank) as gap
from ({{findings}})
where is_match is not false
group by all"""

# A copy number that is blank for a gene off the panel is a gap in coverage, and is counted there.
_WITHOUT_BLANKS_OFF_PANEL = f"""\
select findings.* from findings
left join (from profiled_samples where kind = 'copy_number') as copies using (study_id, sample_id)
where not (is_blank and findings.kind = 'copy_number') or {assay_covers("copies", "findings.gene")}"""


def status_sql(tracks: Sequence[Track], records: str = "patient_records", key: str = "") -> str:
    """A row per record and `track` (from 0), with `is_altered`, `gap`, `is_partly_profiled`, `has_driver`.

    `is_altered` is null if it is unknown. `gap` is a position in `GAPS`, or null if nothing is missing.

    Args:
        records: A relation with `study_id`, `sample_id`, `panel_id` and `is_sequenced`.
        key: Its columns that the rows start with. By default the study and the patient.
    """
    has_copy_number = any(term.kind == "copy_number" for track in tracks for term in track.terms)
    steps = finding_steps(tracks) | {
        "samples": _SAMPLES.format(records=records),
        "cells": _cells(tracks),
        "coverage": _COVERAGE,
        "seen": _SEEN.format(findings=_WITHOUT_BLANKS_OFF_PANEL if has_copy_number else "from findings"),
    }
    partial = [at for at, track in enumerate(tracks) if track.partial]
    rows = f"""\
select {key or "study_id, patient_id"}, track,
    case
        when is_found then true
        when has_unread then null
        when coverage.gap is null and seen.gap is null then false
        when track in {partial} and has_some and n_profiled > coalesce(n_blank, 0) then false
    end as is_altered,
    least(coverage.gap, seen.gap, if(has_unread, {_GAP["unread"]}, null)) as gap,
    has_some and n_profiled > coalesce(n_blank, 0) as is_partly_profiled,
    coalesce(has_driver, false) as has_driver
from samples
inner join coverage using (assay)
left join seen using (track, study_id, sample_id)"""
    return with_steps(steps, rows)


def _cells(tracks: Sequence[Track]) -> str:
    """A row per assay, track, gene and kind that is asked, with the gap if the assay lacks the kind."""
    needs: dict[tuple[int, str], bool] = {}
    for rule, terms in enumerate(rules_of(tracks)):
        for term in terms:
            needs[rule, term.needs] = needs.get((rule, term.needs), True) and term.is_implied
    study_gaps = "".join(
        f"\n        when kind = '{kind}' and study_id not in (select study_id from {rows}) then {_GAP[kind]}"
        for kind, rows in _STUDIES_WITH.items()
        if any(kind == needed for _, needed in needs)
    )
    listed = ", ".join(f"({rule}, '{kind}', {is_implied})" for (rule, kind), is_implied in needs.items())
    return _CELLS.format(needs=listed, study_gaps=study_gaps, **_GAP)
