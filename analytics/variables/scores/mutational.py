"""Mutational signatures in the index sample, from its substitutions in their 96 contexts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts import Filter
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.signature_fit import GAIN_TO_ENTER, fit_signatures
from oncohort.analytics.text.wording import counted, some_of
from oncohort.analytics.variables.reading import Reading, fetch, query_about
from oncohort.analytics.variables.variable import Variable

MIN_CALLS = 50
#: Calls that were given another build's contexts still agree with a quarter of them, by chance.
MIN_WITH_CONTEXT = 0.8
#: A cosine similarity below this is a poor fit.
GOOD_FIT = 0.8
#: In place of a signature's name, the quality of the fit.
FIT = "fit"
#: Other names for the signatures of a well-known cause.
CAUSES = {
    "APOBEC": ("SBS2", "SBS13"),
    "tobacco": ("SBS4",),
    "UV": ("SBS7a", "SBS7b", "SBS7c", "SBS7d"),
    "MMR": ("SBS6", "SBS14", "SBS15", "SBS20", "SBS21", "SBS26", "SBS44"),
    "POLE": ("SBS10a", "SBS10b"),
}

# A call between two genes can be listed for each, so calls are told apart by their place.
_COUNTS = """
    select position, trinucleotide_change as context, count(*) as n
    from (
        select distinct
            position, trinucleotide_change, chromosome, start_position, alternate_allele,
            if(start_position is null, concat(gene, ' ', protein_change), null)
        from persons
        inner join mutations using (study_id, sample_id)
        where is_sequenced and is_called and not is_repeat and is_germline is not true
            and (
                trinucleotide_change is not null
                or regexp_full_match(reference_allele || '>' || alternate_allele, '[ACGT]>[ACGT]')
            )
    )
    group by all
    """


class Catalog(NamedTuple):
    """The signatures to fit. It can be hashed, so that a sample is fitted once however often it is read."""

    names: tuple[str, ...]
    contexts: tuple[str, ...]
    probabilities: bytes
    version: str

    @property
    def matrix(self) -> Floats:
        """A row per context and a column per signature."""
        return np.frombuffer(self.probabilities).reshape(len(self.contexts), -1)


@dataclass(frozen=True, eq=False)
class Exposures:
    """The result of `fit_exposures`. Each part is on the records' index, and null without a fit."""

    #: A column per signature. A row sums to 1.
    shares: pd.DataFrame
    cosine: pd.Series
    #: The substitutions that have a context, also without a fit.
    n_calls: pd.Series
    why_missing: pd.Series
    method: str

    def cautions(self, records: pd.DataFrame) -> Iterator[str]:
        if n_poor := int((self.cosine[records.index] < GOOD_FIT).sum()):
            yield (
                f"Signatures fit poorly in {n_poor:,} of {counted(len(records), 'sample')}, with a cosine "
                f"similarity below {GOOD_FIT}. The filter 'signature:{FIT} >= {GOOD_FIT}' leaves those out."
            )
        if n_on_panels := records["panel_id"].count():
            yield (
                f"{counted(int(n_on_panels), 'sample')} had a gene panel, whose contexts and choice of "
                "genes differ from those that the signatures describe."
            )


def signature_names(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """In the order of their numbers. None in a release of version 0.1.0."""
    try:
        rows = connection.execute("select distinct signature from mutational_signatures").fetchall()
    except duckdb.CatalogException:
        return []
    return sorted((name for (name,) in rows), key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(5), name))


def signatures_named(known: Sequence[str], typed: Sequence[str]) -> list[str]:
    """Each text is a signature or a cause, or several with + between them, in any letter case."""
    names = {cause.upper(): parts for cause, parts in CAUSES.items() if set(parts) <= set(known)}
    names |= {name.upper(): (name,) for name in known}
    found: list[str] = []
    for text in map(str, typed):
        for word in [text] if text.strip().upper() in names else re.split(r"[+,]", text):
            if (key := word.strip().upper()) not in names:
                parts = [name for name in known if re.fullmatch(f"{re.escape(key)}[A-Z]", name.upper())]
                hint = f" Its parts are {'+'.join(parts)}." if parts else did_you_mean(key[:100], known)
                hint = hint or f" A signature of expression is named as in score:{word.strip()[:100]}."
                raise OncohortError(f"There is no mutational signature '{word.strip()[:100]}'.{hint}")
            found += names[key]
    return [name for name in known if name in found]


def read_catalog(connection: duckdb.DuckDBPyConnection, among: Sequence[str] = ()) -> Catalog:
    if not (known := signature_names(connection)):
        raise OncohortError(
            "No mutational signatures are loaded. Run `oncohort add reference signatures`, then "
            "`oncohort refresh`."
        )
    names = signatures_named(known, among) or known
    rows = fetch(connection, "select signature, context, probability from mutational_signatures")
    table = rows.pivot(index="context", columns="signature", values="probability")[names].fillna(0)
    query = "select string_agg(version, ', ') from reference_versions where reference = 'signatures'"
    ((version,),) = connection.execute(query).fetchall()
    return Catalog(tuple(names), tuple(table.index), table.to_numpy(dtype=float).tobytes(), version)


def context_counts(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, contexts: Sequence[str]
) -> tuple[pd.DataFrame, pd.Series]:
    """The somatic substitutions by context of the records that have any, and each record's without one."""
    rows = query_about(connection, records, _COUNTS)
    rows.index = records.index[rows["position"].to_numpy(dtype=int)]
    is_placed = rows["context"].notna()
    counts = rows[is_placed].pivot(columns="context", values="n").reindex(columns=contexts).fillna(0)
    return counts.astype(float), rows["n"][~is_placed].reindex(records.index, fill_value=0)


def fit_exposures(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, catalog: Catalog, min_calls: int = MIN_CALLS
) -> Exposures:
    """Each sample is fitted alone, so its exposures do not depend on the cohort."""
    if not (isinstance(min_calls, int) and min_calls >= 1):
        raise OncohortError(f"`min_calls` must be a whole number from 1, not {min_calls!r}.")
    counts, n_unplaced = context_counts(connection, records, catalog.contexts)
    n_calls = counts.sum(axis=1).reindex(records.index, fill_value=0).astype(int)
    reasons = {
        "Not sequenced": ~records["is_sequenced"].isin([True]),
        "Substitutions lack their sequence context": n_calls < MIN_WITH_CONTEXT * (n_calls + n_unplaced),
        f"Fewer than {counted(min_calls, 'substitution')}": n_calls < min_calls,
    }
    why_missing = pd.Series(np.select(list(reasons.values()), list(reasons), ""), records.index)
    fitted = counts.loc[records.index[why_missing == ""]]
    fits = [_fit(row.tobytes(), catalog) for row in fitted.to_numpy()]
    shares = pd.DataFrame([shares for shares, _ in fits], fitted.index, list(catalog.names), dtype=float)
    offered = some_of(catalog.names, 12) if len(catalog.names) <= 12 else f"{len(catalog.names)} signatures"
    return Exposures(
        shares.reindex(records.index),
        pd.Series([cosine for _, cosine in fits], fitted.index, dtype=float).reindex(records.index),
        n_calls,
        why_missing,
        f"In index samples with at least {min_calls} somatic substitutions, their counts in 96 contexts were "
        f"fitted to {offered} ({catalog.version}) by non-negative least squares, choosing signatures "
        f"stepwise by a fall of {GAIN_TO_ENTER} in the relative error.",
    )


@lru_cache(maxsize=20_000)
def _fit(counts: bytes, catalog: Catalog) -> tuple[Floats, float]:
    return fit_signatures(np.frombuffer(counts), catalog.matrix, catalog.names)


@dataclass(frozen=True)
class BySignature(Variable):
    """The part of the index sample's substitutions that a mutational signature explains.

    Args:
        signature: Such as "SBS4", "SBS2+SBS13" or "APOBEC"; or "fit", for the fit's cosine similarity.
        measure: "share" from 0 to 1, or "count" for a number of substitutions.
        min_calls: A sample with fewer substitutions has no value.
        among: The signatures to fit. By default all that are loaded.
    """

    signature: str
    measure: Literal["share", "count"] = "share"
    min_calls: int = MIN_CALLS
    among: tuple[str, ...] = ()

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        catalog = read_catalog(connection, self.among)
        is_fit = self.signature.strip().lower() == FIT
        names = [] if is_fit else signatures_named(catalog.names, [self.signature])
        found = fit_exposures(connection, records, catalog, self.min_calls)
        title, values = " + ".join(names), found.shares[names].sum(axis=1, skipna=False)
        if is_fit:
            title, values = "Fit of mutational signatures", found.cosine
        elif self.measure == "count":
            title, values = f"{title} substitutions", values * found.n_calls
        else:
            title = f"{title} share"
        return Reading(
            title, values, why_missing=found.why_missing, method=found.method, cautions=(found.cautions,)
        )

    def describe(self) -> str:
        return f"{'signature_count' if self.measure == 'count' else 'signature'}:{self.signature}"

    def as_filter(self) -> Filter:
        raise OncohortError(f"Say which values to keep, as in '{self.describe()} > 0'.")
