"""Who is on the curves, and what the reader is warned of."""

import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.survival import analyze_survival
from oncohort.analytics.variables import ByField, ByGene
from tests.analytics.marts import marts, of, study

TWELVE = list(range(1, 13))


def test_a_person_counts_once_by_known_endpoint_then_longest_follow_up():
    first = study("a", [None, 9, 2], person_id=list("pqr"))
    second = study("b", [1, 3, 8], person_id=list("pqr"))
    analysis = analyze_survival(marts(first, second), "PFS")
    assert list(analysis.persons["patient_id"]) == ["a-1", "b-0", "b-2"]
    assert analysis.exclusions == {"Another record of the same person": 3}


def test_a_record_in_a_study_that_is_not_chosen_displaces_nobody():
    connection = marts(study("a", [2], person_id="p"), study("b", [8], person_id="p"))
    assert list(analyze_survival(connection, "PFS", cohort=of("a")).persons["months"]) == [2]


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
    analysis = analyze_survival(connection, "PFS", cohort=of("b"), split=split)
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
    assert analyze_survival(connection, "PFS", cohort=of("b")).warnings == []


def test_pooling_studies_that_are_declared_to_overlap_warns():
    connection = marts(study("a", TWELVE), study("b", TWELVE), study("c", TWELVE))
    connection.execute("insert into study_overlaps values ('a', 'b'), ('b', 'a')")
    (found,) = analyze_survival(connection, "PFS").warnings
    assert found.startswith("a and b share patients")
    assert analyze_survival(connection, "PFS", cohort=of("a", "c")).warnings == []


def test_pooling_studies_that_cannot_be_checked_for_shared_patients_warns():
    connection = marts(study("a", TWELVE), study("b", TWELVE), study("c", TWELVE))
    connection.execute("insert into study_pairs values ('a', 'b', null), ('a', 'c', 'IDs'), ('b', 'c', null)")
    (found,) = analyze_survival(connection, "PFS").warnings
    assert found.endswith("a person may count twice: a and b; b and c.")
    assert analyze_survival(connection, "PFS", cohort=of("a", "c")).warnings == []
    connection.execute("drop table study_pairs")
    (found,) = analyze_survival(connection, "PFS").warnings
    assert "does not record which studies were checked" in found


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
        ({"endpoint": "PFS", "split": ByGene("TP35")}, "gene named 'TP35'"),
        ({"endpoint": "PFS", "split": ByField("smokin")}, "Did you mean 'smoking'"),
    ],
)
def test_an_unknown_name_is_refused(arguments, message):
    with pytest.raises(OncohortError, match=message):
        analyze_survival(marts(study("lung", [1])), **arguments)


def test_selecting_or_splitting_on_a_response_warns():
    connection = marts(study("a", TWELVE, durable_benefit=True))
    responders = Cohort([Field("durable_benefit", "true")])
    (selected,) = analyze_survival(connection, "PFS", cohort=responders).warnings
    (split,) = analyze_survival(connection, "PFS", split=ByField("durable_benefit")).warnings
    assert "selected on something learned during follow-up" in selected
    assert split.endswith("Set a landmark by which it was known.")


def test_the_real_studies_have_their_published_counts(real_workspace):
    with connect(real_workspace.root) as connection:
        rizvi = analyze_survival(connection, "PFS", cohort=of("nsclc_pd1_msk_2018"), split=ByGene("TP53"))
        titin = analyze_survival(connection, "PFS", cohort=of("nsclc_pd1_msk_2018"), split=ByGene("TTN"))
        mind = analyze_survival(connection, "OS", cohort=of("lung_msk_mind_2020")).summary()
        pooled = analyze_survival(connection, "PFS")
    assert list(rizvi.summary()["n_persons"]) == [99, 141]
    assert rizvi.summary()["n_events"].sum() == 198
    assert titin.exclusions == {"TTN not profiled": 240}
    assert mind[["n_persons", "n_events"]].values.tolist() == [[246, 151]]
    assert pooled.exclusions["Another record of the same person"] == 240 + 75 + 247 - 539
