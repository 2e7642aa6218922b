"""The candidates' features as the numbers that a learner takes. NaN is unknown."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

N_BINS = 20
_LEVELS = {
    "consequence": ["missense", "nonsense", "inframe", "frameshift"],
    "trinucleotide": [*map("".join, product("ACGT", "CT", "ACGT")), "none"],
    "substitution": ["C>A", "C>G", "C>T", "T>A", "T>C", "T>G", "none"],
}
PAPER_FEATURES = (
    "vaf",
    "major_allele_fraction",
    "n_candidates",
    "cosmic_count",
    "population_frequency",
    *_LEVELS,
    "snp_vaf_counts",
)
LIKELIHOOD_FEATURES = ("log_likelihood_ratio", "likelihood_probability", "purity", "depth")
#: Their sum is the starter model's log odds.
EVIDENCE = ("tumor_evidence", "read_evidence", "database_evidence", "annotation_evidence", "hotspot_evidence")
DEFAULT_FEATURES = (*PAPER_FEATURES, *LIKELIHOOD_FEATURES, *EVIDENCE, "starter_probability")
#: The features that a VCF can lack.
OPTIONAL = ("cosmic_count", "population_frequency", "consequence", "trinucleotide", "snp_vaf_counts")


def design_matrix(candidates: pd.DataFrame, features: Sequence[str]) -> pd.DataFrame:
    """A feature can take several columns, which then all have its name."""
    blocks = [_columns(candidates[name], name) for name in features]
    names = np.repeat(features, [block.shape[1] for block in blocks])
    return pd.DataFrame(np.hstack(blocks, dtype=np.float32), candidates.index, names, copy=False)


def _columns(values: pd.Series, name: str) -> np.ndarray:
    if name in _LEVELS:
        places = pd.Index(_LEVELS[name]).get_indexer(pd.Index(values))
        # The last row is for a value that is not among the levels.
        n_levels = len(_LEVELS[name])
        return np.vstack([np.eye(n_levels), np.full(n_levels, np.nan)], dtype=np.float32)[places]
    if name == "snp_vaf_counts":
        counts = np.full((len(values), N_BINS), np.nan, dtype=np.float32)
        if (is_known := values.notna().to_numpy()).any():
            counts[is_known] = np.stack(values[is_known].tolist())
        return counts
    return values.to_numpy(dtype=np.float32, na_value=np.nan)[:, None]
