"""The curated candidates, with the features that are fitted per tumor."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from pandas.util import hash_pandas_object

from oncohort.analytics.models.somatic.evidence import ANNOTATIONS, StarterFigures, weigh
from oncohort.orchestration.runtime import files
from oncohort.orchestration.sources.tumors.source import worker_count

#: Gives the table of a dbt model.
Ref = Callable[[str], str]

_CANDIDATES = """
    select features.*, samples.split, samples.purity as given_purity, samples.is_male,
        drivers.driver_reason, coalesce(drivers.is_known_somatic, false) as is_known_somatic
    from {features} as features inner join {samples} as samples using (study_id, sample_id)
    left join {drivers} as drivers using (study_id, sample_id, record, allele)
    order by study_id, sample_id, record, allele
"""
_OF_SAMPLE = "select {} from {} where study_id = ? and sample_id = ? order by all"
_SAMPLES_WORTH_WORKERS = 100


def read_candidates(
    connection: duckdb.DuckDBPyConnection, ref: Ref, figures: StarterFigures, cache: Path | None = None
) -> pd.DataFrame:
    """`tumor_features` with `split`, `driver_reason` and the columns of `weigh`. `cache` keeps the fits."""
    query = _CANDIDATES.format(
        **{name: ref(f"int_tumor_{name}") for name in ("features", "samples", "drivers")}
    )
    candidates = connection.sql(query).df()
    if candidates.empty:
        return candidates
    inputs = ((*each, figures) for each in _inputs(connection, ref, candidates))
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
        annotated = counts[: len(calls)].join(calls[list(ANNOTATIONS)].reset_index(drop=True))
        yield annotated, counts[len(calls) :], regions, None if pd.isna(purity) else float(purity)


def _fit(*inputs: Any) -> pd.DataFrame:
    return weigh(*inputs).round(6)


def _fit_into(file: Path, *inputs: Any) -> None:
    with files.replacing(file) as draft:
        _fit(*inputs).to_parquet(draft)


def _fingerprint(*inputs: Any) -> str:
    *frames, purity, figures = inputs
    digests = [sha256(hash_pandas_object(each, index=False).to_numpy()).hexdigest() for each in frames]
    return files.fingerprint(
        digests, purity, figures.model_dump(), files.code_fingerprint("oncohort.analytics.models.somatic")
    )
