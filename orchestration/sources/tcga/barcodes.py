"""TCGA barcodes, such as TCGA-05-4244-01A-01D-1105-08: patient, sample type and vial, analyte, plate."""

import re
from collections.abc import Iterable

_BARCODE = re.compile(r"TCGA-\w\w-\w{4}-(\d\d)([A-Z]?)(?:-\d\d([A-Z]?)(?:-(\w{4})-\d\d)?)?")
_AMPLIFIED_ANALYTES = {"G", "W", "X"}
_TUMOR_TYPES = {1: "Primary", 2: "Recurrence", 3: "Primary", 4: "Recurrence", 5: "Primary"}
_TUMOR_TYPES |= {6: "Metastasis", 7: "Metastasis", 8: "Tumor", 9: "Primary"}


def find_barcodes(text: str) -> list[str]:
    """The barcodes of samples and aliquots that are found, the most specific first."""
    return sorted({found[0] for found in _BARCODE.finditer(text)}, key=lambda code: (-len(code), code))


def is_barcode(text: str) -> bool:
    return _BARCODE.fullmatch(text) is not None


def patient_of(barcode: str) -> str:
    return barcode[:12]


def sample_of(barcode: str) -> str:
    return barcode[:15]


def sample_type(barcode: str) -> str:
    return _TUMOR_TYPES.get(int(barcode[13:15]), "Normal")


def best_first(barcodes: Iterable[str]) -> list[str]:
    """The primary tumor, native DNA before amplified, the lowest vial, then the latest plate."""

    def rank(barcode: str) -> tuple[object, ...]:
        found = _BARCODE.fullmatch(barcode)
        assert found
        code, vial, analyte, plate = found.groups("")
        is_amplified = analyte in _AMPLIFIED_ANALYTES
        return sample_type(barcode) != "Primary", code, is_amplified, vial, -int(plate or "0", 36), barcode

    return sorted(set(barcodes), key=rank)
