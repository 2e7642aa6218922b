import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.frequent_genes import frequent_genes
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.learner import fit_learner
from oncohort.analytics.models.patient.specs import ModelSpec
from tests.analytics.models.marts import as_survival

NAMES = ["attribute:A", "attribute:B"]


def sample_of(features, outcome, studies="a"):
    return Sample(features, np.asarray(outcome), np.broadcast_to(studies, len(features)))


def fitted(sample, kind="logistic", **options):
    spec = ModelSpec(kind=kind, outcome="os_12_months", features=list(sample.features), **options)
    return fit_learner(spec, as_survival(sample) if spec.is_survival else sample)


@pytest.fixture(scope="module")
def correlated():
    """The log odds are A + B, whose correlation is 0.6. Half of B is unknown."""
    random = np.random.default_rng(0)
    inputs = random.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 8000)
    outcome = random.random(8000) < expit(inputs.sum(axis=1))
    inputs[::2, 1] = np.nan
    return fitted(sample_of(pd.DataFrame(inputs, columns=NAMES), outcome))


def test_an_unknown_input_is_integrated_out_and_not_filled_in(correlated):
    unknown = 0.6 * 1.5 + 0.8 * np.random.default_rng(1).normal(size=100_000)
    rows = pd.DataFrame([[1.5, np.nan], [1.5, -1]], columns=NAMES)
    with_a_gap, complete = correlated.probability(rows)
    assert with_a_gap == pytest.approx(expit(1.5 + unknown).mean(), abs=0.01)
    assert complete == pytest.approx(expit(0.5), abs=0.04)


def test_contributions_add_up_and_the_interval_holds_the_estimate(correlated):
    rows = pd.DataFrame([[1.5, np.nan], [1.5, -1], [np.nan, np.nan]], columns=NAMES)
    probability, shares = correlated.probability(rows), correlated.contributions(rows)
    assert shares.sum(axis=1).tolist() == pytest.approx(logit(probability) - logit(probability[2]), abs=0.02)
    assert ((shares == 0) == rows.isna()).all(axis=None)
    lower, upper = correlated.interval(rows)
    assert ((lower < probability) & (probability < upper)).all()


def test_an_input_that_training_lacks_keeps_its_prior():
    sample = sample_of(pd.DataFrame({"albumin_g_per_dl": [np.nan] * 60}), [True, False] * 30)
    model = fitted(sample, priors={"albumin_g_per_dl": [0.6, 0.2]})
    low, high = logit(model.probability(pd.DataFrame({"albumin_g_per_dl": [3.0, 4.0]})))
    assert high - low == pytest.approx(0.6, abs=0.02)


def test_a_difference_between_studies_does_not_pass_as_an_effect():
    random = np.random.default_rng(0)
    is_second = np.arange(4000) % 2 == 1
    features = pd.DataFrame({"attribute:A": is_second + random.normal(size=4000) / 2})
    sample = sample_of(features, random.random(4000) < np.where(is_second, 0.55, 0.3), is_second)
    assert (
        abs(fitted(sample).weights[1])
        < 0.1
        < 0.25
        < fitted(sample._replace(studies=np.zeros(4000))).weights[1]
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_takes_an_unseen_state_for_unknown(kind):
    random = np.random.default_rng(0)
    outcome = random.random(200) < 0.4
    features = pd.DataFrame(
        {
            "histology": np.where(random.random(200) < 0.2 + 0.6 * outcome, "squamous", "nos"),
            "tmb_per_mb": random.lognormal(1 + outcome),
            "nlr": np.nan,
            "ecog": 1.0,
        }
    )
    model = fitted(sample_of(features, outcome), kind)
    odd = pd.DataFrame(
        {"histology": ["martian", None, "nos", "squamous"], "tmb_per_mb": 1e9, "nlr": 3, "ecog": 4}
    )
    unseen, unknown, nos, squamous = model.probability(odd)
    assert 0 < unseen == unknown < 1
    assert nos < squamous
    assert np.isfinite(model.contributions(odd)).all(axis=None)


def test_trees_read_nothing_into_a_value_being_unknown():
    """The study that never measured A does far better, and a low A is bad."""
    random = np.random.default_rng(0)
    values, is_second = random.uniform(0, 10, 1000), np.arange(1000) % 2 == 1
    outcome = random.random(1000) < np.where(is_second, 0.7, 0.05 + values / 20)
    features = pd.DataFrame({"attribute:A": np.where(is_second, np.nan, values)})
    model = fitted(sample_of(features, outcome, is_second), "lightgbm")
    rows = pd.DataFrame({"attribute:A": [0, np.nan, 10]})
    (low, unknown, high), shares = model.probability(rows), model.contributions(rows)["attribute:A"]
    assert low + 0.15 < unknown < high - 0.1
    assert unknown == pytest.approx(outcome.mean(), abs=0.02)
    assert shares.tolist() == pytest.approx(logit([low, unknown, high]) - logit(unknown))
    known = features.dropna()
    theirs = logit(model.trees.probability(known.assign(constant=0)[["constant", "attribute:A"]]))
    assert logit(model.probability(known)) == pytest.approx(model.intercept + theirs)


def test_trees_keep_to_the_direction_of_a_prior():
    features = pd.DataFrame({"attribute:A": np.arange(200.0)})
    sample = sample_of(features, np.arange(200) % 100 < 50)
    free, held = (fitted(sample, "lightgbm", priors=priors) for priors in ({}, {"attribute:A": [-1, 1]}))
    assert np.diff(held.probability(features)).max() <= 0 < np.diff(free.probability(features)).max()


def test_a_frequent_gene_must_be_profiled_in_most_patients():
    mutated = pd.DataFrame(
        {
            "TTN": [1.0] * 4 + [np.nan] * 16,
            "KRAS": [1.0] * 2 + [0.0] * 13 + [np.nan] * 5,
            "TP53": [1.0] * 3 + [0.0] * 17,
            "ALK": [1.0] * 2 + [0.0] * 18,
        }
    )
    assert frequent_genes(mutated) == ["TP53", "KRAS"]
    assert frequent_genes(mutated.fillna(0)) == ["TTN", "TP53"]


def test_frequent_genes_are_chosen_from_the_rows_that_are_learned_from():
    features = pd.DataFrame(
        {"sex": "male", "KRAS": [1.0, 0.0] * 10 + [0.0] * 20, "TP53": [0.0] * 20 + [1.0] * 20}
    )
    spec = ModelSpec(kind="tan", root="TP53", features=["sex"], frequent_genes=0.1)
    assert fit_learner(spec, sample_of(features[:20], [True, False] * 10)).columns == ["sex", "KRAS"]
