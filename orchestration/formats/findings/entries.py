"""What a file of findings holds, whatever its layout."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from oncohort.orchestration.contracts.landing import Note
from oncohort.orchestration.formats.findings.changes import Reading


class Entry(NamedTuple):
    #: The sample or patient, as the file calls them.
    name: str
    #: A current symbol, or None if the entry is about the whole sample.
    gene: str | None
    text: str
    reading: Reading
    allele_fraction: float | None = None


@dataclass(frozen=True)
class Findings:
    #: Every sample or patient that the file names.
    names: list[str]
    #: Every gene that it names.
    genes: list[str]
    #: The genes that it gives negatives for too, and so shows to have been tested.
    tested_genes: list[str]
    #: A matrix has no entries for its negatives.
    entries: list[Entry]
    is_matrix: bool
    warnings: list[Note]


def distinct(names: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))
