"""Clinical files and timelines."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from oncohort.orchestration.contracts.landing import Landing, in_batches
from oncohort.orchestration.contracts.vocabulary import column_key, is_null
from oncohort.orchestration.formats.headers import is_second_header_row
from oncohort.orchestration.formats.numbers import UnreadNumbers, plain_integers
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import limited_lines
from oncohort.orchestration.formats.totals import is_total_as_id, report_totals
from oncohort.orchestration.sources.cbioportal.folder import DataFile

PATIENT_ID = ["PATIENT_ID", "Patient Identifier"]
SAMPLE_ID = ["SAMPLE_ID", "Sample Identifier"]
_EVENT_COLUMNS = {
    "patient_id": "PATIENT_ID",
    "start_day": "START_DATE",
    "stop_day": "STOP_DATE",
    "event_type": "EVENT_TYPE",
}


def open_table(data: DataFile, *needs: Sequence[str]) -> Table:
    return Table(data.name, limited_lines(data.path, data.name), needs)


def land_clinical(data: DataFile, landing: Landing) -> None:
    """Land a patient or sample file: its IDs, its attributes, and every value."""
    id_names = [PATIENT_ID, SAMPLE_ID] if data.kind == "samples" else [PATIENT_ID]
    id_columns = ["patient_id", "sample_id"][: len(id_names)]
    table = open_table(data, *id_names)
    id_positions = [at for names in id_names if (at := table.position(*names)) is not None]
    attributes = {at: name for at, name in enumerate(table.columns) if name and at not in id_positions}
    table.refuse_lookalike_columns()
    records = _distinct_records(table, id_positions, landing)
    _merge_second_names(records, data.kind == "samples", landing)
    if data.kind == "samples" and not records:
        raise table.error("the file lists no samples")
    landing.write_rows("subjects", id_columns, records)
    landing.write_rows("attributes", ["attribute", "label"], _labels(table, attributes))
    values = (
        (*ids, attribute, cells[at])
        for ids, cells in records.items()
        for at, attribute in attributes.items()
        if cells[at]
    )
    landing.write_rows("clinical", [*id_columns, "attribute", "value"], values)


def land_timeline(data: DataFile, landing: Landing) -> None:
    table = open_table(data, PATIENT_ID, ["START_DATE"], ["EVENT_TYPE"])
    keys = [column_key(name) for name in table.columns]

    def events() -> Iterator[list[str | None]]:
        for cells in table.kept_rows():
            record = {key: cell.strip() for key, cell in zip(keys, cells, strict=True) if cell.strip()}
            fixed = [record.pop(key, None) for key in _EVENT_COLUMNS.values()]
            yield [*fixed, json.dumps(record, ensure_ascii=False)]

    unread = UnreadNumbers(table.name)
    for batch in in_batches([*_EVENT_COLUMNS, "details"], events()):
        for day in ("start_day", "stop_day"):
            batch[day] = plain_integers(batch[day])
            unread.check(batch[day].drop_null(), _EVENT_COLUMNS[day])
        landing.write_columns("timeline", batch)
    unread.report(landing)


def _distinct_records(
    table: Table, id_positions: list[int], landing: Landing
) -> dict[tuple[str, ...], list[str]]:
    """The rows by their IDs. A row that is repeated counts once; two that disagree are refused."""
    by_own_id: dict[str, list[str]] = {}
    n_repeated = n_commented = 0
    totals = []
    for row in table.kept_rows():
        cells = [cell.strip() for cell in row]
        if cells[0].startswith("#") and 0 in id_positions:
            n_commented += 1
            continue
        if is_total_as_id(label := cells[id_positions[0]] or next(filter(None, cells))):
            totals.append(label)
            continue
        if not by_own_id and is_second_header_row(table.columns, [cells], id_positions[0], lambda _: False):
            raise table.error("this is a row of units; remove it, or start it with #")
        for at in id_positions:
            if not cells[at]:
                raise table.error(f"{table.columns[at]} is blank")
        own_id = cells[id_positions[-1]]
        n_repeated += own_id in by_own_id
        if by_own_id.setdefault(own_id, cells) != cells:
            raise table.error(f"'{own_id}' has a second row, with other values")
    file = Path(table.name).name
    report_totals(totals, file, landing)
    if n_repeated:
        landing.report("repeated_rows", f"{n_repeated} repeated rows of {file} count once.", "note")
    if n_commented:
        landing.report(
            "commented_rows", f"{n_commented} rows of {file} start with # and are left out.", "note"
        )
    return {tuple(cells[at] for at in id_positions): cells for cells in by_own_id.values()}


def _merge_second_names(
    records: dict[tuple[str, ...], list[str]], of_samples: bool, landing: Landing
) -> None:
    """A sample's second name has a row of its own, with the values that come from its genomic data.

    It also has a patient of that name, who does not exist.
    """
    for other, name in landing.sample_names.items():
        by_own_id = {ids[-1]: ids for ids in records}
        if other not in by_own_id:
            continue
        if not of_samples:
            del records[by_own_id[other]]
        elif name in by_own_id:
            pairs = zip(records[by_own_id[name]], records.pop(by_own_id[other]), strict=True)
            records[by_own_id[name]] = [first if is_null(second) else second for first, second in pairs]
            landing.report(
                "sample_named_twice", f"The sample {other} is {name}, and is read as that.", "note"
            )


def _labels(table: Table, attributes: dict[int, str]) -> list[tuple[str, str | None]]:
    """Display names are the first of the four comment lines above the header."""
    names = table.split(table.comments[0].replace("#", "", 1)) if len(table.comments) >= 4 else []
    is_aligned = len(names) > max(attributes, default=0)
    return [(attribute, names[at] if is_aligned else None) for at, attribute in attributes.items()]
