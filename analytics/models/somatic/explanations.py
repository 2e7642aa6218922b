"""Why the model gave one tumor's candidates their probabilities."""

import duckdb
import pandas as pd

from oncohort.analytics.models.somatic.model import SomaticVersion
from oncohort.analytics.storage.model_versions import StoredVersion

_OF_TUMOR = "from {} where study_id = ? and sample_id = ?"


def calls_of(connection: duckdb.DuckDBPyConnection, study_id: str, sample_id: str) -> pd.DataFrame:
    """A tumor's candidates with all their features, the likeliest to be somatic first."""
    features, scores, tumor = (
        connection.execute(_OF_TUMOR.format(table), [study_id, sample_id]).df()
        for table in ("tumor_features", "somatic_calls", "tumor_samples")
    )
    key = ["record", "allele"]
    calls = features.merge(scores[[*key, *scores.columns.difference(features.columns, sort=False)]], on=key)
    calls["purity"] = tumor["purity"].max()
    return calls.sort_values(["probability", *key], ascending=[False, True, True], ignore_index=True)


def explain(stored: StoredVersion, call: pd.DataFrame) -> tuple[pd.Series, bool]:
    """For one row of `calls_of`: each feature's contribution, and whether those are log odds.

    They are the starter's evidence, the trees' mean SHAP values, or a lone TabNet's attention.
    """
    parts = SomaticVersion.from_stored(stored.content).classifier(call["patient_id"].iloc[0]).explain(call)
    of_trees = [part for name, part in parts.items() if name != "tabnet"]
    return pd.concat(of_trees or [parts["tabnet"]]).mean(), bool(of_trees)
