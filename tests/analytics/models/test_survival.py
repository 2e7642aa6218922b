import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.controls import control_rows
from oncohort.analytics.models.patient.dataset import load_dataset
from oncohort.analytics.models.patient.evaluation import evaluate
from oncohort.analytics.models.patient.learner import fit_learner
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.stats.concordance import Concordance
from oncohort.analytics.survival import cox_regression
from tests.analytics.models.marts import marts, spec_of, study

#: Monthly hazards where A is 0. A is higher in melanoma, and each unit of it multiplies the hazard by e^0.5.
HAZARDS = {"nsclc": 0.08, "melanoma": 0.02}
A = "attribute:A"


@pytest.fixture(scope="module")
def sample():
    random, n = np.random.default_rng(0), 4000
    types = pd.Series(random.choice(list(HAZARDS), n))
    values = random.normal(size=n) + (types == "melanoma")
    death = random.exponential(1 / (types.map(HAZARDS) * np.exp(0.5 * values)))
    censored = random.uniform(0, 60, n)
    features = pd.DataFrame({"cancer_type": types, A: values})
    return Sample(features, death < censored, np.full(n, "a"), np.minimum(death, censored))


@pytest.fixture(scope="module")
def cox(sample):
    return fit_learner(ModelSpec(kind="cox", outcome="os_12_months", features=["cancer_type", A]), sample)


def test_the_effect_is_that_of_a_stratified_cox_model(sample, cox):
    plain = cox_regression(
        sample.months, sample.outcome, sample.features[[A]], strata=sample.features["cancer_type"]
    )
    assert cox.weights / cox.inputs.sd == pytest.approx(plain.estimates["coefficient"].to_numpy(), abs=0.002)


def test_the_curves_are_the_true_ones(cox):
    rows = pd.DataFrame({"cancer_type": ["nsclc", "nsclc", "melanoma", "melanoma"], A: [0, 1, 0, np.nan]})
    curves = cox.curves(rows).query("months <= 24")
    hazard = rows["cancer_type"].map(HAZARDS) * np.exp(0.5 * rows[A].fillna(1))
    truth = np.exp(-hazard[curves.index].to_numpy() * curves["months"].to_numpy())
    assert curves["survival"].to_numpy() == pytest.approx(truth, abs=0.035)
    assert ((curves["lower"] <= truth) & (truth <= curves["upper"])).mean() > 0.8
    assert cox.probability(rows).tolist() == curves.query("months == 12")["survival"].tolist()


def test_a_type_that_was_not_learned_gets_the_pooled_curve_with_a_wide_band(cox):
    rows = pd.DataFrame({"cancer_type": ["glioma", None, "nsclc"], A: [np.nan, np.nan, 2]})
    probability, (lower, upper) = cox.probability(rows), cox.interval(rows)
    assert probability[0] == probability[1]
    assert upper[1] - lower[1] < 0.1 < 0.4 < upper[0] - lower[0]
    changes = logit(probability) - logit(probability[1])
    assert cox.contributions(rows).sum(axis=1).tolist() == pytest.approx(changes, abs=1e-6)


def test_concordance_counts_every_comparable_pair():
    random = np.random.default_rng(0)
    months, score, strata = random.integers([[9], [7], [2]], size=(3, 80))
    event = random.random(80) < 0.6
    outlives = (months > months[:, None]) | ((months == months[:, None]) & ~event)
    pairs = outlives & event[:, None] & (strata == strata[:, None])
    agreeing = pairs * (np.sign(score - score[:, None]) + 1) / 2
    value = agreeing.sum() / pairs.sum()
    excess = agreeing - value * pairs
    error = np.linalg.norm(excess.sum(axis=0) + excess.sum(axis=1)) / pairs.sum()
    found = Concordance(months, event, score, strata)
    assert found.estimate == pytest.approx([value, value - 1.96 * error, value + 1.96 * error], abs=1e-5)
    assert found.less(Concordance(months, event, -score, strata)).value == pytest.approx(2 * value - 1)


def test_it_is_validated_on_times_and_learns_from_those_censored_early():
    blood = {"albumin_g_per_dl": 4.0, "nlr": 3.0, "has_prior_therapy": True}
    records, spec = pd.concat([study("a"), study("b", **blood)]), spec_of("ici_survival", n_folds=2)
    tables = evaluate(spec, load_dataset(marts(records), spec))
    tested = records.merge(tables["predictions"])
    figures = tables["model_metrics"].query("cohort == 'all'").set_index("metric")
    concordance = Concordance(tested["os_months"], tested["os_event"], tested["probability"]).estimate.value
    assert figures["value"]["concordance"] == pytest.approx(concordance)
    assert figures["n_patients"]["concordance"] == 240 > tested["observed"].count()
    for months in (6, 12, 24):
        observed = figures.loc[f"observed_{months}_months"]
        assert observed["lower"] < figures["value"][f"expected_{months}_months"] < observed["upper"]
    left_out = tables["model_baselines"].query("scheme == 'leave_study_out' and cohort == 'b'")
    assert list(left_out["baseline"]) == ["tmb", "pdl1", "loris"]


def test_survival_from_diagnosis_is_not_learned_as_survival_from_treatment():
    connection = marts(study("a", 5), study("b", 4))
    connection.execute("""
        create table times as select * replace (if(study_id = 'a', 'unspecified', 'diagnosis') as time_origin)
        from survival;
        create or replace view survival as from times
    """)
    exclusions = load_dataset(connection, spec_of("ici_survival")).exclusions
    assert exclusions.to_numpy().tolist() == [["b", "survival not counted from the treatment", 4]]


def test_controls_tell_a_prognostic_score_from_a_predictive_one():
    """In the trial the score matters only with the drug. The untreated fare exactly as the treated do."""
    random, is_treated = np.random.default_rng(0), np.arange(1600) % 2 == 0
    score = random.normal(size=1600)
    months = random.exponential(10 * np.exp(0.5 * is_treated * score))
    trial = study("trial", 1600, is_immunotherapy=is_treated, os_months=months, os_event=True)
    untreated = study("untreated", 800, is_immunotherapy=False, os_months=months[is_treated], os_event=True)
    records, score = pd.concat([trial, untreated], ignore_index=True), np.append(score, score[is_treated])
    predictions = records.assign(probability=1 / (1 + np.exp(-score)))
    rows = control_rows(marts(records), records, predictions, records[["tmb_per_mb"]].notna())
    estimates = rows.set_index(["control_study", "design", "term"])["estimate"].sort_index()
    ratio = np.exp(-0.5)
    assert estimates["trial", "same_study"].to_dict() == pytest.approx(
        {"controls": 1, "treated": ratio, "interaction": ratio, "prognostic_share": 0}, abs=0.15
    )
    of_untreated = estimates["untreated", "other_studies"]
    assert of_untreated[["interaction", "prognostic_share"]].tolist() == pytest.approx([1, 1])
