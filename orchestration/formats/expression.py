"""Expression values as numbers: reading them, putting them on a log scale, and landing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from oncohort.orchestration.contracts.landing import BATCH_CELLS, Landing
from oncohort.orchestration.formats.batches import batches
from oncohort.orchestration.formats.numbers import UnreadNumbers, as_numbers, plain_decimals
from oncohort.orchestration.formats.table import Table


@dataclass(frozen=True)
class Matrix:
    """Values with a row per feature (a probe or a gene) and a column per sample; NaN is missing."""

    features: list[str]
    samples: list[str]
    values: np.ndarray
    #: What the values are, and what was done to them.
    scale: str = "as given"

    def of_samples(self, sample_ids: Mapping[str, str]) -> "Matrix":
        """The columns that are among the keys, renamed."""
        kept = [at for at, name in enumerate(self.samples) if name in sample_ids]
        values = self.values if len(kept) == len(self.samples) else self.values[:, kept]
        return replace(self, samples=[sample_ids[self.samples[at]] for at in kept], values=values)


def read_values(
    table: Table,
    label_at: int,
    value_positions: Sequence[int],
    unread: UnreadNumbers,
    skip_text_columns: bool = False,
) -> Matrix:
    """Read a table's remaining rows. A cell that is not a number is missing, and counted in `unread`.

    Args:
        skip_text_columns: Whether a column with no number, such as the genes' names, goes uncounted.
    """
    labels: list[str] = []
    parts = [np.empty((0, len(value_positions)))]
    has_numbers = np.full(len(value_positions), not skip_text_columns)
    for batch in batches(table):
        labels += map(str.strip, batch.columns(label_at).to_pylist())
        cells = plain_decimals(batch.columns(*value_positions), table.name)
        values = as_numbers(cells).reshape(len(batch), len(value_positions))
        is_missing = np.isnan(values)
        has_numbers |= ~is_missing.all(axis=0)
        unread.check(cells.filter((is_missing & has_numbers).ravel()))
        parts.append(values)
    return Matrix(labels, [table.columns[at] for at in value_positions], np.concatenate(parts))


def on_log_scale(matrix: Matrix, take_log2: bool | None) -> Matrix:
    """Take log2 if asked to. With no instruction, take it if GEO2R's rule finds the values unlogged."""
    known = matrix.values[np.isfinite(matrix.values)]
    if not known.size:
        return matrix
    lowest, lower_quartile, top, highest = np.quantile(known, [0, 0.25, 0.99, 1])
    why = "as set"
    if take_log2 is None:
        take_log2 = top > 100 or (highest - lowest > 50 and lower_quartile > 0)
        why = f"they run from {lowest:.3g} to {highest:.3g}, with a 99th percentile of {top:.3g}"
    if not take_log2:
        return replace(matrix, scale=f"as given, with no log taken ({why})")
    if lowest == 0:
        return replace(matrix, values=np.log2(matrix.values + 1), scale=f"log2(x + 1) of the values ({why})")
    lost = f"; {np.sum(known <= 0):,} that are not positive are missing" if lowest < 0 else ""
    values = np.log2(np.where(matrix.values > 0, matrix.values, np.nan))
    return replace(matrix, values=values, scale=f"log2 of the values ({why}){lost}")


def land_matrix(
    matrix: Matrix, landing: Landing, genes: Sequence[str | None], platform: str | None = None
) -> None:
    """`genes` has, for each feature, its symbols or its Entrez or Ensembl ID, as far as known."""
    prefix = f"{platform}:" if platform else ""
    feature_ids = pa.array([f"{prefix}{row}" for row in range(1, len(matrix.features) + 1)], pa.string())
    features = {"feature_id": feature_ids, "label": pa.array(matrix.features, pa.string())}
    features |= {"gene": pa.array(genes, pa.string())}
    landing.write_columns("expression_features", features, platform=platform)
    landing.write_row("expression_scales", platform=platform, scale=matrix.scale)
    landing.write_sample_list("file:expression", matrix.samples)
    sample_ids, n_samples = pa.array(matrix.samples, pa.string()), len(matrix.samples)
    step = max(1, BATCH_CELLS // max(1, n_samples))
    for start in range(0, len(matrix.features), step):
        rows, columns = np.nonzero(np.isfinite(matrix.values[start : start + step]))
        cells = {
            "feature_id": feature_ids.take(rows + start),
            "sample_id": sample_ids.take(columns),
            "value": pa.array(matrix.values[rows + start, columns]).cast(pa.string()),
        }
        landing.write_columns("expression", cells)
