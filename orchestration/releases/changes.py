"""Comparing a new warehouse with the current release."""

from pathlib import Path

import duckdb

from oncohort.analytics.storage.releases import Changes, ModelEntry, Release, StudySummary
from oncohort.analytics.storage.warehouse import open_read_only, sql_text
from oncohort.orchestration.runtime.console import warn

#: By topic, a query of each row's study, key and content.
_ROWS = {
    "patients": """
        select study_id, hash(patient_id) as key, hash(sex, age_years, smoking, histology) as content
        from {0}.patients
    """,
    "calls": """
        select study_id,
            hash(sample_id, source_gene, start_position, alternate_allele, protein_change) as key,
            hash(gene, is_counted) as content
        from {0}.mutations
    """,
    "outcomes": """
        select study_id, hash(patient_id, endpoint) as key, hash(months, event) as content from {0}.survival
        union all
        select study_id, hash(patient_id), hash(durable_benefit, objective_response) from {0}.ici_outcomes
        where coalesce(durable_benefit, objective_response) is not null
    """,
}
_DIGESTS = "select study_id, [count(*), sum(hash(key, content))] from ({}) group by all"
_DIFFERENCES = """
    with new as (select key, min(content) content, count(*) n from ({}) where study_id = $1 group by all),
    old as (select key, min(content) content, count(*) n from ({}) where study_id = $1 group by all)
    select
        sum(greatest(coalesce(new.n, 0) - coalesce(old.n, 0), 0)),
        sum(greatest(coalesce(old.n, 0) - coalesce(new.n, 0), 0)),
        count(*) filter (new.content != old.content)
    from new full join old using (key)
"""


def compare(
    file: Path, new: dict[str, StudySummary], models: dict[str, ModelEntry], before: Release | None
) -> Changes:
    """What a release with this warehouse, these studies and these models changes."""
    old = before.studies if before else {}
    try:
        counts = _count_differences(file, before)
    except duckdb.Error as error:
        # The last release is lost or locked by a writer, which must not stop the next.
        warn(f"The changes since the last release cannot be counted: {error}")
        counts = {topic: {} for topic in _ROWS}
    studies = {}
    for study_id in sorted(old | new):
        change = {topic: counts[topic].get(study_id, {}) for topic in _ROWS}
        state = "added" if study_id not in old else "removed" if study_id not in new else "changed"
        differs = any(n for by_verb in change.values() for n in by_verb.values())
        if state != "changed" or differs or old[study_id]["checksum"] != new[study_id]["checksum"]:
            studies[study_id] = {"state": state, **change}
    versions = [
        {name: entry["current"] for name, entry in entries.items()}
        for entries in (before.models if before else {}, models)
    ]
    pairs = {name: [side.get(name) for side in versions] for name in versions[0] | versions[1]}
    return {"studies": studies, "models": {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}}


def _count_differences(file: Path, before: Release | None) -> dict[str, dict[str, dict[str, int]]]:
    counts: dict[str, dict[str, dict[str, int]]] = {topic: {} for topic in _ROWS}
    with open_read_only(file) as connection:
        if before:
            connection.execute(f"attach {sql_text(str(before.warehouse_file))} as before (read_only)")
        for topic, rows in _ROWS.items():
            new_rows, old_rows = rows.format("warehouse"), rows.format("before")
            new = dict(connection.execute(_DIGESTS.format(new_rows)).fetchall())
            old = dict(connection.execute(_DIGESTS.format(old_rows)).fetchall()) if before else {}
            for study_id in new | old:
                if study_id not in new or study_id not in old:
                    found = new.get(study_id, [0])[0], old.get(study_id, [0])[0], 0
                elif new[study_id] != old[study_id]:
                    query = _DIFFERENCES.format(new_rows, old_rows)
                    (found,) = connection.execute(query, [study_id]).fetchall()
                else:
                    continue
                counts[topic][study_id] = dict(zip(["added", "removed", "changed"], found, strict=True))
    return counts
