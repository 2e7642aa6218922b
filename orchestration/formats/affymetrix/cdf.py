"""A chip's layout, from a text or binary CDF: where the perfect-match probes of each probe set lie."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from oncohort.orchestration.formats.affymetrix.binary import Cursor, checked_shape, content_of

#: A probe matches perfectly if its base is the complement of the target's.
_PERFECT = {b"AT", b"TA", b"CG", b"GC"}
#: A probe set's name, and each cell's X, Y, and the bases of probe and target.
Block = tuple[str, list[tuple[int, int, bytes]]]


@dataclass(frozen=True, eq=False)
class Layout:
    #: A binary CDF does not name its chip, so there this is the file's name.
    chip: str
    shape: tuple[int, int]
    #: By probe set, the positions of its perfect-match probes among the cells, row after row.
    probe_sets: dict[str, list[int]]

    def is_named_for(self, chip: str) -> bool:
        """Whether its name fits the chip, as the custom HGU133Plus2_Hs_ENTREZG fits HG-U133_Plus_2."""
        words, wanted = _words(self.chip)[:20], "".join(_words(chip))
        return any("".join(words[a:b]) == wanted for b in range(len(words) + 1) for a in range(b))


def read_cdf(file: Path) -> Layout:
    with content_of(file, "CDF") as content:
        if content.startswith(b"[CDF]"):
            header = dict(re.findall(rb"(?m)^(Name|Rows|Cols)=(.*)", content.partition(b"NumberOfUnits")[0]))
            chip = header.get(b"Name", b"").decode("latin-1").strip() or file.name
            shape, blocks = checked_shape(int(header[b"Rows"]), int(header[b"Cols"])), _text_blocks(content)
        elif content.startswith(b"C\0\0\0"):
            cursor = Cursor(content, "<")
            _, version, n_columns, n_rows = cursor.fields("2I2H")
            chip, shape, blocks = file.name, checked_shape(n_rows, n_columns), _binary_blocks(cursor, version)
        else:
            raise ValueError("it starts like neither the text nor the binary format")
        probe_sets: dict[str, list[int]] = {}
        for name, cells in blocks:
            if not all(0 <= x < shape[1] and 0 <= y < shape[0] for x, y, _ in cells):
                raise ValueError(f"{name} has a probe that is off the chip")
            if perfect := [y * shape[1] + x for x, y, bases in cells if bases.upper() in _PERFECT]:
                probe_sets.setdefault(name, []).extend(perfect)
        if not probe_sets:
            raise ValueError("it has no perfect-match probes")
        return Layout(chip, shape, dict(sorted(probe_sets.items())))


def _text_blocks(content: bytes) -> Iterator[Block]:
    n_units = 0
    for section in re.finditer(rb"(?m)^\[Unit\d+_Block(\d+)\]((?:.*\n(?!\[))*+.*)", content):
        entries = dict(line.split(b"=", 1) for line in section[2].splitlines() if line.strip())
        columns = entries[b"CellHeader"].split(b"\t")
        x, y, probe, target = map(columns.index, [b"X", b"Y", b"PBASE", b"TBASE"])
        rows = [entries[b"Cell%d" % (at + 1)].split(b"\t") for at in range(int(entries[b"NumCells"]))]
        n_units += section[1] == b"1"
        cells = [(int(row[x]), int(row[y]), row[probe] + row[target]) for row in rows]
        yield entries[b"Name"].decode("latin-1").strip(), cells
    if (stated := re.search(rb"NumberOfUnits=(\d+)", content)) and n_units < int(stated[1]):
        raise ValueError(f"it has {n_units:,} of its {int(stated[1]):,} units")


def _binary_blocks(cursor: Cursor, version: int) -> Iterator[Block]:
    if version not in {1, 2, 3}:
        raise ValueError(f"it is of version {version}, and expression chips use 1 to 3")
    n_units, n_control_units = cursor.fields("2I")
    cursor.string()  # A resequencing chip's reference
    cursor.at += 64 * n_units + 4 * n_control_units
    cell = np.dtype(
        {
            "names": ["x", "y", "bases"],
            "formats": ["<u2", "<u2", "S2"],
            "offsets": [4, 6, 12],
            "itemsize": 14 if version == 1 else 18,
        }
    )
    for unit_at in cursor.array("<u4", n_units).tolist():
        cursor.at = unit_at
        (n_blocks,) = cursor.fields("7xI9x")
        for _ in range(n_blocks):
            n_cells, name = cursor.fields(f"4xI10x64s{(0, 4, 6)[version - 1]}x")
            yield name.partition(b"\0")[0].decode("latin-1"), cursor.array(cell, n_cells).tolist()


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", name.lower())
