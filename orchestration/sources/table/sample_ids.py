"""Which of a table's samples another file means by a name."""

from collections import defaultdict

from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources.table.own_table import OwnTable


class SampleIds:
    def __init__(self, table: OwnTable, rules: StudyRules) -> None:
        self._rules = rules
        self._exact: dict[str, list[str]] = defaultdict(list)
        for patient_id, sample_id in zip(table.patient_ids, table.sample_ids, strict=True):
            self._exact[patient_id].append(sample_id)
        self._exact |= {sample_id: [sample_id] for sample_id in table.sample_ids}
        self._loose: dict[str, list[str]] = defaultdict(list)
        for name, sample_ids in self._exact.items():
            self._loose[column_key(name)] += sample_ids

    def of(self, name: str) -> list[str]:
        """Several for a patient with several samples. Letter case and punctuation may differ."""
        names = [name, *(self._rules.identifier(field, name) for field in ("sample_id", "patient_id"))]
        if name.startswith("TCGA-"):
            # The sample's and the patient's barcodes start the aliquot's.
            names += [name[:16], name[:15], name[:12]]
        found = [*map(self._exact.get, names), *(self._loose.get(column_key(each)) for each in names)]
        return list(dict.fromkeys(next(filter(None, found), [])))

    def is_known(self, name: str) -> bool:
        return bool(name and self.of(name))
