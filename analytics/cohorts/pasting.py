"""A list of IDs as it is pasted from a spreadsheet, an e-mail or a script."""

import re
from collections import defaultdict

import duckdb

from oncohort.analytics.cohorts.definition import MOST_IDS, RECORD_NAMES, Ids
from oncohort.analytics.errors import OncohortError


def match_ids(connection: duckdb.DuckDBPyConnection, text: str) -> tuple[Ids, list[str]]:
    """The records that the text names, as `STUDY:PATIENT`, and the words that name none.

    IDs are parted by lines, tabs, commas or semicolons, and by spaces unless an ID holds one.
    An ID that different persons have in different studies is refused, as it cannot tell which is meant.
    """
    cells = [cell for part in re.split(r"[\r\n\t,;]", text) if (cell := _bare(part))]
    words = {word.lower() for cell in cells for word in [cell, *map(_bare, cell.split())]}
    if len(words) > MOST_IDS:
        raise OncohortError(f"A list can hold at most {MOST_IDS:,} IDs.")
    query = f"""
        select distinct lower(id), study_id || ':' || patient_id, person_id from ({RECORD_NAMES})
        where lower(id) in (select unnest(string_split(?, chr(10))))
    """
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name, record, person in connection.execute(query, ["\n".join(words)]).fetchall():
        found[name][record] = person
    names = [
        name for cell in cells for name in ([cell] if cell.lower() in found else map(_bare, cell.split()))
    ]
    records: set[str] = set()
    for name in names:
        matches = found.get(name.lower(), {})
        if len(set(matches.values())) > 1:
            raise OncohortError(
                f"Different persons have the ID '{name}'. Write it as {' or '.join(sorted(matches))}."
            )
        records.update(matches)
    unknown = dict.fromkeys(name for name in names if name and name.lower() not in found)
    return Ids(tuple(sorted(records))), list(unknown)


def _bare(text: str) -> str:
    return text.strip().strip("\"'“”\ufeff[]").strip()
