"""Comparing a new warehouse with the current release."""

from pathlib import Path
from typing import Any

from oncohort.analytics.releases import Release
from oncohort.analytics.warehouse import open_read_only, sql_text

#: By topic, a query of each row's study, key and content.
_ROWS = {
    "patients": "select study_id, patient_id as key, hash(sex, age_years, smoking, histology) as content "
    "from {0}.patients",
    "calls": "select study_id, hash(sample_id, source_gene, chromosome, start_position, alternate_allele, "
    "protein_change) as key, min(hash(gene, is_counted)) as content, count(*) as n from {0}.mutations "
    "group by all",
    "outcomes": "select study_id, hash(patient_id, endpoint) as key, hash(months, event) as content "
    "from {0}.survival union all select study_id, hash(patient_id), "
    "hash(durable_benefit, objective_response) from {0}.ici_outcomes "
    "where coalesce(durable_benefit, objective_response) is not null",
}
_DIFFERENCES = """
    select study_id,
        coalesce(sum({new}) filter (old.key is null), 0)::bigint as added,
        coalesce(sum({old}) filter (new.key is null), 0)::bigint as removed,
        count(*) filter (new.content != old.content) as changed
    from ({new_rows}) as new full join ({old_rows}) as old using (study_id, key)
    group by all
"""


def compare(file: Path, record: dict[str, Any], before: Release | None) -> dict[str, Any]:
    """The `changes` of the release whose warehouse and record these are."""
    if before and not before.warehouse_file.exists():
        before = None
    old, new = before.studies if before else {}, record["studies"]
    counts = _count_differences(file, before)
    studies = {}
    for study_id in sorted(old | new):
        change = {topic: counts[topic].get(study_id, {}) for topic in _ROWS}
        state = "added" if study_id not in old else "removed" if study_id not in new else "changed"
        differs = any(n for by_verb in change.values() for n in by_verb.values())
        if state != "changed" or differs or old[study_id]["checksum"] != new[study_id]["checksum"]:
            studies[study_id] = {"state": state, **change}
    versions = [
        {name: entry["current"] for name, entry in models.items()}
        for models in (before.models if before else {}, record["models"])
    ]
    pairs = {name: [side.get(name) for side in versions] for name in versions[0] | versions[1]}
    return {"studies": studies, "models": {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}}


def _count_differences(file: Path, before: Release | None) -> dict[str, dict[str, dict[str, int]]]:
    counts = {}
    with open_read_only(file) as connection:
        if before:
            connection.execute(f"attach {sql_text(str(before.warehouse_file))} as before (read_only)")
        for topic, rows in _ROWS.items():
            new_rows = rows.format("warehouse")
            query = _DIFFERENCES.format(
                new_rows=new_rows,
                old_rows=rows.format("before") if before else f"from ({new_rows}) limit 0",
                **{side: f"{side}.n" if topic == "calls" else "1" for side in ("new", "old")},
            )
            counts[topic] = {
                row.pop("study_id"): row for row in connection.sql(query).to_arrow_table().to_pylist()
            }
    return counts
