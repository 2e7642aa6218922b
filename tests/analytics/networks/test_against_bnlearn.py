"""R's bnlearn as the oracle: on a stored simulation, and on real patients where they are present."""

from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from oncohort.analytics import NaiveBayes, TreeAugmentedNB, edge_strengths, hill_climb, network_score

ORACLE = Path(__file__).parent / "oracle"


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-9)


def fit(model, folder, outcome):
    features = pd.read_csv(folder / "input.csv").drop(columns="PATIENT_ID", errors="ignore")
    labels = features.pop(outcome)
    return model.fit(features, labels), features


def assert_same_structure(model, folder, outcome):
    arcs = pd.read_csv(folder / "tan_arcs.csv")
    assert set(model.arcs_) == set(arcs[arcs["from"] != outcome].itertuples(index=False, name=None))
    pairs = pd.read_csv(folder / "conditional_mutual_information.csv")
    ours = model.conditional_mutual_information_
    assert_close([ours.loc[pair.a, pair.b] for pair in pairs.itertuples()], pairs["cmi_nats"])


def test_structure_on_three_classes_and_many_states():
    model, _ = fit(TreeAugmentedNB(root="site"), ORACLE, "response")
    assert_same_structure(model, ORACLE, "response")
    assert_close(model.mutual_information_, pd.read_csv(ORACLE / "mutual_information.csv")["mi_nats"])


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("naive_bayes", NaiveBayes(imaginary_sample_size=5)),
        ("tan", TreeAugmentedNB(root="site", imaginary_sample_size=5)),
    ],
)
def test_posteriors_on_three_classes_and_many_states(name, model):
    model, features = fit(model, ORACLE, "response")
    expected = pd.read_csv(ORACLE / f"{name}_posteriors.csv")
    assert_close(model.predict_proba(features), expected[model.classes_])


def read_arcs(file):
    return set(pd.read_csv(file).itertuples(index=False, name=None))


def assert_same_search(folder, **prior):
    frame = pd.read_csv(folder / "input.csv").drop(columns="PATIENT_ID", errors="ignore")
    networks = {"empty": [], "tan": read_arcs(folder / "tan_arcs.csv"), "hill_climb": hill_climb(frame)}
    assert set(networks["hill_climb"]) == read_arcs(folder / "hill_climb_arcs.csv")
    for name, bic, bdeu in pd.read_csv(folder / "scores.csv").itertuples(index=False):
        assert_close(network_score(frame, networks[name]), bic)
        assert_close(network_score(frame, networks[name], "bdeu", **prior), bdeu)

    expected = pd.read_csv(folder / "edge_strengths.csv")
    for method in expected.columns[2:]:
        ours = {frozenset(pair): share for *pair, share in edge_strengths(frame, method, 2000).to_numpy()}
        assert_allclose([ours[frozenset(row[:2])] for row in expected.to_numpy()], expected[method], atol=0.1)


def test_search_on_three_classes_and_many_states():
    assert_same_search(ORACLE, imaginary_sample_size=5)


@pytest.fixture
def reference(shared):
    return shared / "reference" / "bnlearn"


def test_structure_on_real_patients(reference):
    model, _ = fit(TreeAugmentedNB(root="TP53"), reference, "benefit")
    assert_same_structure(model, reference, "benefit")


@pytest.mark.parametrize(("name", "model"), [("naive_bayes", NaiveBayes()), ("tan", TreeAugmentedNB("TP53"))])
def test_posteriors_on_real_patients(reference, name, model):
    model, features = fit(model, reference, "benefit")
    assert_close(model.predict_proba(features)[:, 1], pd.read_csv(reference / "posteriors.csv")[name])


def test_queries_with_partial_evidence_on_real_patients(reference):
    model, _ = fit(TreeAugmentedNB(root="TP53"), reference, "benefit")
    queries = pd.read_csv(reference / "tan_queries.csv", keep_default_na=False)
    evidence = [dict(finding.split("=") for finding in query.split()) for query in queries["evidence"]]
    assert_close(model.predict_proba(pd.DataFrame(evidence).astype(float))[:, 1], queries["p_benefit"])
    of_kras = model.posteriors(pd.DataFrame(evidence).astype(float)).query("node == 'KRAS' and state == 1")
    assert_close(of_kras["probability"], queries["p_KRAS"])


def test_search_on_real_patients(reference):
    assert_same_search(reference)
