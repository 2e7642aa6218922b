"""Why the model gave one tumor's candidates their probabilities."""

import duckdb
import pandas as pd

from oncohort.analytics.models.somatic.model import SomaticVersion
from oncohort.analytics.storage.model_versions import StoredVersion

_CALLS = """
    select tumor_features.*, somatic_calls.probability, somatic_calls.is_predicted_somatic,
        somatic_calls.log_likelihood_ratio, somatic_calls.likelihood_probability, tumor_samples.purity
    from tumor_features
    inner join somatic_calls using (study_id, sample_id, record, allele)
    inner join tumor_samples using (study_id, sample_id)
    where study_id = ? and sample_id = ? order by probability desc, record, allele
"""


def calls_of(connection: duckdb.DuckDBPyConnection, study_id: str, sample_id: str) -> pd.DataFrame:
    """A tumor's candidates with all their features, the likeliest to be somatic first."""
    return connection.execute(_CALLS, [study_id, sample_id]).df()


def explain(stored: StoredVersion, call: pd.DataFrame) -> tuple[pd.Series, bool]:
    """For one row of `calls_of`: each feature's contribution, and whether those are log odds.

    They are the trees' mean SHAP values, or TabNet's attention where it is the only learner.
    """
    parts = SomaticVersion.from_stored(stored.content).classifier(call["patient_id"].iloc[0]).explain(call)
    of_trees = [part for name, part in parts.items() if name != "tabnet"]
    return pd.concat(of_trees or [parts["tabnet"]]).mean(), bool(of_trees)
