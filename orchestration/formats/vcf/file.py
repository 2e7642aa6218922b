"""Opening a VCF or BCF with htslib, and saying why when it refuses."""

import os
import re
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import cyvcf2

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.text import refuse_placeholder, stream_lines

_SILENT, _ERRORS = 0, 1
#: Downsampled and mixed samples have fractional depths, although their header declares integers.
_FRACTIONAL_DEPTH = "Invalid character '.' in 'DP' FORMAT"


class VcfFile:
    """The header of a VCF, and its records as lists of cells."""

    def __init__(self, file: Path) -> None:
        self.file = file
        if not file.is_file():
            raise OncohortError(
                f"{file} is a folder, not a VCF." if file.exists() else f"{file} does not exist."
            )
        refuse_placeholder(file, str(file))
        cyvcf2.cyvcf2.set_htslib_log_level(_SILENT)
        try:
            self._vcf = _open(file)
        except Exception:  # cyvcf2 raises nothing more particular.
            raise OncohortError(f"{file} is not a readable VCF: {_cause(file)}.") from None
        self.samples: list[str] = list(self._vcf.samples)
        self._vcf_header = str(self._vcf.raw_header)

    @property
    def header(self) -> str:
        """Once the records are read, it also declares the contigs and fields that they used undeclared."""
        return self._vcf_header

    def declared(self, kind: str) -> dict[str, str]:
        """By ID, the rest of each header line of a kind such as INFO."""
        return dict(re.findall(rf"^##{kind}=<ID=([^,>]+)(.*)>$", self.header, re.MULTILINE))

    def values(self, key: str) -> list[str]:
        """The values of the header lines that read `##key=value`."""
        return re.findall(rf"^##{key}=(.*)$", self.header, re.MULTILINE)

    def records(self) -> Iterator[list[str]]:
        """Can be called once. Cells stay text, since htslib's 32-bit 0.01 is below the threshold 0.01."""
        number, has_whole_depths = 0, True
        while True:
            try:
                record = next(self._vcf, None)
                cells = [] if record is None else str(record)[:-1].split("\t")
            except Exception:
                cause = _cause(self.file, has_whole_depths)
                if not (has_whole_depths and cause.startswith(_FRACTIONAL_DEPTH)):
                    raise OncohortError(f"{self.file}, record {number + 1}: {cause}.") from None
                self._vcf, has_whole_depths = _open(self.file, has_whole_depths=False), False
                deque(islice(self._vcf, number), maxlen=0)
                continue
            if not cells:
                break
            number += 1
            if self.samples and len(cells) != 9 + len(self.samples):
                raise OncohortError(f"{self.file}, record {number}: it has no cells for its samples.")
            yield cells
        self._vcf_header = str(self._vcf.raw_header)
        self._vcf.close()


def _open(file: Path, has_whole_depths: bool = True) -> cyvcf2.VCF:
    # An absolute path, so that htslib cannot mistake it for a URL.
    vcf = cyvcf2.VCF(str(file.absolute()))
    if not has_whole_depths:
        lines = re.findall(r"^##\w+=<ID=DP,.*$", vcf.raw_header, re.MULTILINE)
        for _ in lines:
            vcf.remove_header("DP")
        for line in lines:
            vcf.add_to_header(line.replace("Type=Integer", "Type=Float"))
    return vcf


def _cause(file: Path, has_whole_depths: bool = True) -> str:
    """htslib writes its reason only to stderr, so read the file again while capturing stderr."""
    if file.suffix.lower() != ".bcf":
        first = next(stream_lines(file, str(file)), None)
        if first is None:
            return "it is empty"
        if not first.startswith("##fileformat=VCF"):
            return "it does not start with a ##fileformat=VCF line"
    with tempfile.TemporaryFile() as log:
        stderr = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            cyvcf2.cyvcf2.set_htslib_log_level(_ERRORS)
            with suppress(Exception):
                for record in _open(file, has_whole_depths):
                    str(record)
        finally:
            cyvcf2.cyvcf2.set_htslib_log_level(_SILENT)
            os.dup2(stderr, 2)
            os.close(stderr)
        log.seek(0)
        said = re.search(r"^\[E::(\w+)\] (.{1,200})", log.read().decode(errors="replace"), re.MULTILINE)
    if said and not re.search("bgzf|gzip", said[1]):
        return said[2].rstrip(". ")
    return "it is cut off or damaged"
