"""Why a model gives a patient the probability that it does."""

import numpy as np
import pandas as pd

from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.trained import TrainedModel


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


def _values(name: str, values: pd.Series, records: pd.DataFrame) -> pd.Series:
    """A measurement as it was given, before any logarithm."""
    described = feature(name)
    if described.states:
        return values.map(dict(enumerate(described.states))).astype(object)
    given = records.reindex(columns=described.fields[:1]).iloc[:, 0].astype(object).fillna(values)
    return given.map(
        lambda value: value if isinstance(value, str) else f"{value:g}", na_action="ignore"
    ).astype(object)
