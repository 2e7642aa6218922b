"""Delayed entry and landmarks, alike in the curve, the table, the tests, the model and the screen."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from oncohort.analytics import OncohortError
from oncohort.analytics.survival import Entry, adjust_survival, analyze_survival, log_rank, screen_genes
from oncohort.analytics.variables import ByGene
from tests.analytics.marts import GENES, marts, random_study, study


@pytest.fixture(scope="module")
def connection():
    random = np.random.default_rng(0)
    return marts(random_study("a", 80, random), random_study("b", 50, random, STK11="not_profiled"))


def test_the_count_at_risk_rises_as_persons_enter_and_the_rest_are_counted():
    connection = marts(study("a", [4, 9, 9, 2, 5], ENTRY=[30, 100, 100, 61, None]))
    analysis = analyze_survival(connection, "PFS", entry=Entry("ENTRY", "days"))
    assert analysis.risk_table([0, 2, 4, 6, 10]).values.tolist() == [[0, 1, 3, 2, 0]]
    assert analysis.exclusions == {"Time of entry unknown": 1, "Follow-up ended by the time of entry": 1}


def test_an_event_before_most_have_entered_warns():
    connection = marts(study("a", [2, *[20] * 12], ENTRY=[1, *[5] * 12]))
    (warning,) = analyze_survival(connection, "PFS", entry=Entry("ENTRY")).warnings
    assert "Set a landmark" in warning


def test_a_landmark_is_everyone_entering_then_with_the_clock_reset(connection):
    everyone = analyze_survival(connection, "PFS", split=ByGene("TP53")).persons
    later = everyone[everyone["months"] > 3]
    analysis = analyze_survival(connection, "PFS", split=ByGene("TP53"), landmark=3)
    assert list(analysis.persons["months"]) == list(later["months"] - 3)
    assert analysis.risk_table([0])[0].sum() == len(later)
    assert analysis.log_rank == pytest.approx(log_rank(later["months"], later["event"], later["group"]))
    assert adjust_survival(connection, analysis).model.n_persons == len(later)


@pytest.mark.parametrize(
    "clock", [{"landmark": -1}, {"entry": Entry("ENTRY", "hours")}, {"entry": Entry("X")}]
)
def test_an_unusable_clock_is_refused(connection, clock):
    with pytest.raises(OncohortError, match=r"landmark|hours|'X'"):
        analyze_survival(connection, "PFS", **clock)


@pytest.mark.parametrize("clock", [{}, {"entry": Entry("ENTRY")}, {"entry": Entry("ENTRY"), "landmark": 2}])
@pytest.mark.parametrize("by_study", [False, True])
def test_the_screen_is_each_genes_own_log_rank_test(connection, clock, by_study):
    screen = screen_genes(connection, "PFS", min_mutated=1, stratify_by_study=by_study, **clock).genes
    for gene in GENES:
        analysis = analyze_survival(connection, "PFS", split=ByGene(gene), **clock)
        test = (by_study and analysis.log_rank_by_study) or analysis.log_rank
        mutated, row = analysis.curves["Mutated"], screen.set_index("gene").loc[gene]
        expected = [mutated.n_persons, len(analysis.persons), mutated.n_events, test.p]
        assert_allclose(row[["n_mutated", "n_profiled", "n_events", "p"]], expected)
    assert screen["q"].iloc[0] == pytest.approx(min(screen["p"] * [3, 3 / 2, 1]))


def test_the_screens_ratio_and_interval_are_close_to_coxs(connection):
    row = screen_genes(connection, "PFS").genes.set_index("gene").loc["TP53"]
    model = adjust_survival(connection, analyze_survival(connection, "PFS", split=ByGene("TP53"))).model
    columns = ["hazard_ratio", "lower", "upper"]
    assert_allclose(row[columns], model.estimates[columns].iloc[1], rtol=0.1)


def test_rare_genes_are_counted_and_not_tested(connection):
    screen = screen_genes(connection, "PFS", min_mutated=99)
    assert (len(screen.genes), screen.n_untested) == (0, 3)
