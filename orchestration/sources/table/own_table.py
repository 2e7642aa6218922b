"""An analyst's table of patients or samples: its header, its rows, and the IDs of each row."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.sheets import fitting_sheets
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.settings.rules import StudyRules

#: Sample IDs whose start names the patient.
_PATIENT_IN_SAMPLE = re.compile(r"(P-\d{7}|TCGA-\w\w-\w{4})-.+")
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|median|count)( .*)?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    patient_id: str
    sample_id: str
    #: The study that the table says this patient is from, and their ID there.
    origin: tuple[str, str] | None
    cells: list[str]


class OwnTable:
    """The rows of a table as `records`, with `notes` on what was left out or assumed.

    Args:
        other_names: Columns that the caller knows, beyond the fields of the vocabulary.
    """

    def __init__(
        self, file: Path, rules: StudyRules, sheet: str | None = None, other_names: tuple[str, ...] = ()
    ) -> None:
        self._rules = rules
        self._named = set(map(column_key, [*rules.columns.values(), *other_names]))
        self.notes: list[tuple[str, str]] = []
        self._table = self._choose_sheet(file, sheet)
        self._table.refuse_lookalike_columns()
        first, *others = self._table.columns
        self.columns = [first.removeprefix("#"), *others]
        for field, name in rules.columns.items():
            if name and self._table.position(name) is None:
                hint = did_you_mean(name, self.columns) or f" It has {some_of(self.columns, 30)}."
                raise OncohortError(f"{self._table.name} has no column '{name}' for {field}.{hint}")
        #: By ID field, where its column is.
        self.ids = {field: at for field in vocabulary.ID_FIELDS if (at := self._find_id(field)) is not None}
        rows = self._data_rows()
        if not rows:
            raise OncohortError(f"{self._table.name} lists no patients.")
        self._find_unnamed_id([cells for _, cells in rows])
        self.records = self._identify(rows)

    def _fit(self, cells: list[str], below: list[str]) -> float:
        keys = {column_key(cell) for cell in cells} - {""}
        n_known = sum(key in self._named or bool(vocabulary.fields_of(key)) for key in keys)
        # A title is one cell, and cBioPortal's comments repeat the header.
        is_doubtful = cells[0].startswith("#") or len(keys) < 2
        return n_known / 100 if is_doubtful else n_known

    def _choose_sheet(self, file: Path, sheet: str | None) -> Table:
        wanted = "header with a column that oncohort knows, such as Patient ID; name one with --map"
        tables = fitting_sheets(file, sheet, self._fit, wanted)
        fits = {name: self._fit(table.columns, []) for name, table in tables.items()}
        best = [name for name, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1:
            raise OncohortError(f"{file} has several such sheets ({some_of(best)}). Choose with --sheet.")
        if len(tables) > 1:
            self.notes.append(("sheet_chosen", f"Of {file.name}, only the sheet {best[0]} is read."))
        return tables[best[0]]

    def _find_id(self, field: str) -> int | None:
        if field in self._rules.columns:
            return self._table.position(self._rules.columns[field]) if self._rules.columns[field] else None
        taken = set(map(column_key, self._rules.columns.values()))
        free = [name for name in self.columns if column_key(name) not in taken]
        name = vocabulary.id_column(field, free)
        return None if name is None else self.columns.index(name)

    def _data_rows(self) -> list[tuple[int, list[str]]]:
        """Each row with its line number, except the totals and footnotes that people add below a table."""
        rows = [(self._table.line_number, [cell.strip() for cell in row]) for row in self._table.rows()]
        kept, left_out = [], []
        for line, cells in rows:
            filled = [cell for cell in cells if cell]
            is_footnote = len(filled) == 1 < len(cells) and filled[0].count(" ") >= 2
            is_summary = cells[0] == filled[0] or not any(cells[at] for at in self.ids.values())
            if is_footnote or (is_summary and _SUMMARY.fullmatch(filled[0])):
                left_out.append(filled[0])
            else:
                kept.append((line, cells))
        if left_out:
            detail = f"{len(left_out)} rows of totals or notes are left out ({some_of(left_out)})."
            self.notes.append(("rows_left_out", detail))
        return kept

    def _find_unnamed_id(self, rows: list[list[str]]) -> None:
        if self.ids.keys() & {"patient_id", "sample_id"}:
            return
        for at in [self.ids.get("study_id"), 0 if not self.columns[0] else None]:
            # In a trial's table, "Study ID" is the patient's number.
            if at is not None and len({cells[at] for cells in rows} - {""}) == len(rows):
                self.ids = {"patient_id": at}
                return
        detail = "No column holds an ID, so patients are numbered by row. Name one: --map COLUMN=patient_id."
        self.notes.append(("no_id_column", detail))

    def _identify(self, rows: list[tuple[int, list[str]]]) -> list[Record]:
        ids = [self._ids_of(number, line, cells) for number, (line, cells) in enumerate(rows, start=1)]
        studies_of = Counter(patient for _, patient in {(study, patient) for study, patient, _ in ids})
        by_sample: dict[str, Record] = {}
        for (line, cells), (study, patient, sample) in zip(rows, ids, strict=True):
            # Two studies can each have a patient 1.
            prefix = f"{study}:" if studies_of[patient] > 1 else ""
            record = Record(prefix + patient, prefix + sample, (study, patient) if study else None, cells)
            if by_sample.setdefault(record.sample_id, record) != record:
                raise OncohortError(
                    f"{self._table.name}, line {line}: '{sample}' has a second row, with other values. "
                    "If the rows are samples, name their column with --map COLUMN=sample_id."
                )
        if n_repeated := len(rows) - len(by_sample):
            self.notes.append(("repeated_rows", f"{n_repeated} repeated rows count once."))
        return list(by_sample.values())

    def _ids_of(self, number: int, line: int, cells: list[str]) -> tuple[str, str, str]:
        given = {field: self._rules.identifier(field, cells[at]) for field, at in self.ids.items()}
        own = "patient_id" if "patient_id" in given else "sample_id"
        if given.get(own) == "":
            raise OncohortError(f"{self._table.name}, line {line}: {self.columns[self.ids[own]]} is blank.")
        sample = given.get("sample_id") or given.get("patient_id") or str(number)
        patient = given.get("patient_id") or self._rules.identifier("patient_id", sample)
        if "patient_id" not in given and (inside := _PATIENT_IN_SAMPLE.fullmatch(patient)):
            patient = inside[1]
        return given.get("study_id", ""), patient, sample
