"""Why a model gives a patient the probability that it does."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oncohort.analytics.models.patient.features import MOST_NLR, MOST_TMB, derive_features, feature
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.analytics.text.wording import counted

#: By feature, the field that it caps, its name, and the range that it is held in.
_CAPS = {"log_tmb": ("tmb_per_mb", "TMB", 0, MOST_TMB), "log_nlr": ("nlr", "NLR", 1, MOST_NLR)}
#: Genes whose usual driver is a fusion, which a feature that is a gene's symbol does not count.
FUSED_GENES = ("ALK", "ROS1", "RET", "NTRK1", "NTRK2", "NTRK3")


def explain(model: TrainedModel, records: pd.DataFrame) -> pd.DataFrame:
    """Rows of `feature`, `value`, `contribution` and `probability`, on the records' index.

    A known feature has its contribution to the log odds. A network also gives the posterior probability
    of each value of each unknown one.
    """
    features = model.features(records)
    contributions = model.learner.contributions(features)
    parts = []
    for name in features.columns:
        rows = pd.DataFrame({"feature": name, "value": _values(name, features[name], records)})
        rows["contribution"] = contributions[name]
        parts.append(rows[features[name].notna() | (rows["contribution"] != 0)].fillna({"value": "unknown"}))
    known = pd.concat(parts).sort_values("contribution", key=np.abs, ascending=False, kind="stable")
    unknown = model.learner.posteriors(features).rename(columns={"node": "feature", "state": "value"})
    return pd.concat([known, unknown[unknown["feature"].isin(features.columns)]]).sort_index(kind="stable")


def input_notes(model: TrainedModel, records: pd.DataFrame) -> Iterator[str]:
    """Where the model reads less into these records than they say."""
    features = derive_features(records, model.learner.columns)
    ranges = {
        name: (name, feature(name).label, *ends)
        for name, ends in model.learner.ranges().items()
        if not feature(name).states
    }
    for field, label, low, high in (
        ranges | {name: _CAPS[name] for name in features if name in _CAPS}
    ).values():
        values = derive_features(records, [field])[field]
        for side, end, is_beyond in [("above", high, values > high), ("below", low, values < low)]:
            if is_beyond.any():
                limit = np.format_float_positional(end, 2, fractional=False, trim="-")
                yield f"{label} {side} {limit} counts as {limit}: the model is not carried further."
    for gene in FUSED_GENES:
        if gene in features and (features[gene] == 1).any():
            yield f"{gene} mutated means a nonsynonymous call. This model does not count {gene} fusions."
    if n_blank := int(features.isna().all(axis="columns").sum()):
        who = f" for {counted(n_blank, 'patient')}" if len(records) > 1 else ""
        yield f"No input is known{who}, so the probability is only the base rate."


def _values(name: str, values: pd.Series, records: pd.DataFrame) -> pd.Series:
    """A measurement as it was given, before any logarithm."""
    described = feature(name)
    if described.states:
        return values.map(dict(enumerate(described.states))).astype(object)
    given = records.reindex(columns=described.fields[:1]).iloc[:, 0].astype(object)
    if name == "pdl1_percent" and "pdl1_category" in records:
        given = given.fillna(
            records["pdl1_category"].astype(object).map("{} band".format, na_action="ignore")
        )
    given = given.fillna(values)
    return given.map(
        lambda value: value if isinstance(value, str) else f"{value:g}", na_action="ignore"
    ).astype(object)
