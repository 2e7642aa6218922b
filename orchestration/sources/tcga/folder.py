"""Sorting the GDC's files by what they hold, whatever they are called and however they are nested."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.archives import unpack
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import read_text, stream_lines
from oncohort.orchestration.formats.workbooks import WORKBOOK_SUFFIXES
from oncohort.orchestration.runtime.files import visible_files
from oncohort.orchestration.sources.tcga.barcodes import find_barcodes

#: By kind of file, what its header holds; the first that fits decides.
_HEADERS = {
    "maf": ["TUMOR_SAMPLE_BARCODE"],
    "star": ["GENE_ID", "TPM_UNSTRANDED"],
    "segments": ["CHROM", "START", "SEGMENT_MEAN|SEG_MEAN|VALUE"],
    "cdr": ["BCR_PATIENT_BARCODE", "OS_TIME"],
    "purity": ["ARRAY", "PURITY"],
    "sample_sheet": ["FILE_ID", "FILE_NAME", "SAMPLE_ID"],
    "manifest": ["FILENAME", "MD5"],
    "biospecimen": ["SAMPLES?_SUBMITTER_ID|SAMPLES_SAMPLE_ID"],
    "clinical": ["CASES?_SUBMITTER_ID|^SUBMITTER_ID|CASE_ID_SUBMITTER_ID"],
    "annotations": ["ENTITY_TYPE", "CLASSIFICATION"],
}
_TEXT_SUFFIXES = {".maf", ".tsv", ".txt", ".csv", ".seg"}


class GdcFolder:
    """`scratch` is an empty folder for the archives among the files."""

    def __init__(self, inputs: Iterable[Path], scratch: Path) -> None:
        self.files: dict[str, list[Path]] = defaultdict(list)
        self.cases: list[dict[str, Any]] = []
        #: Barcodes by a file's name, by its ID, and by the UUID of an aliquot.
        self._barcodes: dict[str, list[str]] = {}
        for file in _distinct(_unpacked(inputs, scratch)):
            self.files[_kind(file)].append(file)
        for file in self.files["json"]:
            self._read_json(file)
        for file in self.files["sample_sheet"]:
            table = Table(str(file), stream_lines(file, str(file)), [["File ID"]])
            spellings = {name: [name] for name in ("File ID", "File Name", "Sample ID")}
            for file_id, name, samples in table.select(spellings)[1]:
                for key in (file_id, plain_name(name)):
                    self._barcodes.setdefault(key, find_barcodes(samples))

    def barcodes(self, file: Path, *aliquot_ids: str) -> list[str]:
        """A file's barcodes, according to the metadata. A MAF has those of the tumor and its normal."""
        keys = (*aliquot_ids, plain_name(file.name), file.parent.name)
        return next(filter(None, map(self._barcodes.get, keys)), [])

    def _read_json(self, file: Path) -> None:
        text = read_text(file)
        try:
            is_lines = ".ndjson" in file.suffixes
            content = (
                [json.loads(line) for line in text.splitlines() if line] if is_lines else json.loads(text)
            )
        except ValueError as error:
            raise OncohortError(f"{file} is not valid JSON ({error}).") from None
        if isinstance(content, dict):
            content = content.get("data", {}).get("hits", [])
        for record in (record for record in content if isinstance(record, dict)):
            if "file_name" in record:
                entities = record.get("associated_entities") or []
                named = find_barcodes(json.dumps([entities, record.get("cases")]))
                self._barcodes[plain_name(record["file_name"])] = named
                for entity in entities:
                    self._barcodes[entity.get("entity_id", "")] = find_barcodes(json.dumps(entity))
            elif "case_id" in record and ("samples" not in record or "demographic" in record):
                self.cases.append(record)


def plain_name(name: str) -> str:
    return name.removesuffix(".gz")


def _unpacked(inputs: Iterable[Path], scratch: Path) -> Iterator[Path]:
    for number, file in enumerate(inputs):
        if file.name.lower().endswith((".tar.gz", ".tgz", ".tar")):
            unpack(file, scratch / str(number), str(file))
            yield from visible_files(scratch / str(number))
        else:
            yield file


def _distinct(inputs: Iterable[Path]) -> list[Path]:
    """Drop copies. Data files are named by UUID, so two of one name are the same."""
    has_uuid = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}").search
    return list({plain_name(file.name) if has_uuid(file.name) else file: file for file in inputs}.values())


def _kind(file: Path) -> str:
    suffix = Path(plain_name(file.name)).suffix.lower()
    if suffix in {".json", ".ndjson"}:
        return "json"
    if suffix in WORKBOOK_SUFFIXES:
        return "cdr" if "cdr" in file.name.lower() else "other"
    if suffix == ".maf":
        return "maf"
    if suffix not in _TEXT_SUFFIXES:
        return {".partial": "partial", ".parcel": "log"}.get(suffix, "other")
    with closing(stream_lines(file, str(file))) as lines:
        keys = [column_key(line[:20_000]) for line in islice(lines, 20) if not line.startswith("#")]
    for kind, needs in _HEADERS.items():
        if any(all(re.search(need, key) for need in needs) for key in keys):
            return kind
    return "other" if keys else "empty"
