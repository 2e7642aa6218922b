"""Cases as the API and the portal's exports give them, each as a list of records."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.sheets import sheets
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import limited_lines

_PATIENT = ["cases.submitter_id", "case_submitter_id", "submitter_id"]
_BOOKKEEPING = re.compile(r"(.*_)?ids?|state|.*_datetime")
#: Entities that a case has many of, and the attributes that say when each began and ended.
_EVENTS = {
    "diagnoses": ("DIAGNOSIS", "days_to_diagnosis", ""),
    "treatments": ("TREATMENT", "days_to_treatment_start", "days_to_treatment_end"),
    "follow_ups": ("FOLLOW_UP", "days_to_follow_up", ""),
    "molecular_tests": ("LAB_TEST", "days_to_test", ""),
    "other_pathology_details": ("PATHOLOGY", "days_to_pathology_detail", ""),
}


class Cases:
    """The records of one project's patients. A record that an export repeats is kept once."""

    def __init__(self, project: str) -> None:
        self._project = project
        self.records: dict[str, dict[tuple[str, str], dict[str, str]]] = defaultdict(dict)
        self.other_projects: set[str] = set()
        #: The IDs of diagnoses that are not of the primary disease.
        self._other_diagnoses: set[str] = set()
        #: Held back, as an export may say only in a later file which diagnosis is the primary one.
        self._pathology: list[tuple[str, dict[str, str]]] = []

    def add_json(self, case: dict[str, Any]) -> None:
        # The portal's export names the patient only in the IDs of the records.
        named = re.search(r"TCGA-\w\w-\w{4}(?![A-Z0-9])", case.get("submitter_id") or json.dumps(case))
        if named and self._is_ours((case.get("project") or {}).get("project_id")):
            for entity, record in _flatten("cases", case):
                self._note(named[0], entity, record)

    def add_table(self, file: Path) -> None:
        table = Table(str(file), limited_lines(file, str(file)), [_PATIENT])
        patient_at = table.position(*_PATIENT) or 0
        project_at = table.position("project.project_id", "project_id")
        is_follow_up = table.position("days_to_follow_up") is not None
        fields = [_entity_and_attribute(column.lower(), is_follow_up) for column in table.columns]
        for cells in table.rows():
            if self._is_ours(None if project_at is None else cells[project_at].strip()):
                by_entity: dict[str, dict[str, str]] = {"cases": {}}
                for (entity, attribute), cell in zip(fields, cells, strict=True):
                    if cell.strip() not in {"", "'--", "--"}:
                        by_entity.setdefault(entity, {})[attribute] = cell.strip()
                diagnosis = {"diagnosis_id": by_entity.get("diagnoses", {}).get("diagnosis_id", "")}
                for entity, record in by_entity.items():
                    self._note(cells[patient_at].strip(), entity, diagnosis | record)

    def add_curated_endpoints(self, file: Path) -> int:
        """Add TCGA-CDR's row for each known patient, and give their number."""
        sheet, lines = next(sheets(file))
        table = Table(f"{file} {sheet}".strip(), lines, [["bcr_patient_barcode"], ["OS.time"]])
        patient_at = table.position("bcr_patient_barcode") or 0
        rows = [cells for cells in table.rows() if cells[patient_at] in self.records]
        for cells in rows:
            pairs = zip(table.columns, cells, strict=True)
            record = {f"cdr_{column_key(name).lower()}": cell for name, cell in pairs if name and cell}
            self._add(cells[patient_at], "cdr", record)
        return len(rows)

    def land(self, landing: Landing) -> None:
        for patient, record in self._pathology:
            is_other = record.get("diagnosis_id") in self._other_diagnoses
            self._add(patient, "other_pathology_details" if is_other else "pathology_details", record)
        records = [
            (patient, entity, str(number), record)
            for patient, by_content in self.records.items()
            for number, ((entity, _), record) in enumerate(by_content.items())
        ]
        cells = ((*key, name, value) for *key, record in records for name, value in record.items())
        landing.write_rows("gdc_records", ["patient_id", "entity", "record_id", "attribute", "value"], cells)
        events = (
            (patient, kind, _day(record.get(start)), _day(record.get(stop)), json.dumps(record))
            for patient, entity, _, record in records
            if entity in _EVENTS
            for kind, start, stop in [_EVENTS[entity]]
        )
        landing.write_rows(
            "timeline", ["patient_id", "event_type", "start_day", "stop_day", "details"], events
        )

    def _is_ours(self, project: str | None) -> bool:
        if project and project.upper() != self._project:
            self.other_projects.add(project)
            return False
        return True

    def _note(self, patient: str, entity: str, record: dict[str, str]) -> None:
        if record.get("diagnosis_is_primary_disease", "").lower() == "false" and record.get("diagnosis_id"):
            self._other_diagnoses.add(record["diagnosis_id"])
        if entity == "pathology_details":
            self._pathology.append((patient, record))
        else:
            self._add(patient, entity, record)

    def _add(self, patient: str, entity: str, record: dict[str, str]) -> None:
        if not patient:
            raise OncohortError("A row of the GDC's clinical export names no case.")
        kept = {name: value for name, value in record.items() if not _BOOKKEEPING.fullmatch(name)}
        by_content = self.records[patient]
        if kept and entity != "project":
            by_content[entity, json.dumps(kept, sort_keys=True)] = kept


def _entity_and_attribute(column: str, is_follow_up: bool) -> tuple[str, str]:
    """Exports from before 2025 do not say which entity a column is of."""
    if "." in column:
        return column.split(".")[-2], column.split(".")[-1]
    if re.match(r"treatment|days_to_treatment|therapeutic|regimen|initial_disease", column):
        return "treatments", column
    return "follow_ups" if is_follow_up else "cases", column


def _flatten(entity: str, content: dict[str, Any]) -> Iterator[tuple[str, dict[str, str]]]:
    record = {}
    for name, value in content.items():
        members = value if isinstance(value, list) else [value]
        if any(isinstance(member, dict) for member in members):
            if name not in {"files", "project", "samples", "summary"}:
                for member in members:
                    yield from _flatten(name, {"diagnosis_id": content.get("diagnosis_id")} | member)
        elif texts := [str(m).lower() if isinstance(m, bool) else str(m) for m in members if m is not None]:
            record[name] = "|".join(texts)
    yield entity, record


def _day(text: str | None) -> str | None:
    return text and text.removesuffix(".0")
