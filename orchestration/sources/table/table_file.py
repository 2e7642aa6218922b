"""The file that holds an analyst's table, and which of a workbook's sheets lists the whole cohort."""

from contextlib import suppress
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Note
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.sheets import fitting_sheets, sheets
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources.table.own_table import OwnTable

_WANTED = "header with a column that oncohort knows, such as Patient ID; name one with --map"


class TableFile:
    """A text file or a workbook.

    Args:
        other_names: Columns that the caller knows, beyond the fields of the vocabulary.
    """

    def __init__(self, file: Path, rules: StudyRules, other_names: tuple[str, ...] = ()) -> None:
        self._file, self._rules = file, rules
        self._named = set(map(column_key, [*rules.columns.values(), *other_names]))

    def read(self, sheet: str | None = None) -> OwnTable:
        """With no sheet named, the whole cohort's, or else the one with the most known columns."""
        tables = self._likely_tables(sheet)
        whole = self._whole_cohort(tables)
        best = [whole] if whole is not None else self._best_known(tables)
        if len(best) > 1:
            raise self._question(tables)
        table = tables.pop(best[0])
        if tables:
            detail = f"Of {self._file.name}, only the sheet {best[0]} is read, and not {_sizes(tables)}."
            table.notes.append(Note("sheet_chosen", detail, "--sheet NAME" if whole is None else None))
        return table

    def sheet_to_record(self, recorded: str | None) -> str | None:
        """The sheet for the settings to name, so that a sheet added later changes nothing. It may ask."""
        names = [name for name, _ in sheets(self._file)]
        if recorded in names:
            return recorded
        if len(names) < 2:
            return None
        tables = self._likely_tables(None)
        if (whole := self._whole_cohort(tables)) is None:
            raise self._question(tables)
        return whole

    def _is_known(self, name: str) -> bool:
        return bool(column_key(name)) and (
            column_key(name) in self._named or bool(vocabulary.fields_of(name))
        )

    def _fit(self, cells: list[str], below: list[str]) -> float:
        names = {column_key(cell): cell for cell in cells if column_key(cell)}
        n_known = sum(map(self._is_known, names.values()))
        # A title is one cell, and cBioPortal's comments repeat the header.
        is_doubtful = cells[0].startswith("#") or len(names) < 2
        return n_known / 100 if is_doubtful else n_known

    def _likely_tables(self, sheet: str | None) -> dict[str, OwnTable]:
        """The sheets that fit best, and any other that has IDs and reads as a table of patients."""
        found = fitting_sheets(self._file, sheet, self._fit, _WANTED, may_repeat_columns=True)
        fits = {name: self._fit(table.columns, []) for name, table in found.items()}
        tables = {}
        for name, loose in found.items():
            if fits[name] == max(fits.values()):
                tables[name] = OwnTable(loose, self._rules, self._is_known)
            elif fits[name] >= 2:
                # A sheet of mutations or visits has many rows for one patient.
                with suppress(OncohortError):
                    if (table := OwnTable(loose, self._rules, self._is_known)).ids:
                        tables[name] = table
        return tables

    def _best_known(self, tables: dict[str, OwnTable]) -> list[str]:
        fits = {name: self._fit(table.columns, []) for name, table in tables.items()}
        return [name for name, fit in fits.items() if fit == max(fits.values())]

    def _whole_cohort(self, tables: dict[str, OwnTable]) -> str | None:
        """The one sheet that has every other's patients, unless it says far less about them."""
        fits = {name: self._fit(table.columns, []) for name, table in tables.items()}
        whole = {
            name: table
            for name, table in tables.items()
            if 2 * fits[name] >= max(fits.values())
            and all(other is table or _is_subset(other, table) for other in tables.values())
        }
        best = self._best_known(whole)
        return best[0] if len(best) == 1 else None

    def _question(self, tables: dict[str, OwnTable]) -> OncohortError:
        return OncohortError(
            f"{self._file} has several likely sheets: {_sizes(tables)}. Choose with --sheet."
        )


def _is_subset(part: OwnTable, whole: OwnTable) -> bool:
    """Two sheets can take their IDs from different columns, so every column of IDs is tried."""
    if not whole.ids:
        return False
    ids = {*whole.patient_ids, *whole.sample_ids}
    named = [at for at, name in enumerate(part.columns) if vocabulary.id_column("patient_id", [name])]
    columns = [part.patient_ids, part.sample_ids] if part.ids else []
    return any(map(ids.issuperset, [*columns, *map(part.column, named)]))


def _sizes(tables: dict[str, OwnTable]) -> str:
    sizes = (f"{name} ({counted(len(set(table.patient_ids)), 'patient')})" for name, table in tables.items())
    return some_of(sizes, 30)
