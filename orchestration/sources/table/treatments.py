"""A sheet with a row per line of treatment, or per drug."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.sheets import fitting_sheets, sheets
from oncohort.orchestration.formats.totals import is_total_as_id
from oncohort.orchestration.formats.workbooks import WORKBOOK_SUFFIXES
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources.table.own_table import OwnTable

_OF = "((LINE|TREATMENT|THERAPY|REGIMEN|DRUG|TX)_)?"
#: By what a column holds, its names, the surest first. Words may run together.
_NAMES = {
    "line": [r"((TREATMENT|THERAPY|TX)_)?LINE(_OF_(THERAPY|TREATMENT|TX))?(_(NUMBER|NUM|NO))?|LOT"],
    "drugs": [
        r"((TREATMENT|THERAPEUTIC|LINE)_)?(REGIMEN|DRUG|AGENT|MEDICATION)S?(_NAMES?)?(_\d+)?",
        r"(SYSTEMIC_)?(TREATMENT|THERAPY|TX)S?(_(NAME|GIVEN|RECEIVED))?|EXTRT|CMTRT",
    ],
    "start_date": [rf"(DATE_(OF_)?)?{_OF}(START(ED)?|BEGIN|FIRST_DOSE)(_DATE)?|(DATE_)?FROM|(EX|CM)STDTC"],
    "stop_date": [rf"(DATE_(OF_)?)?{_OF}(STOP(PED)?|END(ED)?|LAST_DOSE)(_DATE)?|(DATE_)?TO|(EX|CM)ENDTC"],
    "start_day": [rf"{_OF}START_DAYS?|DAYS_TO_{_OF}START"],
    "stop_day": [rf"{_OF}(STOP|END)_DAYS?|DAYS_TO_{_OF}(STOP|END)"],
    "stop_reason": [
        r"(STOP|END|DISCONTINUATION)_REASON|REASON(_(FOR|OF))?(_(STOP(PED|PING)?|END(ED)?|DISCONTINU(ED|ATION)))?"
    ],
}
_DATE_FORMAT = re.compile(r"[(\[][dmy./ -]{6,}[)\]]", re.IGNORECASE)
_SHEET_NAME = re.compile(r"treatment|therap|regimen|lines", re.IGNORECASE)
_WANTED = "header with a patient's ID, the drugs (such as Regimen), and a Line or Start"


class TreatmentSheet:
    """The treatments of the patients of `cohort`, from a text file or one sheet of a workbook."""

    def __init__(self, file: Path, sheet: str | None, cohort: OwnTable, rules: StudyRules) -> None:
        self._cohort, self._rules = cohort, rules
        if sheet and file.suffix.lower() not in WORKBOOK_SUFFIXES:
            raise OncohortError(f"There is no file '{sheet}' of treatments, and {file.name} has no sheets.")
        tables = fitting_sheets(file, sheet, self._fit, _WANTED)
        if len(tables) > 1:
            tables = {name: table for name, table in tables.items() if _SHEET_NAME.search(name)} or tables
        if len(tables) > 1:
            raise OncohortError(f"{file} has several sheets of treatments ({some_of(tables)}). Keep one.")
        (self._table,) = tables.values()
        self._columns = self._find_columns(self._table.columns)
        for kind, places in self._columns.items():
            if len(places) > 1 and kind != "drugs":
                names = " and ".join(self._table.columns[at] for at in places)
                raise self._table.error(f"{names} could each be the {kind.replace('_', ' ')}; rename one")
        # Dates and days do not mix, and the start decides between them.
        other_unit = "_day" if "start_date" in self._columns or "start_day" not in self._columns else "_date"
        self._columns = {kind: at for kind, at in self._columns.items() if not kind.endswith(other_unit)}

    def land(self, landing: Landing) -> None:
        table, cohort = self._table, self._cohort
        patients = dict(zip(cohort.sample_ids, cohort.patient_ids, strict=True))
        patients |= {patient: patient for patient in cohort.patient_ids}
        rows = list(self._rows())
        strangers = sorted({name for name, *_ in rows} - patients.keys())
        known = [[patients[name], *cells] for name, *cells in rows if name in patients]
        if strangers and not known:
            raise OncohortError(
                f"{table.name} names no patient of the table: it has {some_of(strangers)}, "
                f"and the table {some_of(cohort.patient_ids)}."
            )
        landing.write_rows("treatments", list(self._columns), known)
        if strangers:
            landing.report(
                "treatments_of_unknown_patients",
                f"The treatments of {counted(len(strangers), 'patient')} whom the table does not list "
                f"are left out ({some_of(strangers)}).",
            )
        used = {at for places in self._columns.values() for at in places}
        unused = some_of((name for at, name in enumerate(table.columns) if name and at not in used), 30)
        detail = f"{counted(len(known), 'treatment')} read from {Path(table.name).name}"
        landing.report("treatments_read", f"{detail}, without: {unused}." if unused else f"{detail}.", "note")

    def _rows(self) -> Iterator[list[str]]:
        for row in self._table.kept_rows():
            cells = [cell.strip() for cell in row]
            name, *others = (
                " + ".join(cells[at] for at in places if not vocabulary.is_null(cells[at]))
                for places in self._columns.values()
            )
            # A footnote, a total, or a patient who had no treatment.
            if not any(others) or is_total_as_id(name):
                continue
            if not name:
                raise self._table.error("the patient's ID is blank; give it on every row")
            yield [self._rules.identifier("patient_id", name), *others]

    def _fit(self, cells: list[str], below: list[str]) -> float:
        found = self._find_columns(cells).keys()
        is_enough = found >= {"patient_id", "drugs"} and found & {"line", "start_date", "start_day"}
        return len(found) if is_enough else 0

    def _find_columns(self, names: list[str]) -> dict[str, list[int]]:
        """Where each kind of column is, with the ID first."""
        keys = [column_key(_DATE_FORMAT.sub("", name)) for name in names]
        id_names = [
            self._cohort.columns[at] for field, at in self._cohort.ids.items() if field == "patient_id"
        ]
        id_names += [vocabulary.id_column(field, names) or "" for field in ("patient_id", "sample_id")]
        id_names += [self._cohort.columns[at] for at in self._cohort.ids.values()]
        found = {
            "patient_id": [keys.index(key) for key in map(column_key, id_names) if key and key in keys][:1]
        }
        for kind, patterns in _NAMES.items():
            fitting = (
                [at for at, key in enumerate(keys) if re.fullmatch(pattern.replace("_", "_?"), key)]
                for pattern in patterns
            )
            found[kind] = next(filter(None, fitting), [])
        return {kind: places for kind, places in found.items() if places}


def sheet_of_treatments(file: Path, cohort_sheet: str, cohort: OwnTable, rules: StudyRules) -> str | None:
    """The one other sheet of a workbook that is named for treatments and has their columns."""
    found = []
    for name, _ in sheets(file):
        if name != cohort_sheet and _SHEET_NAME.search(name):
            with suppress(OncohortError):
                TreatmentSheet(file, name, cohort, rules)
                found.append(name)
    return found[0] if len(found) == 1 else None
