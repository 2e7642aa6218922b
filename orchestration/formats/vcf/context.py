"""The bases around a variant, from a reference FASTA."""

from pathlib import Path

import pyfaidx

from oncohort.analytics.errors import OncohortError


class Reference:
    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            self._fasta = pyfaidx.Faidx(str(file), as_raw=True, sequence_always_upper=True, rebuild=False)
        except (
            pyfaidx.FastaIndexingError,
            pyfaidx.UnsupportedCompressionFormat,
            OSError,
            ValueError,
        ) as error:
            raise OncohortError(f"{file} is not a readable FASTA: {error}") from None
        self._names = {name.removeprefix("chr"): name for name in self._fasta.index}

    def context(self, chromosome: str, position: int, base: str, vcf: Path) -> str | None:
        name = self._names.get(chromosome.removeprefix("chr"))
        if name is None or position < 2:
            return None
        is_inside = position <= self._fasta.index[name].rlen
        bases = str(self._fasta.fetch(name, position - 1, position + 1)) if is_inside else ""
        if not is_inside or (bases[1] != base and bases[1] in "ACGT"):
            raise OncohortError(
                f"{vcf} has {base} at {chromosome}:{position}, and {self._file.name} has "
                f"{bases[1:2] or 'no such position'}: they are on different genome builds."
            )
        return bases

    def close(self) -> None:
        self._fasta.close()
