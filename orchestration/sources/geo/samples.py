"""A series' samples: which are kept, whose they are, and their characteristics."""

import re
from collections.abc import Iterable

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.user_matrix import SampleNames
from oncohort.orchestration.settings.patterns import search
from oncohort.orchestration.sources.geo.series_matrix import SeriesMatrix
from oncohort.orchestration.sources.geo.settings import GeoStudy


class Samples:
    """The samples that pass the study's filters."""

    def __init__(self, matrices: Iterable[SeriesMatrix], study: GeoStudy) -> None:
        self._study = study
        self._all = {
            sample: values | {"platform": matrix.platform}
            for matrix in matrices
            for sample, values in matrix.characteristics().items()
        }
        self._keys = {column_key(key): key for values in self._all.values() for key in values}
        self._refuse_absent([*filter(None, study.columns.values()), *study.keep, *study.drop])
        self.kept = {sample: values for sample, values in self._all.items() if self._passes(values)}
        if not self.kept:
            raise OncohortError(f"`keep` and `drop` leave none of the {len(self._all)} samples.")
        self._patient_key = self._find_patient_key()
        self.patients = {sample: self._patient_of(sample) for sample in self.kept}

    def names(self) -> SampleNames:
        """A file of values can name a sample by its accession, its title, or its patient."""
        in_reverse = list(reversed(self.kept))
        return SampleNames(
            {sample: sample for sample in in_reverse},
            {self.kept[sample].get("title", sample): sample for sample in in_reverse},
            {self.patients[sample]: sample for sample in in_reverse},
        )

    def land(self, landing: Landing) -> None:
        landing.write_rows("subjects", ["sample_id", "patient_id"], self.patients.items())
        cells = (
            (self.patients[sample], sample, key, value)
            for sample, values in self.kept.items()
            for key, value in values.items()
        )
        landing.write_rows("clinical", ["patient_id", "sample_id", "attribute", "value"], cells)
        if dropped := [sample for sample in self._all if sample not in self.kept]:
            detail = f"`keep` and `drop` leave out {len(dropped)} samples ({some_of(dropped)})."
            landing.report("samples_filtered", detail, "note")
        detail = (
            f"Patients are told apart by '{self._patient_key}'."
            if self._patient_key
            else "No characteristic names the patient, so each sample is one. See --map KEY=patient_id."
        )
        landing.report("patient_ids", detail, "note")

    def _refuse_absent(self, names: list[str]) -> None:
        if absent := [name for name in names if column_key(name) not in self._keys]:
            keys = list(self._keys.values())
            hints = (
                "".join(did_you_mean(name, keys) for name in absent) or f" They have: {some_of(keys, 30)}."
            )
            lacking = ", and no ".join(f"'{name}'" for name in absent)
            raise OncohortError(f"The samples have no characteristic {lacking}.{hints}")

    def _key(self, name: str) -> str:
        return self._keys[column_key(name)]

    def _passes(self, values: dict[str, str]) -> bool:
        def matches(filters: dict[str, str]) -> list[bool]:
            return [
                search(pattern, values.get(self._key(name), ""), ignore_case=True) is not None
                for name, pattern in filters.items()
            ]

        return all(matches(self._study.keep)) and not any(matches(self._study.drop))

    def _find_patient_key(self) -> str | None:
        if "patient_id" in self._study.columns:
            name = self._study.columns["patient_id"]
            return self._key(name) if name else None
        key = vocabulary.id_column("patient_id", self._keys.values())
        ids = {values[key] for values in self.kept.values() if key in values}
        # A value such as "subject: healthy" is not an ID.
        looks_like_ids = 2 * sum(bool(re.search(r"\d", value)) for value in ids) > len(ids)
        return key if looks_like_ids and 10 * len(ids) >= len(self.kept) else None

    def _patient_of(self, sample: str) -> str:
        value = self.kept[sample].get(self._patient_key or "", "")
        return sample if vocabulary.is_null(value) else self._study.identifier("patient_id", value)
