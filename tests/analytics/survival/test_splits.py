import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.survival import (
    ByAttribute,
    ByField,
    ByPrediction,
    analyze_survival,
    choices,
)
from tests.analytics.survival.marts import marts, study


def sizes(connection, split):
    curves = analyze_survival(connection, "PFS", split=split).curves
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
    scored = persons.merge(demo.execute("from predictions where model = 'tan_evidence'").df())
    assert len(scored) == len(persons) > 500
    assert list(scored["group"] == "More likely") == list(scored["is_predicted_positive"])


def test_every_field_of_the_demo_accounts_for_every_record(demo):
    studies = [study_id for (study_id,) in demo.execute("select study_id from studies").fetchall()]
    (n_records,) = demo.execute("select count(*) from patients").fetchone()
    for column in choices.fields(demo, studies):
        analysis = analyze_survival(demo, "PFS", split=ByField(column))
        assert analysis.curves, column
        assert analysis.summary()["n_persons"].sum() + sum(analysis.exclusions.values()) == n_records


def test_an_endpoints_own_columns_are_not_offered_as_splits(demo):
    offered = choices.attributes(demo, choices.comparable_studies(demo))
    assert "SMOKING_STATUS" in offered
    assert not {"PFS_MONTHS", "PFS_STATUS", "OS_STATUS"} & set(offered)


def test_a_model_that_is_not_trained_is_refused(demo):
    with pytest.raises(OncohortError, match="no trained model named 'tan'"):
        analyze_survival(demo, "PFS", split=ByPrediction("tan"))
