import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from oncohort.analytics.models.rules.results import RuleResults
from oncohort.analytics.reports import model_tables
from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.immunotherapy import paper
from oncohort.analytics.reports.immunotherapy.patients import NAMED_GENES, Patients
from oncohort.analytics.reports.immunotherapy.structure import describe_edges
from oncohort.analytics.reports.rules.simulation import simulated_problem, simulated_rules
from oncohort.analytics.reports.rules.tables import sweep_table


def test_the_rules_of_figure_4_count_the_simulated_samples():
    _, table, target = simulated_problem()
    counts = pd.crosstab(table["R1000"], target)
    rules = simulated_rules(10).set_index("conditions")
    assert len(rules) == 2
    for value in (0, 1):
        rule = rules.loc[f"R1000 = {value}", ["predicted", "n_supporting", "n_contradicting", "n_of_class"]]
        expected = [counts.at[value, value], counts.at[value, 1 - value], counts[value].sum()]
        assert list(rule) == [f"T = {value}", *expected]


def results_of(aucs, mean_fold_aucs=None, **summary):
    sweep = pd.DataFrame({"prior_weight": [0.0, 4.0, 8.0], "auc": aucs, "lower": 0.5, "upper": 1.0})
    sweep = sweep.assign(
        mean_fold_auc=mean_fold_aucs or aucs, prior_frequency=1.0, edit_distance=np.nan, mean_parents=1.0
    )
    summary = {"prior_weight": 4.0, "is_nested": False, "is_discovery": False, "notes": None} | summary
    return RuleResults(summary, None, None, None, sweep, None, None)


@pytest.mark.parametrize(
    ("summary", "reason"),
    [
        ({}, "set by `prior_weight`"),
        ({"is_nested": True}, "separate folds"),
        ({"is_discovery": True}, "known"),
    ],
)
def test_a_strength_off_the_peak_is_explained(summary, reason):
    why = results_of([0.7, 0.8, 0.9], **summary).why_this_strength
    assert "in use, 4 (AUC 0.800), not the peak at 8 (0.900)" in why
    assert reason in why
    assert "not the peak" not in results_of([0.7, 0.9, 0.9], **summary).why_this_strength


def test_a_version_that_pooled_its_folds_says_so_and_shows_their_mean():
    pooled, within = results_of([0.7, 0.8, 0.87], [0.7, 0.85, 0.92]), results_of([0.7, 0.85, 0.92])
    assert "pooled" in pooled.notes[0]
    assert list(sweep_table(pooled.sweep)["Mean of folds"]) == ["0.700", "0.850", "0.920"]
    assert not within.notes
    assert "Mean of folds" not in sweep_table(within.sweep)


def test_the_edge_table_hides_no_edge_that_is_stronger_than_one_it_shows():
    pairs = [
        ("TP53", "KRAS", 0.2, 0.3, True),
        ("TP53", "EGFR", 0.4, 0.1, False),
        ("KRAS", "EGFR", 0.15, 0.2, False),
        ("KRAS", "STK11", 0.1, 0.1, False),
    ]
    rows = pd.DataFrame(pairs, columns=["a", "b", "bootstrap", "random_starts", "is_in_model"])
    results = SimpleNamespace(rows=lambda table: rows, kind="tan", outcome="durable_benefit")
    assert list(model_tables.edge_strengths(results).shown["Bootstrap"]) == ["0.40", "0.20", "0.15"]


def test_the_papers_edges_that_replicate_are_counted():
    """Only STK11 and KEAP1 go together, which the paper lists twice. Four of its edges need TTN."""
    random = np.random.default_rng(0)
    genes = sorted({gene for named in NAMED_GENES.values() for gene in named})
    names = [*paper.CLINICAL.values(), *genes]
    flags = pd.DataFrame(random.integers(2, size=(200, len(names))).astype(float), columns=names)
    records = pd.DataFrame({"durable_benefit": random.random(200) < 0.5, "is_simulated": True})
    charts, document = [], Document("Edges")
    document.chart = lambda *arguments: charts.append(arguments)
    describe_edges(document, Patients(records, flags.assign(KEAP1=flags["STK11"], TTN=np.nan), {}))
    text = BeautifulSoup(document.html(), "html.parser").text
    assert "Of the paper's 31 strong edges that can be tested here, 2 replicate" in text
    assert re.search(r"The other 4 need .*: TTN\.", text)
    assert len(charts) == 2
