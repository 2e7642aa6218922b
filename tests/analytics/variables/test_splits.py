import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.cohorts import Cohort, Ids
from oncohort.analytics.survival import analyze_survival
from oncohort.analytics.variables import (
    AtValues,
    ByAttribute,
    ByCohorts,
    ByExpression,
    ByField,
    ByGene,
    ByPrediction,
    Crossed,
    Quantiles,
    choices,
)
from tests.analytics.marts import marts, of, study


def sizes(connection, split, cut=None):
    curves = analyze_survival(connection, "PFS", split=split, cut=cut).curves
    return {group: curve.n_persons for group, curve in curves.items()}


def with_attribute(values, numbers=None):
    connection = marts(study("a", [1] * len(values)))
    rows = zip([f"a-{n}" for n in range(len(values))], values, numbers or [None] * len(values), strict=True)
    insert = "insert into clinical_attributes values ('a', ?, null, 'SITE', 'Site', ?, ?, null)"
    return connection.executemany(insert, list(rows))


def test_the_median_is_taken_among_the_persons_on_the_curves():
    connection = marts(study("a", [1, 1, 1, None, None], age_years=[50, 60, 70, 90, 90]))
    assert sizes(connection, ByField("age_years")) == {"≤ 60 years": 2, "> 60 years": 1}


def test_a_bound_counts_only_where_it_decides_the_side():
    ages = {"age_years": [18, 40, 60, 60, 60, 70, 89], "age_bound": ["<", ">", None, ">", ">=", "<", ">"]}
    analysis = analyze_survival(marts(study("a", [1] * 7, **ages)), "PFS", split=ByField("age_years"))
    groups = analysis.persons.groupby("group")["patient_id"].agg(list).to_dict()
    assert groups == {"≤ 60 years": ["a-0", "a-2"], "> 60 years": ["a-3", "a-6"]}
    assert analysis.exclusions == {"Age unknown": 3}


def test_studies_that_differ_in_detail_share_the_coarser_groups():
    connection = marts(
        study("a", [1] * 3, smoking=["never", "former", "current"], histology="adenocarcinoma"),
        study("b", [1] * 3, smoking="ever", histology=["non_squamous", "squamous", "nos"]),
    )
    assert sizes(connection, ByField("smoking")) == {"Never smoked": 1, "Ever smoked": 5}
    assert sizes(connection, ByField("histology")) == {"Non-squamous": 4, "Squamous": 1}


def test_the_rarest_of_many_values_share_one_group():
    found = sizes(with_attribute([*"abcde" * 2, *"fgh"]), ByAttribute("SITE"))
    assert found == {**dict.fromkeys("abcde", 2), "All others": 3}


def test_a_numeric_attribute_is_cut_and_its_stray_text_is_unknown():
    connection = with_attribute([*"1234567", "10PY"], [*range(1, 8), None])
    assert sizes(connection, ByAttribute("SITE")) == {"≤ 4": 4, "> 4": 3}


def test_a_sample_attribute_is_the_index_samples():
    connection = marts(study("a", [1]))
    insert = "insert into clinical_attributes values ('a', 'a-0', ?, 'SITE', 'Site', ?, null, null)"
    connection.executemany(insert, [("A later sample", "Liver"), ("a-0", "Lung")])
    assert sizes(connection, ByAttribute("SITE")) == {"Lung": 1}


@pytest.mark.parametrize(
    ("ages", "cut", "expected"),
    [
        (range(1, 8), Quantiles(3), {"≤ 3 years": 3, "> 3 and ≤ 5 years": 2, "> 5 years": 2}),
        ([0, 0, 0, 0, 0, 0, 9], Quantiles(4), {"≤ 0 years": 6, "> 0 years": 1}),
        ([64, 65, 66], AtValues(65), {"< 65 years": 1, "≥ 65 years": 2}),
        ([1, 50, 90], AtValues(80, 2.5), {"< 2.5 years": 1, "≥ 2.5 and < 80 years": 1, "≥ 80 years": 1}),
    ],
)
def test_cuts_of_a_number(ages, cut, expected):
    assert sizes(marts(study("a", [1] * len(ages), age_years=ages)), ByField("age_years"), cut) == expected


@pytest.mark.parametrize("cut", [AtValues, lambda: AtValues(float("nan")), lambda: Quantiles(1)])
def test_an_unusable_cut_is_refused(cut):
    with pytest.raises(OncohortError, match="cut"):
        cut()


def test_two_genes_cross_and_each_gap_keeps_its_reason():
    genes = {"TP53": ["mutated", "mutated", "not_profiled", "mutated"]}
    genes["KRAS"] = ["mutated", "wild_type", "mutated", "not_profiled"]
    split = Crossed(ByGene("TP53"), ByGene("KRAS"))
    analysis = analyze_survival(marts(study("a", [1] * 4, **genes)), "PFS", split=split)
    assert list(analysis.persons["group"]) == ["TP53 mutated, KRAS mutated", "TP53 mutated, KRAS wild type"]
    assert analysis.exclusions == {"TP53 not profiled": 1, "KRAS not profiled": 1}


@pytest.mark.parametrize(
    ("overlap", "expected", "n_left_out"),
    [
        ("exclude", {"x": 2, "y": 1}, 2),
        ("separate", {"x": 2, "y": 1, "In several cohorts": 1}, 1),
        ("first", {"x": 3, "y": 1}, 1),
    ],
)
def test_a_person_in_two_cohorts_is_shown_and_never_counted_twice(overlap, expected, n_left_out):
    x, y = Cohort([Ids(["a-0", "a-1", "a-2"])], name="x"), Cohort([Ids(["a-2", "a-3"])], name="y")
    analysis = analyze_survival(marts(study("a", [1] * 5)), "PFS", split=ByCohorts([x, y], overlap))
    assert {group: curve.n_persons for group, curve in analysis.curves.items()} == expected
    assert analysis.split.overlaps == {("x", "y"): 1}
    assert sum(analysis.exclusions.values()) == n_left_out


def test_one_cohort_is_set_against_the_rest_by_any_of_a_persons_records():
    connection = marts(study("a", [9, 9], person_id=list("pq")), study("b", [1], person_id="p"))
    assert sizes(connection, ByCohorts([Cohort(of("b").steps, name="B")])) == {"Not in B": 1, "B": 1}


def test_expression_is_cut_within_each_study_whatever_its_scale():
    connection = marts(study("a", [1] * 4, CD8A=[1, 2, 3, 4]), study("b", [1] * 4, CD8A=[100, 200, 300, 400]))
    persons = analyze_survival(connection, "PFS", split=ByExpression("cd8a")).persons
    assert list(persons["group"].cat.codes) == [0, 0, 1, 1] * 2


@pytest.fixture
def demo(demo_workspace):
    with connect(demo_workspace.root) as connection:
        yield connection


def test_the_demo_shows_the_planted_benefit_of_a_high_tmb(demo):
    analysis = analyze_survival(demo, "PFS", split=ByField("tmb_per_mb"))
    low, high = analysis.curves.values()
    assert low.median.value < high.median.value
    assert analysis.log_rank.p < 0.01


def test_predicted_groups_are_the_named_models(demo):
    persons = analyze_survival(demo, "PFS", split=ByPrediction("tan_evidence")).persons
    predictions = demo.execute("from predictions where model = 'tan_evidence'").df()
    scored = persons.merge(predictions, on=["study_id", "patient_id"])
    assert len(scored) == len(persons) > 500
    assert list(scored["group"] == "More likely") == list(scored["is_predicted_positive"])


def test_every_field_of_the_demo_accounts_for_every_record(demo):
    (n_records,) = demo.execute("select count(*) from patients").fetchone()
    for column in choices.fields(demo):
        analysis = analyze_survival(demo, "PFS", split=ByField(column))
        assert analysis.curves, column
        assert analysis.summary()["n_persons"].sum() + sum(analysis.exclusions.values()) == n_records


def test_an_endpoints_own_columns_are_not_offered_as_splits(demo):
    offered = choices.attributes(demo)
    assert "SMOKING_STATUS" in offered
    assert not {"PFS_MONTHS", "PFS_STATUS", "OS_STATUS"} & set(offered)


def test_a_model_that_is_not_trained_is_refused(demo):
    with pytest.raises(OncohortError, match="no trained model named 'tan'"):
        analyze_survival(demo, "PFS", split=ByPrediction("tan"))
