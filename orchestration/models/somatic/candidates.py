"""The curated candidates, with the features that are fitted per tumor."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from oncohort.analytics.models.somatic.likelihood import fit_copy_number
from oncohort.orchestration.runtime import files
from oncohort.orchestration.sources.tumors.source import worker_count

#: Gives the table of a dbt model.
Ref = Callable[[str], str]

_CANDIDATES = """
    select features.*, samples.split, samples.purity as given_purity, samples.is_male
    from {features} as features inner join {samples} as samples using (study_id, sample_id)
    order by study_id, sample_id, record, allele
"""
_OF_SAMPLE = "select {} from {} where study_id = ? and sample_id = ? order by all"
_SAMPLES_WORTH_WORKERS = 100


def read_candidates(
    connection: duckdb.DuckDBPyConnection, ref: Ref, cache: Path | None = None
) -> pd.DataFrame:
    """`tumor_features` with `split`, `purity`, `ploidy` and the likelihoods. `cache` keeps the fits."""
    query = _CANDIDATES.format(features=ref("int_tumor_features"), samples=ref("int_tumor_samples"))
    candidates = connection.sql(query).df()
    if candidates.empty:
        return candidates
    inputs = _inputs(connection, ref, candidates)
    if cache is None:
        fits = [_fit(*each) for each in inputs]
    else:
        cache.mkdir(parents=True, exist_ok=True)
        stored: list[Path] = []

        def tasks() -> Iterator[Any]:
            for each in inputs:
                stored.append(cache / f"{_fingerprint(*each)}.parquet")
                if not stored[-1].exists():
                    yield delayed(_fit_into)(stored[-1], *each)

        n_new = candidates["sample_id"].nunique() - len(list(cache.iterdir()))
        Parallel(n_jobs=worker_count(n_new > _SAMPLES_WORTH_WORKERS))(tasks())
        fits = [pd.read_parquet(file) for file in stored]
        for file in set(cache.iterdir()) - set(stored):
            file.unlink()
    return candidates.join(pd.concat(fits, ignore_index=True))


def _inputs(
    connection: duckdb.DuckDBPyConnection, ref: Ref, candidates: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, float | None]]:
    """A region is a segment, or all of a chromosome that lies in none."""
    of_snps = _OF_SAMPLE.format("chromosome, segment, depth, alternate_reads", ref("int_tumor_snps"))
    of_segments = _OF_SAMPLE.format("segment, log2_ratio", ref("int_tumor_segments"))
    for key, calls in candidates.groupby(["study_id", "sample_id"], sort=False):
        snps, segments = (connection.execute(query, key).df() for query in (of_snps, of_segments))
        sites = pd.concat([calls[snps.columns], snps], ignore_index=True)
        by_region = sites.assign(segment=sites["segment"].fillna(0)).groupby(["chromosome", "segment"])
        counts = sites[["depth", "alternate_reads"]].assign(region=by_region.ngroup())
        places = by_region.size().reset_index().merge(segments, how="left", on="segment")
        is_single = places["chromosome"].isin(["X", "Y"]) & bool(calls["is_male"].iloc[0])
        regions = places[["log2_ratio"]].assign(normal_copies=np.where(is_single, 1, 2))
        purity = calls["given_purity"].iloc[0]
        yield counts[: len(calls)], counts[len(calls) :], regions, None if pd.isna(purity) else float(purity)


def _fit(
    calls: pd.DataFrame, snps: pd.DataFrame, regions: pd.DataFrame, purity: float | None
) -> pd.DataFrame:
    fit = fit_copy_number(calls, snps, regions, purity)
    columns = {"log_likelihood_ratio": fit.log_ratios, "likelihood_probability": fit.probabilities}
    return pd.DataFrame(columns).round(6).assign(purity=fit.purity, ploidy=fit.ploidy)


def _fit_into(file: Path, *inputs: Any) -> None:
    with files.replacing(file) as draft:
        _fit(*inputs).to_parquet(draft)


def _fingerprint(*inputs: Any) -> str:
    *frames, purity = inputs
    digests = [sha256(frame.to_numpy(dtype=float).tobytes()).hexdigest() for frame in frames]
    return files.fingerprint(digests, purity, files.code_fingerprint("oncohort.analytics.models.somatic"))
