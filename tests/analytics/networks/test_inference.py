from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from oncohort.analytics import BayesianNetworkClassifier, NaiveBayes, TreeAugmentedNB
from oncohort.analytics.networks.inference import ROWS_AT_A_TIME


def table_with_gaps(seed, n_rows=120):
    random = np.random.default_rng(seed)
    features = pd.DataFrame({f"f{i}": random.integers(random.integers(2, 4), size=n_rows) for i in range(5)})
    return features.mask(random.random(features.shape) < 0.3), random.integers(3, size=n_rows)


def joint_distribution(model, features, labels):
    """Every full assignment with its probability, counted from the rows without the model's own tables."""
    rows = features.assign(**{"class": labels})
    states = {name: sorted(column.dropna().unique()) for name, column in rows.items()}
    joint = pd.DataFrame(product(*states.values()), columns=list(states)).assign(probability=1.0)
    for child in states:
        parents = [parent for parent, other in model.arcs_ if other == child]
        if child != "class" and not isinstance(model, BayesianNetworkClassifier):
            parents.append("class")
        q, r = np.prod([len(states[parent]) for parent in parents]), len(states[child])
        seen = rows[[*parents, child]].dropna().to_numpy()
        matches = joint[[*parents, child]].to_numpy()[:, np.newaxis] == seen
        n_jk, n_j = matches.all(axis=2).sum(axis=1), matches[..., :-1].all(axis=2).sum(axis=1)
        joint["probability"] *= (n_jk + 1 / (q * r)) / (n_j + 1 / q)
    return joint


#: Two paths from f0 to f3, and a class with parents and children.
LOOPS = [
    ("f0", "f1"),
    ("f0", "f2"),
    ("f2", "f3"),
    ("f1", "f3"),
    ("f4", "class"),
    ("f0", "class"),
    ("class", "f3"),
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "model", [NaiveBayes(), TreeAugmentedNB(), BayesianNetworkClassifier(required=LOOPS)]
)
def test_posteriors_equal_enumeration(model, seed):
    features, labels = table_with_gaps(seed)
    model.fit(features, labels)
    joint = joint_distribution(model, features, labels)
    posteriors = model.posteriors(features[5:20])
    for position, row in features[5:20].iterrows():
        known = row.dropna()
        possible = joint[(joint[known.index] == known).all(axis=1)]
        unknown = ["class", *row.index[row.isna()]]
        expected = pd.concat(possible.groupby(node)["probability"].sum() for node in unknown)
        ours = posteriors.loc[position]
        assert ours["node"].unique().tolist() == unknown
        assert ours["state"].tolist() == expected.index.tolist()
        assert_allclose(ours["probability"], expected / possible["probability"].sum(), atol=1e-12)


def test_hundreds_of_features_do_not_underflow():
    random = np.random.default_rng(0)
    labels = random.integers(2, size=200)
    features = (labels[:, np.newaxis] + (random.random((200, 600)) < 0.05)) % 2
    model = TreeAugmentedNB().fit(features, labels)
    log_posterior = model.predict_log_proba(np.vstack([features, random.integers(2, size=(20, 600))]))
    assert np.isfinite(log_posterior).all()
    assert log_posterior.min() < np.log(np.finfo(float).tiny)
    assert (log_posterior[:200].argmax(axis=1) == labels).all()


def test_rows_past_the_first_block_are_counted_and_scored():
    features, labels = table_with_gaps(0, n_rows=4 * ROWS_AT_A_TIME)
    forwards = TreeAugmentedNB().fit(features, labels).predict_proba(features)
    backwards = TreeAugmentedNB().fit(features[::-1], labels[::-1]).predict_proba(features[::-1])
    assert_allclose(forwards, backwards[::-1], atol=1e-12)
