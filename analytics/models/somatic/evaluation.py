"""Measuring the model and its baselines on labelled patients whom it has not learned from."""

from collections.abc import Iterable, Iterator

import pandas as pd

from oncohort.analytics.models.somatic.classifier import MODEL, SomaticClassifier
from oncohort.analytics.models.somatic.metrics import curve, measure

_MOST_GROUPS = 12
_ROWS_EXPLAINED = 500


def groupings(attributes: pd.DataFrame) -> pd.DataFrame:
    """The rows whose `attribute` has so few different values that it sorts samples into groups."""
    by_attribute = attributes.groupby("attribute")["value"]
    n_groups = by_attribute.transform("nunique")
    return attributes[n_groups.between(2, _MOST_GROUPS) & (n_groups <= by_attribute.transform("size") / 2)]


def evaluate(scored: pd.DataFrame, groups: pd.DataFrame) -> pd.DataFrame:
    """The rows of `somatic_metrics`.

    Args:
        scored: Labelled candidates with their `scheme`, and the columns of `SomaticClassifier.predict`.
        groups: `study_id`, `sample_id`, `attribute` and `value`.
    """
    scored, methods = _with_baselines(scored)
    scored = scored.filter(regex="_(id|score|call)$|^(is_somatic|is_indel|scheme)$")
    parts = []
    for scheme, tested in scored.groupby("scheme"):
        for grouping, group, rows in _slices(tested, groups):
            for method in methods if grouping in {"all", "variant_type", "purecn"} else [MODEL]:
                if len(known := rows[rows[f"{method}_score"].notna()]):
                    labels = {"scheme": scheme, "method": method, "grouping": grouping, "group_name": group}
                    parts.append(_measured(known, method).assign(**labels, call_rate=len(known) / len(rows)))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def curves(scored: pd.DataFrame) -> pd.DataFrame:
    """The rows of `somatic_curves`, for the same candidates as `evaluate`."""
    scored, methods = _with_baselines(scored)
    parts = []
    for scheme, tested in scored.groupby("scheme"):
        for method in methods:
            known = tested[["is_somatic", f"{method}_score"]].dropna().to_numpy(dtype=float)
            if len(set(known[:, 0])) == 2:
                parts.append(curve(known[:, 0] > 0, known[:, 1]).assign(scheme=scheme, method=method))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def counts(scored: pd.DataFrame, learners: Iterable[str]) -> pd.DataFrame:
    """The rows of `somatic_counts`."""
    columns = {f"{name}_in_tmb": name for name in (MODEL, *learners)}
    sums = scored.groupby(["study_id", "sample_id"])[list(columns)].sum().rename(columns=columns)
    return sums.melt(var_name="method", value_name="n_somatic", ignore_index=False).reset_index()


def importances(classifier: SomaticClassifier, candidates: pd.DataFrame) -> pd.DataFrame:
    """Each feature's share of the mean absolute contribution, by learner."""
    rows = candidates.sample(min(len(candidates), _ROWS_EXPLAINED), random_state=0)
    means = pd.DataFrame({name: parts.abs().mean() for name, parts in classifier.explain(rows).items()})
    shares = (means / means.sum()).rename_axis("feature").reset_index()
    return shares.melt("feature", var_name="learner", value_name="share")


def _with_baselines(scored: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """With a score and a call for every method, and the methods' names."""
    scored = scored.assign(
        database_alone_score=-scored["population_frequency"],
        database_alone_call=scored["population_frequency"] == 0,
        likelihood_score=scored["likelihood_probability"],
        likelihood_call=scored["likelihood_probability"] >= 0.5,
        starter_score=scored["starter_probability"],
        starter_call=scored["starter_probability"] >= 0.5,
    )
    return scored, [name.removesuffix("_score") for name in scored.columns if name.endswith("_score")]


def _slices(tested: pd.DataFrame, groups: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    yield "all", "all", tested
    for is_indel, rows in tested.groupby("is_indel"):
        yield "variant_type", "indel" if is_indel else "snv", rows
    yield "purecn", "called", tested[tested["purecn_score"].notna()]
    for patient, rows in tested.groupby("patient_id"):
        yield "patient", str(patient), rows
    for (attribute, value), samples in groups.groupby(["attribute", "value"]):
        yield f"column:{attribute}", str(value), tested.merge(samples[["study_id", "sample_id"]])


def _measured(rows: pd.DataFrame, method: str) -> pd.DataFrame:
    is_somatic = rows["is_somatic"].to_numpy(dtype=bool)
    score, call = rows[f"{method}_score"].to_numpy(dtype=float), rows[f"{method}_call"].to_numpy(dtype=bool)
    return measure(rows["patient_id"].factorize()[0], is_somatic, score, call).assign(
        n_patients=rows["patient_id"].nunique(), n_candidates=len(rows), n_somatic=is_somatic.sum()
    )
