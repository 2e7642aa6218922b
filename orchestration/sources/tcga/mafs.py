"""The GDC's MAFs: hundreds of small, wide files, which Arrow reads side by side."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.formats.variants import MAF, MAF_ANNOTATIONS, MAF_NEEDS, maf_spellings

_COLUMNS = [*MAF, *MAF_ANNOTATIONS]


@dataclass(frozen=True)
class Maf:
    file: Path
    #: In the columns of the landing.
    calls: pa.Table
    #: The UUID of the tumor's aliquot, from the lines above the header.
    aliquot_id: str


def read_mafs(files: Sequence[Path]) -> Iterator[Maf]:
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        yield from pool.map(_read, files)


def _read(file: Path) -> Maf:
    with closing(stream_lines(file, str(file))) as lines:
        header = Table(str(file), lines, MAF_NEEDS)
    names = {at: column for column, at in header.positions(maf_spellings(header)).items()}
    try:
        calls = pyarrow.csv.read_csv(
            file,
            pyarrow.csv.ReadOptions(
                use_threads=False,
                skip_rows=header.line_number,
                column_names=[names.get(at, str(at)) for at in range(len(header.columns))],
            ),
            pyarrow.csv.ParseOptions(delimiter=header.delimiter),
            pyarrow.csv.ConvertOptions(
                include_columns=_COLUMNS,
                include_missing_columns=True,
                column_types=dict.fromkeys(_COLUMNS, pa.string()),
            ),
        )
    except (OSError, pa.ArrowInvalid) as error:
        raise OncohortError(f"{file} is cut off or damaged ({str(error)[:120]}).") from None
    aliquot = re.search(r"#tumor\.aliquot (\S+)", "".join(header.comments))
    return Maf(file, calls, aliquot[1] if aliquot else "")
