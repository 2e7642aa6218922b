import os
import subprocess
import sys
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from oncohort.analytics import (
    BayesianNetworkClassifier,
    NaiveBayes,
    OncohortError,
    TreeAugmentedNB,
    edge_strengths,
    hill_climb,
    network_score,
)
from oncohort.analytics.networks import kernels
from oncohort.analytics.networks.search import Search


@pytest.fixture
def frame():
    """A chain from KRAS through STK11 to KEAP1, and two columns of noise."""
    random = np.random.default_rng(0)
    flips = random.random((600, 5)) < [0.5, 0.15, 0.15, 0.5, 0.5]
    flips[:, :3] = np.logical_xor.accumulate(flips[:, :3], axis=1)
    return pd.DataFrame(flips, columns=["KRAS", "STK11", "KEAP1", "male", "benefit"])


def edges(arcs):
    return set(map(frozenset, arcs))


CHAIN = edges([("KRAS", "STK11"), ("STK11", "KEAP1")])


@pytest.mark.parametrize("score", ["bic", "bdeu"])
def test_the_planted_chain_is_found_through_gaps_and_empty_columns(frame, score):
    gaps = np.random.default_rng(1).random(frame.shape) < [0.2, 0.2, 0.2, 0.2, 0]
    assert edges(hill_climb(frame.mask(gaps).assign(ALK=None, ROS1=False), score)) == CHAIN


def test_no_single_change_improves_the_network_that_is_found(frame):
    frame = frame.assign(benefit=frame["KRAS"] & frame["male"]).mask(frame.cumsum() % 7 == 0)
    arcs = set(hill_climb(frame))
    best = network_score(frame, arcs)
    for arc in permutations(frame.columns, 2):
        try:
            assert network_score(frame, (arcs ^ {arc}) - {arc[::-1]}) <= best + 1e-7
        except OncohortError as error:
            assert "cycle" in str(error)


def test_hill_climbing_keeps_to_its_constraints(frame):
    apart = [("KRAS", "STK11"), ("STK11", "KRAS")]
    arcs = hill_climb(frame, required=[("male", "KEAP1")], forbidden=apart, max_parents=1)
    assert [arc for arc in arcs if arc[1] == "KEAP1"] == [("male", "KEAP1")]
    assert ("KEAP1", "STK11") in arcs
    assert not set(apart) & set(arcs)


def test_trees_keep_to_their_constraints(frame):
    labels, rules = frame.pop("benefit"), {"required": [("male", "KEAP1")], "forbidden": [("STK11", "KRAS")]}
    tree = TreeAugmentedNB(**rules).fit(frame, labels)
    assert tree.arcs_ == [("KEAP1", "STK11"), ("KRAS", "KEAP1"), ("KEAP1", "male")]
    assert NaiveBayes(**rules).fit(frame, labels).arcs_ == [("KEAP1", "male")]


CONTRADICTIONS = {
    "both required and forbidden": {"required": [("KRAS", "male")], "forbidden": [("KRAS", "male")]},
    "form a cycle": {"required": [("KRAS", "male"), ("male", "KEAP1"), ("KEAP1", "KRAS")]},
    "to itself": {"forbidden": [("KRAS", "KRAS")]},
    "Did you mean 'KEAP1'": {"required": [("KRAS", "keap")]},
    "pair of names": {"required": ("KRAS", "male")},
}


@pytest.mark.parametrize("kind", [NaiveBayes, TreeAugmentedNB, BayesianNetworkClassifier])
@pytest.mark.parametrize("message", CONTRADICTIONS)
def test_contradictory_constraints_name_their_cause(frame, kind, message):
    with pytest.raises(OncohortError, match=message):
        kind(**CONTRADICTIONS[message]).fit(frame.drop(columns="benefit"), frame["benefit"])


MISTAKES = {
    "Did you mean 'random_starts'": lambda frame: edge_strengths(frame, "random"),
    "'bic' or 'bdeu'": lambda frame: hill_climb(frame, "aic"),
    "at least 1": lambda frame: edge_strengths(frame, n_networks=0),
    "has 0 rows": lambda frame: edge_strengths(frame[:0]),
    "'id' has 600 states": lambda frame: hill_climb(frame.assign(id=frame.index)),
    "too many parents": lambda frame: hill_climb(frame, required=[("KRAS", "male")], max_parents=0),
    "No row has both": lambda frame: NaiveBayes(required=[("KRAS", "male")]).fit(
        frame.assign(male=None), frame["benefit"]
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_names_its_cause(frame, message):
    with pytest.raises(OncohortError, match=message):
        MISTAKES[message](frame)


@pytest.mark.parametrize("method", ["bootstrap", "random_starts"])
def test_strengths_find_the_chain_and_do_not_depend_on_the_workers(frame, method):
    strengths = edge_strengths(frame, method, 60, n_jobs=3)
    assert edges(strengths.query("strength > 0.85")[["a", "b"]].to_numpy()) == CHAIN
    with parallel_config(backend="sequential"):
        assert edge_strengths(frame, method, 60).equals(strengths)


def test_random_starts_are_uniform_over_the_25_acyclic_graphs_of_three_nodes(frame):
    problem = Search.prepare(frame.iloc[:, :3], "bic", 1, (), (), None).problem
    arcs, seen = problem.required.copy(), []
    for steps in np.random.default_rng(0).integers(3, size=(10_000, 50, 2)):
        kernels.wander(problem, arcs, steps, np.empty((2, len(arcs)), np.int64))
        seen.append(arcs.tobytes())
    assert pd.Series(seen).value_counts().tolist() == pytest.approx([400] * 25, rel=0.2)


def test_classifiers_load_no_numba_and_kernels_need_no_place_for_a_cache():
    script = """
import sys
from oncohort.analytics import TreeAugmentedNB
TreeAugmentedNB().fit([[0], [1]], [0, 1]).credible_interval([[1]])
assert "numba" not in sys.modules
import numpy
from oncohort.analytics.networks.kernels import has_detour
assert has_detour(numpy.eye(3, k=1, dtype=bool), 0, 2, numpy.zeros((2, 3), numpy.int64))
assert has_detour.stats.cache_path is None
"""
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    subprocess.run([sys.executable, "-c", script], env=os.environ | nowhere, check=True)
