"""An unpacked study, whose meta files say what each data file is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.archives import unpack
from oncohort.orchestration.formats.text import read_text, refuse_placeholder
from oncohort.orchestration.runtime.files import temporary_folder, visible_files

#: By `genetic_alteration_type` and `datatype`; None stands for any datatype.
KINDS = {
    ("CLINICAL", "PATIENT_ATTRIBUTES"): "patients",
    ("CLINICAL", "SAMPLE_ATTRIBUTES"): "samples",
    ("CLINICAL", "MIXED_ATTRIBUTES"): "samples",
    ("CLINICAL", "CLINICAL"): "samples",
    ("CLINICAL", "TIMELINE"): "timeline",
    ("MUTATION_EXTENDED", None): "mutations",
    ("COPY_NUMBER_ALTERATION", "DISCRETE"): "copy_number",
    ("COPY_NUMBER_ALTERATION", "DISCRETE_LONG"): "copy_number",
    ("COPY_NUMBER_ALTERATION", "SEG"): "segments",
    ("COPY_NUMBER_ALTERATION", "SEGMENT"): "segments",
    ("STRUCTURAL_VARIANT", None): "structural_variants",
    ("FUSION", None): "structural_variants",
    ("MRNA_EXPRESSION", None): "expression",
    ("GENE_PANEL_MATRIX", None): "panel_matrix",
}


@dataclass(frozen=True)
class DataFile:
    """A file that a meta file names. It may be absent."""

    path: Path
    #: What messages call it: the path, or the tarball and its member.
    name: str
    meta_file: str
    meta: dict[str, str]

    @property
    def kind(self) -> str | None:
        """What it holds, or None if that is not loaded."""
        alteration, datatype = (
            self.meta.get(key, "").upper() for key in ("genetic_alteration_type", "datatype")
        )
        return KINDS.get((alteration, datatype)) or KINDS.get((alteration, None))

    @property
    def stable_id(self) -> str:
        return self.meta.get("stable_id", "")


class StudyFolder:
    """A study that has at least its `meta_study` file and its sample file."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name
        self.root = self._find_root()
        self.files = [file for file in visible_files(self.root) if file.parent == self.root]
        metas = {file: read_properties(file, self.name_of(file)) for file in self.files if _is_meta(file)}
        self.meta = next(meta for file, meta in metas.items() if _is_meta_study(file))
        self.data_files = [
            self._data_file(file, meta) for file, meta in metas.items() if meta.get("data_filename")
        ]
        for data in self.data_files:
            if data.kind and data.path.is_file():
                refuse_placeholder(data.path, data.name)
        self._require_samples()

    def present(self, kind: str) -> list[DataFile]:
        return [data for data in self.data_files if data.kind == kind and data.path.is_file()]

    def case_list_files(self) -> list[Path]:
        return [file for file in visible_files(self.root / "case_lists") if not file.name.endswith("~")]

    def name_of(self, file: Path) -> str:
        return f"{self._name}/{file.relative_to(self._folder)}"

    def _find_root(self) -> Path:
        roots = sorted({file.parent for file in visible_files(self._folder) if _is_meta_study(file)})
        if self._folder in roots:
            return self._folder
        if not roots:
            raise OncohortError(f"{self._name} is not a cBioPortal study: it has no meta_study.txt.")
        if len(roots) > 1:
            raise OncohortError(f"{self._name} holds {len(roots)} studies. Add each one by its own folder.")
        return roots[0]

    def _data_file(self, meta_file: Path, meta: dict[str, str]) -> DataFile:
        relative = Path(meta["data_filename"])
        if relative.is_absolute() or ".." in relative.parts:
            raise OncohortError(
                f"{self.name_of(meta_file)} names '{relative}', which leaves the study's folder."
            )
        # A study that was put together on Windows or macOS can name a file in another letter case.
        same_name = (file for file in self.files if file.name.lower() == str(relative).lower())
        path = (
            self.root / relative if (self.root / relative).exists() else next(same_name, self.root / relative)
        )
        return DataFile(path, self.name_of(path), meta_file.name, meta)

    def _require_samples(self) -> None:
        if self.present("samples"):
            return
        for data in self.data_files:
            if data.kind == "samples":
                raise OncohortError(f"{data.name} is missing. A study needs its clinical sample file.")
        raise OncohortError(
            f"{self._name} has no clinical sample file: no meta file has the datatype SAMPLE_ATTRIBUTES."
        )


@contextmanager
def open_study(path: Path, scratch: Path, name: str | None = None) -> Iterator[StudyFolder]:
    """The study in a folder, or in a tarball that is unpacked to `scratch` for the time being."""
    name = name or str(path)
    if path.is_dir():
        yield StudyFolder(path, name)
        return
    with temporary_folder(scratch):
        unpack(path, scratch, name)
        yield StudyFolder(scratch, name)


def read_properties(file: Path, name: str) -> dict[str, str]:
    """The `key: value` lines of a meta file, case list or gene panel."""
    pairs = re.findall(r"^[ \t]*(\w+)[ \t]*[:=](.*)$", read_text(file, name), re.MULTILINE)
    return {key.lower(): value.strip() for key, value in pairs}


def split_list(text: str) -> list[str]:
    """The IDs of a case list or the genes of a panel."""
    items = text.split("\t") if "\t" in text else re.split(r"[\s,;]+", text)
    return [item.strip() for item in items if item.strip()]


def _is_meta(file: Path) -> bool:
    is_text = file.suffix.lower() in {"", ".txt", ".seg"}
    return is_text and re.search(r"(^|[_.-])meta([_.-]|$)", file.name.lower()) is not None


def _is_meta_study(file: Path) -> bool:
    return _is_meta(file) and re.search(r"(^|_)meta_study$", file.stem.lower()) is not None
