"""Why a query's answer is unknown for some, what it rests on for the others, and how to settle it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import duckdb

from oncohort.analytics.cohorts.oql.status import GAPS
from oncohort.analytics.cohorts.oql.terms import Track
from oncohort.analytics.text.wording import counted, some_of

#: Each gap, in words that can follow a number of persons.
REASONS = {
    "name": "no such gene or gene set",
    "mutation": "not sequenced",
    "germline": "the study reports no germline calls",
    "promoter": "the study reports no promoter calls",
    "copy_number": "not profiled for copy number",
    "fusion": "not profiled for fusions",
    "expression": "expression not measured",
    "panel": "the panel lacks some of the genes",
    "unread": "a call is not understood, or does not say enough",
}
_IMPLIED_KINDS = {"copy_number": "copy number", "fusion": "fusions"}
_DRIVER_REFERENCES = ("hotspots", "gene_roles")

#: The persons of each `is_altered` and `gap`, as `status_sql` gives them.
Counts = Mapping[tuple[bool | None, int | None], int]


def coverage_cautions(track: Track, counts: Counts, n_genes: int) -> Iterator[str]:
    by_state: dict[bool | None, Counter[str]] = {state: Counter() for state in (None, True, False)}
    for (state, gap), n in counts.items():
        if gap is not None:
            by_state[state][GAPS[gap]] += n
    has_kinds = len({term.needs for term in track.terms}) > 1
    # The gaps in which something else was profiled. Without those, "not profiled" needs no explaining.
    partly = {"panel"} if n_genes > 1 or has_kinds else set()
    partly |= {"copy_number", "fusion", "expression", "germline", "promoter"} if has_kinds else set()
    unknown = by_state[None]
    if unknown.keys() & {*partly, "germline", "promoter", "unread"}:
        reasons = "; ".join(f"{REASONS[gap]}: {n:,}" for gap, n in unknown.most_common())
        text = f"'{track.label}' is unknown for {counted(unknown.total(), 'person')} ({reasons})."
        if unknown.keys() & partly and not track.partial:
            if n_altered := sum(by_state[True][gap] for gap in partly):
                text += (
                    f" Another {n_altered:,} with such gaps are altered and do count, which makes the share "
                    "altered too high."
                )
            text += (
                " Ask only for what was profiled, or add PARTIAL to the query to count as unaltered "
                "whoever has nothing in the part that was."
            )
        yield text
    if n_partial := by_state[False].total():
        persons = counted(n_partial, "person")
        yield (f"'{track.label}' counts as unaltered {persons} profiled for only part of it.")


def absent_kind_cautions(
    connection: duckdb.DuckDBPyConnection, subject: str, tracks: Iterable[Track], studies: Iterable[str]
) -> Iterator[str]:
    """Which of these sequenced studies lack a kind of data that the tracks imply without naming it."""
    implied = {term.kind for track in tracks for term in track.terms if term.is_implied}
    if not implied:
        return
    present = set(connection.execute("select distinct study_id, kind from profiled_samples").fetchall())
    lacking: dict[str, list[str]] = {}
    for study in sorted(set(studies)):
        kinds = [words for kind, words in _IMPLIED_KINDS.items() if (study, kind) not in present]
        lacking.setdefault(" or ".join(kinds), []).append(study)
    for kinds_in_words, found in lacking.items():
        if kinds_in_words:
            yield (
                f"{some_of(found)} {'has' if len(found) == 1 else 'have'} no data on {kinds_in_words}, "
                f"so {subject} cannot count those there."
            )


def driver_note(connection: duckdb.DuckDBPyConnection) -> str:
    """Which references tell drivers from the rest."""
    rests_on = references(connection, _DRIVER_REFERENCES)
    return f"Drivers are putative, by a rule on {rests_on}. It is no clinical annotation."


def references(connection: duckdb.DuckDBPyConnection, names: Iterable[str]) -> str:
    """As in 'hotspots (built in) and gene roles (built in, 2023)'."""
    query = """
        select replace(reference, '_', ' '),
            string_agg(if(origin = 'built in', origin, version), ', ' order by origin, version)
        from reference_versions where reference in (select unnest(?::text[]))
        group by reference order by reference desc
    """
    found = connection.execute(query, [list(names)]).fetchall()
    return " and ".join(f"{name} ({versions})" for name, versions in found)
