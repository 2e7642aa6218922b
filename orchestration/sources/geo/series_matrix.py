"""A series matrix: lines about the series and its samples, then a table of values."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.delimiters import DELIMITERS, best_split
from oncohort.orchestration.formats.expression import Matrix, read_values
from oncohort.orchestration.formats.numbers import UnreadNumbers
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.sources.geo.channels import Channel, reference_channels

_BEGIN, _END = "!series_matrix_table_begin", "!series_matrix_table_end"
_PLAIN_LINES = {"title": "title", "description": "description"}


class SeriesMatrix:
    """The header is read at once, and the table by `values`."""

    def __init__(self, file: Path, name: str | None = None) -> None:
        self.name = name or str(file)
        self._lines = stream_lines(file, self.name)
        self._header: dict[str, list[list[str]]] = defaultdict(list)
        for line in self._header_lines():
            # The delimiter is the one that ends the key, and so gives the shortest first cell.
            key, *cells = best_split(line, lambda split: -len(split.cells[0])).cells
            self._header[key.lower()].append([cell.strip() for cell in cells])
        self.sample_ids = [cell for cell in self._first("!sample_geo_accession") if cell]
        if not self.sample_ids:
            raise OncohortError(f"{self.name} is not a series matrix: it has no !Sample_geo_accession line.")
        self.platform = next(iter(self._first("!sample_platform_id")), "")
        self._channels = [self._channel("ch1"), self._channel("ch2")]
        #: For each sample of two channels, which is the reference: 1, 2, or None if that cannot be told.
        self.references = reference_channels(*self._channels)
        self.is_sequencing = "SRA" in self._first("!sample_type")

    def series(self, key: str) -> list[str]:
        return [cell for cells in self._header[f"!series_{key}"] for cell in cells if cell]

    def characteristics(self) -> dict[str, dict[str, str]]:
        """By sample, its values by key. Cells shift between lines, so each is read by its own key."""
        names: dict[str, str] = {}
        found: dict[str, dict[str, list[str]]] = {sample: defaultdict(list) for sample in self.sample_ids}
        for sample, key, value in self._cells():
            values = found[sample][names.setdefault(column_key(key), key)]
            if value and value not in values:
                values.append(value)
        return {
            sample: {key: "; ".join(values) for key, values in by_key.items() if values}
            for sample, by_key in found.items()
        }

    def values(self, landing: Landing) -> Matrix:
        """The matrix. It has no features if the table has no rows, as in an RNA-seq series."""
        table = Table(self.name, self._table_lines(), [["ID_REF"]])
        unread = UnreadNumbers(self.name)
        matrix = read_values(table, 0, [at for at, name in enumerate(table.columns) if at and name], unread)
        unread.report(landing)
        return matrix

    def read_to_end(self) -> None:
        """Raise if the file is cut off."""
        for _ in self._table_lines():
            pass

    def _first(self, key: str) -> list[str]:
        return next(iter(self._header[key]), [])

    def _cells(self) -> Iterator[tuple[str, str, str]]:
        for line, key in _PLAIN_LINES.items():
            for cells in self._header[f"!sample_{line}"]:
                yield from ((sample, key, cell) for sample, cell in zip(self.sample_ids, cells, strict=False))
        for sample in self.sample_ids:
            first, second = (channel[sample] for channel in self._channels)
            parts = {"": first, " (channel 2)": second}
            if self.references.get(sample) == 1:
                parts |= {"": second, " (channel 1)": first}
            for suffix, channel in parts.items():
                yield sample, f"source_name{suffix}", channel.source
                yield from ((sample, key + suffix, value) for key, value in channel.characteristics)

    def _channel(self, channel: str) -> dict[str, Channel]:
        sources = dict(zip(self.sample_ids, self._first(f"!sample_source_name_{channel}"), strict=False))
        pairs: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for cells in self._header[f"!sample_characteristics_{channel}"]:
            for sample, cell in zip(self.sample_ids, cells, strict=False):
                pairs[sample] += [(key, value) for key, value in _pairs(cell) if value]
        return {sample: Channel(sources.get(sample, ""), tuple(pairs[sample])) for sample in self.sample_ids}

    def _header_lines(self) -> list[str]:
        lines: list[str] = []
        for line in self._lines:
            if line.lstrip('"').lower().startswith(_BEGIN):
                return lines
            if re.match(r'"?!\w', line):
                lines.append(line.rstrip("\n"))
            elif lines and line.strip(f"{DELIMITERS} \n"):
                # A stray carriage return in a cell has broken its line.
                lines[-1] += " " + line.rstrip("\n")
            if lines and "\t" not in lines[-1] and len(lines[-1]) > csv.field_size_limit():
                raise OncohortError(f"{self.name} is not tab-separated. Use the file as GEO serves it.")
        raise OncohortError(f"{self.name} is cut off or not a series matrix: it has no {_BEGIN}.")

    def _table_lines(self) -> Iterator[str]:
        for line in self._lines:
            if line[:30].lstrip('"').lower().startswith(_END):
                return
            yield line
        raise OncohortError(f"{self.name} is cut off: it has no {_END}.")


def _pairs(cell: str) -> list[tuple[str, str]]:
    """Some submitters put all of a sample's characteristics in one cell, or give them no key."""
    parts = [part for part in cell.split(";") if part.strip()]
    pairs = [part.partition(":") for part in (parts if all(":" in part for part in parts) else [cell])]
    return [
        (key.strip(), value.strip()) if colon and column_key(key) else ("characteristics", cell)
        for key, colon, value in pairs
    ]
