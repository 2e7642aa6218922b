"""Who is on the curves, and what the reader is warned of."""

from pathlib import Path

import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.survival import ByField, ByGene, analyze_survival, choices
from tests.analytics.survival.marts import marts, study

TWELVE = list(range(1, 13))


def test_a_person_counts_once_by_known_endpoint_then_longest_follow_up():
    first = study("a", [None, 9, 2], person_id=list("pqr"))
    second = study("b", [1, 3, 8], person_id=list("pqr"))
    analysis = analyze_survival(marts(first, second), "PFS")
    assert list(analysis.persons["patient_id"]) == ["a-1", "b-0", "b-2"]
    assert analysis.exclusions == {"Another record of the same person": 3}


def test_a_record_in_a_study_that_is_not_chosen_displaces_nobody():
    connection = marts(study("a", [2], person_id="p"), study("b", [8], person_id="p"))
    assert list(analyze_survival(connection, "PFS", studies=["a"]).persons["months"]) == [2]


def test_every_record_is_on_a_curve_or_counted_under_one_reason():
    status = ["mutated", "wild_type", "not_profiled", "not_profiled", "wild_type"]
    connection = marts(study("a", [1, 2, 3, None, 1], TP53=status, person_id=list("pqrsq")))
    analysis = analyze_survival(connection, "PFS", split=ByGene("tp53"))
    assert analysis.summary()[["group", "n_persons"]].values.tolist() == [["Wild type", 1], ["Mutated", 1]]
    assert analysis.exclusions == {
        "Another record of the same person": 1,
        "Progression-free survival unknown": 1,
        "TP53 not profiled": 1,
    }


@pytest.mark.parametrize("split", [None, ByGene("TP53"), ByField("age_years"), ByField("sample_type")])
def test_a_study_without_the_endpoint_gives_an_empty_result(split):
    connection = marts(study("a", [1]), study("b", [None, None]))
    analysis = analyze_survival(connection, "PFS", studies=["b"], split=split)
    assert (analysis.curves, analysis.log_rank, analysis.warnings) == ({}, None, [])
    assert analysis.exclusions == {"Progression-free survival unknown": 2}


def test_alike_studies_pool_without_a_warning():
    assert analyze_survival(marts(study("a", TWELVE), study("b", TWELVE)), "PFS").warnings == []


@pytest.mark.parametrize(
    ("difference", "warning"),
    [
        ({"time_origin": "diagnosis"}, "diagnosis (12 persons), treatment start (12 persons)"),
        ({"is_simulated": True}, "Simulated and real"),
        ({"cancer_type": "melanoma"}, "Several cancer types"),
        ({"split_group": ["a-0", *"bcdefghijkl"]}, "1 person may be counted twice"),
    ],
)
def test_pooling_unlike_studies_warns(difference, warning):
    connection = marts(study("a", TWELVE), study("b", TWELVE, **difference))
    (found,) = analyze_survival(connection, "PFS").warnings
    assert warning in found
    assert analyze_survival(connection, "PFS", studies=["b"]).warnings == []


def test_pooling_studies_that_are_declared_to_overlap_warns():
    connection = marts(study("a", TWELVE), study("b", TWELVE), study("c", TWELVE))
    connection.execute("insert into study_overlaps values ('a', 'b'), ('b', 'a')")
    (found,) = analyze_survival(connection, "PFS").warnings
    assert found.startswith("a and b share patients")
    assert analyze_survival(connection, "PFS", studies=["a", "c"]).warnings == []


def test_pooled_assays_warn_only_when_tmb_is_the_split():
    exome, panel = (study(name, TWELVE, tmb_per_mb=TWELVE, tmb_assay=name) for name in ["exome", "panel"])
    connection = marts(exome, panel)
    (found,) = analyze_survival(connection, "PFS", split=ByField("tmb_per_mb")).warnings
    assert "2 assays" in found
    assert analyze_survival(connection, "PFS", split=ByGene("TP53")).warnings == []


def test_a_group_with_few_events_is_named():
    connection = marts(study("a", TWELVE, TP53=["mutated"] * 2 + ["wild_type"] * 10))
    (found,) = analyze_survival(connection, "PFS", split=ByGene("TP53")).warnings
    assert found.endswith("(under 10): Mutated has 2.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"endpoint": "pfs"}, "no endpoint 'pfs'. Did you mean 'PFS'"),
        ({"endpoint": "PFS", "studies": ["lungs"]}, "no study 'lungs'. Did you mean 'lung'"),
        ({"endpoint": "PFS", "split": ByGene("TP35")}, "gene named 'TP35'"),
        ({"endpoint": "PFS", "split": ByField("smokin")}, "Did you mean 'smoking'"),
    ],
)
def test_an_unknown_name_is_refused(arguments, message):
    with pytest.raises(OncohortError, match=message):
        analyze_survival(marts(study("lung", [1])), **arguments)


def test_the_first_studies_offered_are_real_and_alike():
    connection = marts(
        study("a", [1, 2]),
        study("b", [1, 2]),
        study("no_survival", [None] * 9),
        study("simulated", TWELVE, is_simulated=True),
        study("skin", [1, 2, 3], cancer_type="melanoma"),
    )
    assert choices.comparable_studies(connection) == ["a", "b"]


def test_the_real_studies_have_their_published_counts(real_workspace):
    with connect(real_workspace.root) as connection:
        rizvi = analyze_survival(connection, "PFS", studies=["nsclc_pd1_msk_2018"], split=ByGene("TP53"))
        titin = analyze_survival(connection, "PFS", studies=["nsclc_pd1_msk_2018"], split=ByGene("TTN"))
        mind = analyze_survival(connection, "OS", studies=["lung_msk_mind_2020"]).summary()
        pooled = analyze_survival(connection, "PFS")
    assert list(rizvi.summary()["n_persons"]) == [99, 141]
    assert rizvi.summary()["n_events"].sum() == 198
    assert titin.exclusions == {"TTN not profiled": 240}
    assert mind[["n_persons", "n_events"]].values.tolist() == [[246, 151]]
    assert pooled.exclusions["Another record of the same person"] == 240 + 75 + 247 - 539


def test_the_documented_example_runs(demo_workspace, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "dashboard.md").read_text(encoding="utf-8")
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))
    names = {}
    exec(manual.split("```python")[1].split("```")[0], names)
    assert names["chart"].title.text == "Progression-free survival by STK11"
