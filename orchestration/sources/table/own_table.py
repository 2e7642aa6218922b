"""An analyst's table of patients or samples: its header, its rows, and the IDs of each row."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Note
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats import headers
from oncohort.orchestration.formats.batches import gathered
from oncohort.orchestration.formats.sheets import LooseTable
from oncohort.orchestration.formats.totals import is_total, is_total_as_id
from oncohort.orchestration.settings.rules import StudyRules

#: Sample IDs whose start names the patient.
_PATIENT_IN_SAMPLE = re.compile(r"(P-\d{7}|TCGA-\w\w-\w{4})-.+")
_ROWS_BESIDE_HEADER = 10

#: A row's line number and its cells.
Row = tuple[int, list[str]]


class OwnTable:
    """A row of `cells` for each of `sample_ids` and `patient_ids`, with `notes` on what was left out."""

    def __init__(self, table: LooseTable, rules: StudyRules, is_known: headers.IsKnown) -> None:
        self._table, self._rules, self._is_known = table, rules, is_known
        self.notes: list[Note] = []
        rows = self._read_header((table.line_number, list(map(str.strip, row))) for row in table.kept_rows())
        self._refuse_absent_columns()
        #: By ID field, where its column is.
        self.ids = self._find_ids()
        self._lines = array("l")
        self.cells = gathered(self._data_rows(rows), len(self.columns))
        if not len(self.cells):
            raise OncohortError(f"{table.name} lists no patients.")
        self._find_unnamed_id()
        self._note_identifying_ids()
        #: The columns whose cells are not landed as values.
        self.not_clinical = {at for field, at in self.ids.items() if field != "study_id"}
        self.patient_ids: list[str] = []
        self.sample_ids: list[str] = []
        #: A patient, the study that the table says they are from, their ID there, and the sample.
        self.links: list[tuple[str, str, str, str]] = []
        self._identify()

    def column(self, at: int) -> list[str]:
        return list(self.cells.columns(at).to_pylist())

    def _read_header(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Name the columns, from one row or two. Gives the rows below the header."""
        table, head = self._table, list(islice(rows, _ROWS_BESIDE_HEADER))
        self.columns = [table.header[0].removeprefix("#"), *table.header[1:]]
        ids = self._find_ids()
        id_at = ids.get("patient_id", ids.get("sample_id"))
        first_rows = [cells for _, cells in head]
        if head and headers.is_second_header_row(self.columns, first_rows, id_at, self._is_known):
            self._join_second_row(*head.pop(0), id_at)
        # A title has only a first cell.
        elif any(table.above[1:]):
            above = (table.above + [""] * len(self.columns))[: len(self.columns)]
            names, own = headers.joined(above, self.columns, self._is_known), list(filter(None, self.columns))
            if len(set(own)) < len(own) or any(map(self._is_known, set(names) - set(self.columns))):
                self._rename(names, id_at)
        table.name_columns(self.columns)
        table.refuse_lookalike_columns()
        return chain(head, rows)

    def _join_second_row(self, line: int, cells: list[str], id_at: int | None) -> None:
        for name, unit in zip(self.columns, cells, strict=True):
            said, below = headers.time_units(name), headers.time_units(unit)
            if said and below and said.isdisjoint(below):
                raise OncohortError(
                    f"{self._table.name}, line {line}: the row of units says that {name} is in {unit}."
                )
        self._rename(headers.joined(self.columns, cells, self._is_known), id_at)
        what = "a row of units" if any(map(headers.is_unit, cells)) else "the header's second row"
        detail = f"Line {line} is {what} ({some_of(filter(None, cells))}), and is read with the names above."
        self.notes.append(Note("second_header_row", detail))

    def _rename(self, names: list[str], id_at: int | None) -> None:
        """The column of IDs keeps its name, as does one that the user has named by a single row."""
        mapped, keys = (
            set(map(column_key, self._rules.columns.values())),
            Counter(map(column_key, self.columns)),
        )
        kept = {key for key in mapped - {"", *map(column_key, names)} if keys[key] == 1}
        self.columns = [
            old if at == id_at or column_key(old) in kept else new
            for at, (old, new) in enumerate(zip(self.columns, names, strict=True))
        ]

    def _refuse_absent_columns(self) -> None:
        absent = {
            field: name
            for field, name in self._rules.columns.items()
            if name and self._table.position(name) is None
        }
        if absent:
            lacking = ", and no ".join(f"'{name}' for {field}" for field, name in absent.items())
            hints = "".join(did_you_mean(name, self.columns) for name in absent.values())
            hints = hints or f" It has {some_of(self.columns, 30)}."
            raise OncohortError(f"{self._table.name} has no column {lacking}.{hints}")

    def _find_ids(self) -> dict[str, int]:
        keys, mapped = list(map(column_key, self.columns)), self._rules.columns
        free = [name for name in self.columns if column_key(name) not in map(column_key, mapped.values())]
        names = {
            field: mapped.get(field, vocabulary.id_column(field, free)) for field in vocabulary.ID_FIELDS
        }
        return {
            field: keys.index(column_key(name))
            for field, name in names.items()
            if name and column_key(name) in keys
        }

    def _data_rows(self, rows: Iterator[Row]) -> Iterator[list[str]]:
        """Without the totals and footnotes that people add to a table."""
        left_out, id_at = [], self.ids.get("patient_id", self.ids.get("sample_id"))
        for line, cells in rows:
            first = next(filter(None, cells))
            is_footnote = cells.count("") == len(cells) - 1 > 0 and first.count(" ") >= 2
            if id_at is None:
                is_summary = is_total(first)
            else:
                # Beside the label, the column of IDs may hold how many there are.
                is_count = cells[id_at] == str(len(self._lines)) and first.lower().startswith("total")
                is_summary = is_total_as_id(cells[id_at] or first) or (is_count and is_total(first))
            if is_footnote or is_summary:
                left_out.append(first)
            else:
                self._lines.append(line)
                yield cells
        if left_out:
            detail = f"{counted(len(left_out), 'row')} of totals or notes left out ({some_of(left_out)})."
            self.notes.append(Note("rows_left_out", detail))

    def _find_unnamed_id(self) -> None:
        if self.ids.keys() & {"patient_id", "sample_id"}:
            return
        for at in [self.ids.get("study_id"), 0 if not self.columns[0] else None]:
            # In a trial's table, "Study ID" is the patient's number.
            if at is not None and len(set(self.column(at)) - {""}) == len(self.cells):
                self.ids = {"patient_id": at}
                return
        detail = "No column holds an ID, so patients are numbered by row."
        self.notes.append(Note("no_id_column", detail, "--map COLUMN=patient_id"))

    def _note_identifying_ids(self) -> None:
        """dbt tells of the other columns, and never sees the names of these."""
        for name in (self.columns[at] for at in self.ids.values()):
            if held := vocabulary.identifiers_in(name):
                detail = f"The release holds {held} as IDs, to judge by the column {name}."
                detail += " `oncohort export` replaces them."
                self.notes.append(Note("identifying_column", detail, is_warning=True))

    def _identify(self) -> None:
        studies, patients, samples = self._given_ids()
        pairs = set(zip(studies, patients, strict=True)) if any(studies) else set()
        n_studies = Counter(patient for _, patient in pairs)
        first_rows: dict[str, int] = {}
        for row, (study, patient, sample) in enumerate(zip(studies, patients, samples, strict=True)):
            # Two studies can each have a patient 1.
            prefix = f"{study}:" if n_studies.get(patient, 0) > 1 else ""
            first = first_rows.setdefault(prefix + sample, row)
            if first == row:
                self.patient_ids.append(prefix + patient)
                if study:
                    self.links.append((prefix + patient, study, patient, prefix + sample))
            elif self.cells.row(first) != self.cells.row(row):
                raise OncohortError(
                    f"{self._table.name}, line {self._lines[row]}: '{sample}' has a second row, with other "
                    "values. If the rows are samples, name their column with --map COLUMN=sample_id."
                )
        self.sample_ids = list(first_rows)
        if n_repeated := len(samples) - len(first_rows):
            self.notes.append(Note("repeated_rows", f"{n_repeated} repeated rows count once."))
            self.cells = self.cells.of_rows(np.fromiter(first_rows.values(), int))

    def _given_ids(self) -> tuple[list[str], list[str], list[str]]:
        """Each row's study, patient and sample."""
        identifier, blank = self._rules.identifier, [""] * len(self.cells)
        given = {
            field: [identifier(field, cell) for cell in self.column(at)] for field, at in self.ids.items()
        }
        own = "patient_id" if "patient_id" in given else "sample_id"
        own_ids = given.get(own) or [str(number + 1) for number in range(len(self.cells))]
        if "" in own_ids:
            line = self._lines[own_ids.index("")]
            raise OncohortError(f"{self._table.name}, line {line}: {self.columns[self.ids[own]]} is blank.")
        samples = [
            sample or other for sample, other in zip(given.get("sample_id", blank), own_ids, strict=True)
        ]
        patients = given.get("patient_id") or [
            _patient_in(identifier("patient_id", name)) for name in samples
        ]
        return given.get("study_id", blank), patients, samples


def _patient_in(sample_id: str) -> str:
    inside = _PATIENT_IN_SAMPLE.fullmatch(sample_id)
    return inside[1] if inside else sample_id
