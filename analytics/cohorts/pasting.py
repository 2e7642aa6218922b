"""A list of IDs as it is pasted from a spreadsheet, an e-mail or a script."""

import re
from collections import defaultdict

import duckdb

from oncohort.analytics.cohorts.definition import MOST_IDS, RECORD_NAMES, Ids
from oncohort.analytics.errors import OncohortError

_HEADING = re.compile(
    r"#?((patient|sample|subject|case|tumor|study|submitter|id|identifier|barcode)s?[ _.]?)+", re.IGNORECASE
)


def match_ids(connection: duckdb.DuckDBPyConnection, text: str) -> tuple[Ids, list[str]]:
    """The text's IDs that name a record, once each, and those that name none.

    IDs are parted by lines, tabs, commas or semicolons, and by spaces unless an ID holds one.
    A column's heading is skipped. An ID that only one study has becomes `STUDY:ID`.
    An ID that different persons have in different studies is refused, as it cannot tell which is meant.
    """
    cells = [cell for part in re.split(r"[\r\n\t,;]", text) if (cell := _bare(part))]
    words = {word.lower() for cell in cells for word in [cell, *map(_bare, cell.split())]}
    if len(words) > MOST_IDS:
        raise OncohortError(f"A list can hold at most {MOST_IDS:,} IDs.")
    query = f"""
        select distinct lower(id), id, study_id, patient_id, person_id from ({RECORD_NAMES})
        where lower(id) in (select unnest(string_split(?, chr(10))))
    """
    found: dict[str, dict[str, str]] = defaultdict(dict)
    qualified: dict[str, str] = {}
    for key, name, study, patient, person in connection.execute(query, ["\n".join(words)]).fetchall():
        found[key][f"{study}:{patient}"] = person
        qualified[key] = name if name.startswith(f"{study}:") else f"{study}:{name}"
    names = [
        name
        for cell in cells
        if cell.lower() in found or not _HEADING.fullmatch(cell)
        for name in ([cell] if cell.lower() in found else map(_bare, cell.split()))
    ]
    matched: set[str] = set()
    unknown: list[str] = []
    for key, name in {name.lower(): name for name in names if name}.items():
        matches = found.get(key, {})
        if len(set(matches.values())) > 1:
            raise OncohortError(
                f"Different persons have the ID '{name}'. Write it as {' or '.join(sorted(matches))}."
            )
        if matches:
            matched.add(qualified[key] if len(matches) == 1 else name)
        else:
            unknown.append(name)
    return Ids(tuple(sorted(matched))), unknown


def _bare(text: str) -> str:
    return text.strip().strip("\"'“”\ufeff[]").strip()
