"""The analyst's own table, with the calls and expression matrix that are attached to it."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.formats.expression import land_matrix, on_log_scale
from oncohort.orchestration.formats.user_matrix import SampleNames, read_user_matrix
from oncohort.orchestration.formats.variants import land_maf
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.table.findings import TableFindings
from oncohort.orchestration.sources.table.own_table import OwnTable
from oncohort.orchestration.sources.table.panels import StatedPanel, land_panels, panel_files, panels_from
from oncohort.orchestration.sources.table.settings import PANEL_WORDS, TableStudy
from oncohort.orchestration.sources.table.table_file import TableFile
from oncohort.orchestration.sources.table.treatments import TreatmentSheet, sheet_of_treatments


class TableSource(Source[TableStudy]):
    def input_files(self) -> list[Path]:
        study = self.study
        panel = self._panel()
        files = self.local_paths(study.path, study.maf, study.findings, study.treatments, study.expression)
        return files + (panel_files(panel) if isinstance(panel, Path) else [])

    def choices(self) -> dict[str, Any]:
        file = TableFile(self.local_path(self.study.path), self.study)
        study, sheet = self.study, file.sheet_to_record(self.study.sheet)
        if sheet is None or study.treatments or study.treatments_sheet:
            return {"sheet": sheet}
        found = sheet_of_treatments(self.local_path(study.path), sheet, file.read(sheet), study)
        return {"sheet": sheet, "treatments_sheet": found}

    def land(self, landing: Landing) -> None:
        file = self.local_path(self.study.path)
        table = TableFile(file, self.study).read(self.study.sheet)
        landing.write_row("study", description=f"From {file.name}")
        land_records(table, landing)
        if self.study.treatments or self.study.treatments_sheet:
            source = self.local_path(self.study.treatments) if self.study.treatments else file
            TreatmentSheet(source, self.study.treatments_sheet, table, self.study).land(landing)
        sample_ids = table.sample_ids
        if self.study.maf:
            self._land_calls(self.local_path(self.study.maf), table, landing)
        if self.study.findings:
            findings, all_were_tested = self.local_path(self.study.findings), self.study.sequenced == "all"
            TableFindings(findings, table, self.study, self._panel(), all_were_tested).land(landing)
        if self.study.expression:
            of_patients = dict(zip(reversed(table.patient_ids), reversed(sample_ids), strict=True))
            names = SampleNames(dict(zip(sample_ids, sample_ids, strict=True)), of_patients)
            values = self.local_path(self.study.expression)
            matrix = read_user_matrix(values, names, landing, self.study.expression_prefix)
            land_matrix(on_log_scale(matrix, True) if self.study.log2 else matrix, landing, matrix.features)

    def _panel(self) -> StatedPanel:
        panel = self.study.panel
        return panel if panel is None or panel in PANEL_WORDS else self.local_path(panel)

    def _land_calls(self, maf: Path, table: OwnTable, landing: Landing) -> None:
        named = land_maf(maf, str(maf), landing)
        landing.write_row("profiles", profile="mutations")
        if self.study.sequenced != "all":
            landing.write_sample_list("sequenced", sorted(named))
        if self.study.panel is None:
            landing.report(
                "panel_not_stated",
                f"{maf.name} is taken to cover all genes. Say so with --panel exome, or give --panel FILE.",
                remedy="--panel exome",
            )
        elif isinstance(panel := self._panel(), Path):
            land_panels(panels_from(panel, table, self.study), landing)


def land_records(table: OwnTable, landing: Landing) -> None:
    """Land the IDs and every value. With several rows for a patient, each value belongs to its sample."""
    for note in table.notes:
        landing.report(note.kind, note.detail, "warning" if note.is_warning else "note", note.remedy)
    patient_ids, sample_ids = pa.array(table.patient_ids), pa.array(table.sample_ids)
    landing.write_columns("subjects", {"patient_id": patient_ids, "sample_id": sample_ids})
    landing.write_rows(
        "patient_links", ["patient_id", "other_study_id", "other_patient_id", "sample_id"], table.links
    )
    columns = {
        at: name or f"column_{at + 1}"
        for at, name in enumerate(table.columns)
        if at not in table.not_clinical
    }
    attributes = pa.array(columns.values(), pa.string())
    with_several = [patient for patient, n_rows in Counter(table.patient_ids).items() if n_rows > 1]
    owners = pc.if_else(pc.is_in(patient_ids, pa.array(with_several, pa.string())), sample_ids, None)
    for start, part in table.cells.parts() if columns else ():
        values = part.columns(*columns)
        filled = np.flatnonzero(pc.not_equal(values, ""))
        rows, places = np.divmod(filled, len(columns))
        cells = {"patient_id": patient_ids.take(rows + start), "sample_id": owners.take(rows + start)}
        cells |= {"attribute": attributes.take(places), "value": values.take(filled)}
        landing.write_columns("clinical", cells)
