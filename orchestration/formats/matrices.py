"""Tables with a row per gene and a column per sample: expression and discrete copy number."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.batches import batches
from oncohort.orchestration.formats.numbers import UnreadNumbers, plain_decimals
from oncohort.orchestration.formats.table import Spellings, Table
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.formats.totals import is_total, report_totals
from oncohort.orchestration.formats.variants import DRIVER_FLAG, land_findings

GENE: Spellings = {"gene": ["Hugo_Symbol"], "entrez_id": ["Entrez_Gene_Id"]}
LONG_COPY_NUMBER: Spellings = {**GENE, "sample_id": ["Sample_Id"], "value": ["Value"], **DRIVER_FLAG}
_NOT_SAMPLES = {"HUGO_SYMBOL", "ENTREZ_GENE_ID", "CYTOBAND", "LOCUS_ID", "GENE_ID", ""}


def land_expression(file: Path, name: str, landing: Landing) -> None:
    table = _open(file, name)
    landing.write_sample_list("file:expression", _samples(table).values())
    landing.write_row("expression_scales", scale="as given")
    for features, cells in _melt(table, landing):
        landing.write_columns("expression_features", features)
        landing.write_columns("expression", cells)


def land_copy_number(file: Path, name: str, landing: Landing) -> None:
    """Land only the altered cells. A listed sample is neutral in every gene that has no row."""
    table = _open(file, name)
    if table.position("Sample_Id") is not None and table.position("Value") is not None:
        land_findings("copy_number", table, LONG_COPY_NUMBER, landing)
        return
    landing.write_sample_list("file:copy_number", _samples(table).values())
    for features, cells in _melt(table, landing):
        altered = pa.table(cells).filter(pc.field("value") != "0")
        rows = pc.index_in(altered["feature_id"], features.pop("feature_id"))
        genes = {column: labels.take(rows) for column, labels in features.items()}
        landing.write_columns("copy_number", genes | {name: altered[name] for name in ("sample_id", "value")})


def land_copy_number_drivers(file: Path, name: str, landing: Landing) -> None:
    """Land a study's verdicts on the cells of its matrix, as neutral rows that change no call."""
    spellings = {**GENE, "sample_id": ["Sample_Id"], **DRIVER_FLAG}
    needs = [spellings["sample_id"], [*GENE["gene"], *GENE["entrez_id"]]]
    land_findings("copy_number", Table(name, stream_lines(file, name), needs), spellings, landing, value="0")


def _open(file: Path, name: str) -> Table:
    return Table(name, stream_lines(file, name), [[*GENE["gene"], *GENE["entrez_id"]]])


def _samples(table: Table) -> dict[int, str]:
    return {at: name for at, name in enumerate(table.columns) if column_key(name) not in _NOT_SAMPLES}


def _melt(table: Table, landing: Landing) -> Iterator[tuple[dict[str, pa.Array], dict[str, pa.Array]]]:
    """Batches of rows, each as its features and as one record per cell."""
    samples = _samples(table)
    sample_ids = pa.array(samples.values(), pa.string())
    labels, n_rows = table.positions(GENE), 0
    unread, totals = UnreadNumbers(table.name), []
    for batch in batches(table):
        genes = [gene.strip() for gene in batch.columns(next(iter(labels.values()))).to_pylist()]
        if found := list(filter(is_total, genes)):
            totals += found
            batch = batch.of_rows(np.flatnonzero([gene not in found for gene in genes]))
        row_numbers = np.arange(len(batch))
        # Genes can repeat, so a feature is known by its row.
        feature_ids = pa.array(row_numbers + n_rows + 1).cast(pa.string())
        cells = {
            "feature_id": feature_ids.take(np.repeat(row_numbers, len(samples))),
            "sample_id": sample_ids.take(np.tile(np.arange(len(samples)), len(batch))),
            "value": plain_decimals(batch.columns(*samples), table.name),
        }
        unread.check(cells["value"])
        yield (
            {"feature_id": feature_ids} | {column: batch.columns(at) for column, at in labels.items()},
            cells,
        )
        n_rows += len(batch)
    unread.report(landing)
    report_totals(totals, table.name, landing)
