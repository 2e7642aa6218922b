"""The sheet that lists tumors and their files."""

import re
from dataclasses import dataclass
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.builds import build_named
from oncohort.orchestration.sources.table.table_file import TableFile
from oncohort.orchestration.sources.tumors.settings import TumorStudy

#: The names that each column can have.
_SPELLINGS = {
    "vcf": ["vcf", "vcf_file", "vcf_path", "tumor_vcf", "tumour_vcf"],
    "segments": ["segments", "segment", "segments_file", "segment_file", "seg", "cns"],
    "truth": ["truth", "truth_vcf", "truth_file", "somatic_vcf"],
    "normal": ["normal", "normal_column", "normal_sample", "normal_vcf", "normal_id", "normal_name"],
    "tumor_column": ["tumor_column", "tumour_column", "tumor", "tumour", "tumor_sample", "vcf_sample"],
    "target": ["target", "targets", "bed", "target_bed", "bed_file"],
    "megabases": ["megabases", "target_mb", "target_size", "target_size_mb", "target_megabases", "mb"],
    "purecn": ["purecn", "purecn_variants"],
    "split": ["split"],
    "purity": ["purity", "tumor_purity", "tumour_purity"],
    "sex": ["sex", "gender"],
    "genome_build": ["genome_build", "build", "genome"],
}
#: These also describe the sample, and are landed with its clinical values.
_CLINICAL = {"purity", "sex"}
_SPLITS = {"train": "train", "training": "train", "test": "test", "holdout": "test"} | dict.fromkeys(
    ["validation", "valid", "val"], "validation"
)
_FILE_NAME = re.compile(r".*(/.*|\.(vcf|bcf|maf|gz|txt|tsv))", re.IGNORECASE)
_SIZE = re.compile(r"(\d[\d.,' ]*?) *(mb|kb|bp)?", re.IGNORECASE)
#: No genome has more megabases, so a larger size counts bases.
_MOST_MEGABASES = 3_500


@dataclass(frozen=True)
class Tumor:
    sample_id: str
    patient_id: str
    vcf: Path
    segments: Path | None = None
    truth: Path | None = None
    normal_vcf: Path | None = None
    bed: Path | None = None
    purecn: Path | None = None
    tumor_column: str | None = None
    normal_column: str | None = None
    megabases: float | None = None
    purity: float | None = None
    split: str | None = None
    sex: str | None = None
    genome_build: str | None = None

    @property
    def files(self) -> list[Path]:
        return [file for file in vars(self).values() if isinstance(file, Path)]


def sheet_file(file: Path, study: TumorStudy) -> TableFile:
    return TableFile(file, study, tuple(name for names in _SPELLINGS.values() for name in names))


class SampleSheet:
    """`tumors` are its rows; `table` holds their IDs and every other column."""

    def __init__(self, file: Path, study: TumorStudy) -> None:
        self._file = file
        self.table = sheet_file(file, study).read(study.sheet)
        keys = [column_key(name).lower() for name in self.table.columns]
        places = {
            role: [at for at, key in enumerate(keys) if key in names] for role, names in _SPELLINGS.items()
        }
        has_ids = self.table.ids.keys() & {"patient_id", "sample_id"}
        needed = {"vcf": places["vcf"], "sample or patient": has_ids}
        if lacking := [name for name, found in needed.items() if not found]:
            raise OncohortError(f"{file} has no column named {', and none named '.join(lacking)}.")
        ids = zip(self.table.sample_ids, self.table.patient_ids, strict=True)
        self.tumors = [self._tumor(*pair, self.table.cells.row(row), places) for row, pair in enumerate(ids)]
        self._refuse_split_patients()
        self.table.not_clinical |= {at for role in places.keys() - _CLINICAL for at in places[role]}

    def _tumor(
        self, sample_id: str, patient_id: str, cells: list[str], places: dict[str, list[int]]
    ) -> Tumor:
        values = {
            role: [cells[at] for at in found if not vocabulary.is_null(cells[at])]
            for role, found in places.items()
        }
        given = {role: found[0] for role, found in values.items() if found}
        # Each of these cells holds either a file's name or a plain value: a VCF column, or a size.
        truth, normal = (
            next((value for value in values[role] if _FILE_NAME.fullmatch(value)), None)
            for role in ("truth", "normal")
        )
        columns = [value for value in values["normal"] + values["truth"] if not _FILE_NAME.fullmatch(value)]
        sizes = values["megabases"] + [value for value in values["target"] if _SIZE.fullmatch(value)]
        beds = [value for value in values["target"] if not _SIZE.fullmatch(value)]
        try:
            if not (vcf := self._path(given.get("vcf"))):
                raise ValueError("it has no VCF")
            return Tumor(
                sample_id,
                patient_id,
                vcf,
                segments=self._path(given.get("segments")),
                truth=self._path(truth),
                normal_vcf=self._path(normal),
                bed=self._path(beds[0] if beds else None),
                purecn=self._path(given.get("purecn")),
                tumor_column=given.get("tumor_column"),
                normal_column=columns[0] if columns else None,
                megabases=read_megabases(sizes[0]) if sizes else None,
                purity=read_purity(given["purity"]) if "purity" in given else None,
                split=_split(given["split"]) if "split" in given else None,
                sex={"m": "male", "f": "female"}.get(given.get("sex", "")[:1].lower()),
                genome_build=build_named(given.get("genome_build", "")),
            )
        except ValueError as error:
            raise OncohortError(f"{self._file}, sample {sample_id}: {error}.") from None

    def _path(self, name: str | None) -> Path | None:
        if name is None:
            return None
        if not (path := self._file.parent / Path(name).expanduser()).is_file():
            raise ValueError(f"there is no file {path}")
        return path

    def _refuse_split_patients(self) -> None:
        splits: dict[str, str] = {}
        for tumor in self.tumors:
            if tumor.split and splits.setdefault(tumor.patient_id, tumor.split) != tumor.split:
                raise OncohortError(
                    f"{self._file}: patient {tumor.patient_id} is in both {splits[tumor.patient_id]} and "
                    f"{tumor.split}. All samples of a patient belong on one side."
                )


def read_purity(text: str) -> float:
    found = re.fullmatch(r"(\d*[.,]?\d+) *(%?)", text)
    number = float(found[1].replace(",", ".")) if found else 0
    purity = number / 100 if found and (found[2] or number > 1) else number
    if not 0 < purity <= 1:
        raise ValueError(f"'{text}' is not a purity: use a fraction above 0 and up to 1, or a percentage")
    return purity


def read_megabases(text: str) -> float:
    found = _SIZE.fullmatch(text)
    digits, unit = (found[1], (found[2] or "").lower()) if found else ("", "")
    if re.fullmatch(r"\d{1,3}([.,' ]\d{3}){2,}", digits):
        digits = re.sub(r"\D", "", digits)
    size = float(digits.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", digits) else 0
    size /= {"mb": 1, "kb": 1e3, "bp": 1e6}.get(unit, 1e6 if size > _MOST_MEGABASES else 1)
    if not 0 < size <= _MOST_MEGABASES:
        raise ValueError(f"'{text}' is not a target size: use megabases, such as 35.7")
    return size


def _split(text: str) -> str:
    if text.lower() not in _SPLITS:
        raise ValueError(f"'{text}' is not a split: use train, validation or test")
    return _SPLITS[text.lower()]
