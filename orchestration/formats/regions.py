"""Regions of the genome: a tumor's copy-number segments, and the targets of its capture kit."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts.landing import Landing, in_batches
from oncohort.orchestration.formats import builds
from oncohort.orchestration.formats.delimiters import Split, best_split, split_line
from oncohort.orchestration.formats.numbers import UnreadNumbers, plain_decimals, plain_integers
from oncohort.orchestration.formats.table import Spellings, Table
from oncohort.orchestration.formats.text import read_text, stream_lines
from oncohort.orchestration.formats.variants import SEG

_SEGMENTS: Spellings = {
    "sample_id": [*SEG["sample_id"], "GDC_Aliquot"],
    "chromosome": [*SEG["chromosome"], "chr", "contig"],
    "start_position": SEG["start_position"],
    "end_position": SEG["end_position"],
    "n_markers": [*SEG["n_markers"], "probes", "NUM_POINTS_COPY_RATIO"],
    "log2_ratio": [*SEG["log2_ratio"], "log2", "MEAN_LOG2_COPY_RATIO", "LOG2_COPY_RATIO_POSTERIOR_50"],
    "copy_number": ["cn"],
}
_NEEDS = [_SEGMENTS[name] for name in ("chromosome", "start_position", "end_position", "log2_ratio")]
#: A BED file has no fixed header, so a region is any line that starts with a chromosome and holds a number.
_BED_LINE = re.compile(r'"?(chr(?!om)[\w.-]+|\d+|[XYM]|MT)"?[\s,;|].*\d', re.IGNORECASE)


def read_segments(
    file: Path, names: list[str], build: str | None, landing: Landing | None = None
) -> pd.DataFrame:
    """The segments of a CNVkit, GATK or SEG file, counted from 1. `names` picks one of several samples."""
    lines: Iterable[str] = (
        stream_lines(file, str(file)) if file.suffix == ".gz" else read_text(file).splitlines(keepends=True)
    )
    sam_header, lines = _without_sam_header(lines)
    table = Table(str(file), lines, _NEEDS)
    table.line_number += len(sam_header)
    found = _build_of_sam_header(sam_header) or builds.build_named(" ".join([file.name, *table.comments]))
    builds.refuse_other_build(file, found, build)
    batches = [pa.table(batch) for batch in in_batches(*table.select(_SEGMENTS))]
    if not batches:
        raise OncohortError(f"{file} has no segments.")
    cells = pa.concat_tables(batches).combine_chunks()
    rows = pd.DataFrame({"chromosome": map(builds.plain_chromosome, cells["chromosome"].to_pylist())})
    unread = UnreadNumbers(str(file))
    for name in ("start_position", "end_position", "n_markers", "log2_ratio", "copy_number"):
        column = cells[name].chunk(0) if name in cells.column_names else pa.nulls(len(rows), pa.string())
        plain = plain_decimals(column, str(file)) if name == "log2_ratio" else plain_integers(column)
        unread.check(plain.drop_null(), name)
        rows[name] = pd.to_numeric(plain.to_pandas().str.strip(), errors="coerce").replace(
            [np.inf, -np.inf], np.nan
        )
    if "sample_id" in cells.column_names:
        rows = rows[_is_of_sample(file, cells["sample_id"].to_pandas().str.strip(), names)]
    if (is_broken := ~(rows["start_position"] <= rows["end_position"])).any():
        raise OncohortError(
            f"{file}: segment {is_broken.idxmax() + 1} has no start and end, or ends before it starts."
        )
    if rows["log2_ratio"].isna().all():
        raise OncohortError(f"{file} has no log2 ratio that is a number.")
    if landing:
        unread.report(landing)
    # CNVkit, whose files have a column `log2`, counts from 0.
    if table.position("log2") is not None:
        rows["start_position"] += 1
    rows = rows.astype({"start_position": int, "end_position": int})
    builds.refuse_beyond_build(file, _ends(rows), build)
    return rows.sort_values(["chromosome", "start_position"]).reset_index(drop=True)


def _without_sam_header(lines: Iterable[str]) -> tuple[list[str], Iterable[str]]:
    """GATK starts its tables with a line for every contig of the reference: thousands, for hg38."""
    header: list[str] = []
    remaining = iter(lines)
    for line in remaining:
        if not line.lstrip('"').startswith("@"):
            return header, chain([line], remaining)
        header.append(line)
    return header, []


def _build_of_sam_header(header: list[str]) -> str | None:
    lengths = set(re.findall(r"LN:(\d+)", "".join(header)))
    return next(
        (build for build, bases in builds.CHROMOSOME_BASES.items() if str(bases["1"]) in lengths), None
    )


class Targets:
    """The regions of a BED file, with overlaps merged."""

    def __init__(self, file: Path, build: str | None) -> None:
        rows = _bed_rows(file).sort_values("start")
        builds.refuse_beyond_build(file, _ends(rows), build)
        self._regions = {}
        for chromosome, regions in rows.groupby("chromosome"):
            starts, ends = regions["start"].to_numpy(), regions["end_position"].cummax().to_numpy()
            is_first = np.r_[True, starts[1:] > ends[:-1]]
            self._regions[chromosome] = starts[is_first], ends[np.r_[is_first[1:], True]]
        self.megabases = sum((ends - starts).sum() for starts, ends in self._regions.values()) / 1e6
        if self.megabases <= 0:
            raise OncohortError(f"{file} covers no bases.")

    def cover(self, chromosomes: pd.Series, positions: np.ndarray) -> np.ndarray:
        is_covered = np.zeros(len(positions), dtype=bool)
        for name, places in chromosomes.groupby(chromosomes).indices.items():
            if regions := self._regions.get(builds.plain_chromosome(str(name))):
                starts, ends = regions
                before = np.searchsorted(starts, positions[places]) - 1
                is_covered[places] = (before >= 0) & (positions[places] <= ends[before])
        return is_covered


def _bed_rows(file: Path) -> pd.DataFrame:
    lines = [line.strip() for line in stream_lines(file, str(file)) if _BED_LINE.match(line.lstrip())]
    if not lines:
        raise OncohortError(f"{file} has no line of a chromosome, a start and an end.")
    first = best_split(lines[0], _is_region)
    is_delimited = _is_region(first)
    regions = (split_line(line, first.delimiter) if is_delimited else line.split() for line in lines)
    chromosomes, starts, ends = zip(*([*cells, "", ""][:3] for cells in regions), strict=True)
    rows = pd.DataFrame({"chromosome": map(builds.plain_chromosome, chromosomes)})
    for name, column in {"start": starts, "end_position": ends}.items():
        rows[name] = pd.to_numeric(plain_integers(pa.array(column)).to_pandas().str.strip(), errors="coerce")
    if (is_broken := ~(rows["start"] <= rows["end_position"]) | np.isinf(rows["end_position"])).any():
        line = lines[is_broken.idxmax()][:80]
        raise OncohortError(f"{file}: the line '{line}' has no start and end, or ends before it starts.")
    return rows


def _is_region(split: Split) -> bool:
    """Whether there are three cells or more, of which the first is one word, as a chromosome is."""
    return len(split.cells) >= 3 and re.fullmatch(r'"?[\w.-]+"?', split.cells[0].strip()) is not None


def _ends(rows: pd.DataFrame) -> dict[str, int]:
    return {str(name): int(end) for name, end in rows.groupby("chromosome")["end_position"].max().items()}


def _is_of_sample(file: Path, samples: pd.Series, names: list[str]) -> pd.Series:
    listed = list(samples.unique())
    chosen = listed[0] if len(listed) == 1 else next((name for name in names if name in listed), None)
    if chosen is None:
        raise OncohortError(f"{file} has no segments of '{names[0]}'. It has: {some_of(listed)}.")
    return samples == chosen
