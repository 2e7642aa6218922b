"""The intensities of one array, from a CEL file: text (version 3), binary (version 4) or Calvin."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from Bio.Affy import CelFile

from oncohort.orchestration.formats.affymetrix.binary import Cursor, checked_shape, content_of


@dataclass(frozen=True, eq=False)
class Scan:
    #: Empty if the file does not say.
    chip: str
    #: By row (Y) and column (X).
    intensities: np.ndarray


def read_cel(file: Path) -> Scan:
    with content_of(file, "CEL") as content:
        if content.startswith(b"[CEL]"):
            return _read_text(content.decode("latin-1"))
        if content.startswith(b"@\0\0\0"):
            return _read_binary(Cursor(content, "<"))
        if content.startswith(b";\x01"):
            return _read_calvin(Cursor(content, ">"))
        raise ValueError("it starts like none of the three formats")


def _read_text(text: str) -> Scan:
    header, _, rest = text.partition("[INTENSITY]")
    cells, next_section, _ = rest.partition("[")
    n_rows, n_columns = _shape_in(header)
    # Biopython refuses many real headers, such as one with a space in the sample's name, so it gets none.
    plain = f"[CEL]\nVersion=3\n[HEADER]\nCols={n_columns}\nRows={n_rows}\n[INTENSITY]{cells}"
    if not next_section or cells.count("\t") < 4 * (n_rows * n_columns + 1):
        raise ValueError("it lacks some cells")
    return Scan(_chip_in(header), CelFile.read(io.StringIO(plain, newline=None)).intensities)


def _read_binary(cursor: Cursor) -> Scan:
    """Read the binary format. Biopython silently misreads a file whose cell margin is not 4."""
    *_, n_cells = cursor.fields("5I")
    header, _algorithm, _parameters = (cursor.string().decode("latin-1") for _ in range(3))
    cursor.fields("4I")  # The margin, and the numbers of outliers, masks and sub-grids
    cells = cursor.array([("mean", "<f4"), ("deviation", "<f4"), ("pixels", "<i2")], n_cells)
    return Scan(_chip_in(header), cells["mean"].reshape(_shape_in(header)))


def _read_calvin(cursor: Cursor) -> Scan:
    """Command Console's format, which Biopython does not read."""
    *_, group_at = cursor.fields("2B2I")
    if (kind := cursor.string()) != b"affymetrix-calvin-intensity":
        raise ValueError(f"it holds {kind[:60].decode('latin-1')}")
    _file_id, _created, _locale = cursor.string(), cursor.wide_string(), cursor.wide_string()
    parameters = {}
    for _ in range(cursor.number()):
        name, value, _type = cursor.wide_string(), cursor.string(), cursor.wide_string()
        parameters[name] = value
    shape = checked_shape(
        *(int.from_bytes(parameters[f"affymetrix-cel-{of}"][:4]) for of in ("rows", "cols"))
    )
    cursor.at = group_at
    _, cursor.at = cursor.fields("2I")
    values_at, _ = cursor.fields("2I")
    if cursor.wide_string() != "Intensity":
        raise ValueError("its first data set is not the intensities")
    cursor.at = values_at
    chip = parameters.get("affymetrix-array-type", b"").decode("utf-16-be").partition("\0")[0]
    return Scan(chip, cursor.array(">f4", shape[0] * shape[1]).reshape(shape))


def _shape_in(header: str) -> tuple[int, int]:
    sizes = dict(re.findall(r"\b(Rows|Cols)=(\d+)", header))
    return checked_shape(int(sizes["Rows"]), int(sizes["Cols"]))


def _chip_in(header: str) -> str:
    named = re.search(r"([\w.+-]{1,100})\.1sq", header)
    return named[1] if named else ""
