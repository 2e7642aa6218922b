"""How many patients, calls and outcomes of each study were added, removed or changed."""

from typing import Any

import duckdb

from oncohort.analytics.changes.sides import SIDES, comparable, shared_fields
from oncohort.analytics.cohorts.fields import OUTCOMES
from oncohort.analytics.storage.releases import StudySummary
from oncohort.analytics.storage.warehouse import sql_name

#: By topic, study and verb.
Counts = dict[str, dict[str, dict[str, int]]]
#: These are counted as outcomes, or follow from other studies.
_NOT_THE_PATIENTS_OWN = {*OUTCOMES, "benefit_source", "person_id", "split_group"}

#: By topic, a query of each row's study, key and content.
_ROWS = {
    "patients": """
        select study_id, hash(patient_id) as key, hash({fields}) as content from {0}.patient_records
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
TOPICS = list(_ROWS)


def count_differences(connection: duckdb.DuckDBPyConnection) -> Counts:
    """A study that is the same in a topic is not listed under it."""
    fields = ", ".join(
        comparable(sql_name(name), is_number)
        for name, is_number in shared_fields(connection)
        if name not in _NOT_THE_PATIENTS_OWN
    )
    counts: Counts = {topic: {} for topic in TOPICS}
    for topic, rows in _ROWS.items():
        old_rows, new_rows = (rows.format(side, fields=fields) for side in SIDES)
        new = dict(connection.execute(_DIGESTS.format(new_rows)).fetchall())
        old = dict(connection.execute(_DIGESTS.format(old_rows)).fetchall())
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


def changed_studies(
    counts: Counts, old: dict[str, StudySummary], new: dict[str, StudySummary]
) -> dict[str, dict[str, Any]]:
    """By study that differs at all: its `state`, and its counts by topic."""
    studies = {}
    for study_id in sorted(old | new):
        change = {topic: counts.get(topic, {}).get(study_id, {}) for topic in TOPICS}
        state = "added" if study_id not in old else "removed" if study_id not in new else "changed"
        differs = any(n for by_verb in change.values() for n in by_verb.values())
        if state != "changed" or differs or old[study_id]["checksum"] != new[study_id]["checksum"]:
            studies[study_id] = {"state": state, **change}
    return studies
