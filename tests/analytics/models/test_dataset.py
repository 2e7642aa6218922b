import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts.records import one_per_person, patient_records
from oncohort.analytics.models.patient.dataset import load_dataset
from tests.analytics.models.marts import GENES, QUICK_TAN, marts, spec_of, study


def test_a_gene_is_null_unless_it_was_profiled():
    records = study("a", 4, TP53=["mutated", "wild_type", "not_profiled", "mutated"])
    records.loc[3, "sample_id"] = None
    found = patient_records(marts(records), ["TP53", "NOT_A_GENE"])
    assert found["TP53"].fillna("unknown").tolist() == ["mutated", "wild_type", "unknown", "unknown"]
    assert found["NOT_A_GENE"].isna().all()


def test_a_person_is_their_record_with_a_known_outcome_then_the_longest_follow_up():
    frame = pd.DataFrame(
        [
            ("p", "a", False, 30.0),
            ("p", "b", True, 1.0),
            ("q", "a", True, None),
            ("q", "b", True, 2.0),
            ("q", "c", True, 1.0),
            ("r", "b", True, 5.0),
            ("r", "a", True, 5.0),
        ],
        columns=["person_id", "study_id", "known", "follow_up_months"],
    ).assign(patient_id="1")
    assert one_per_person(frame, frame["known"]).index.tolist() == [1, 3, 6]


def test_every_record_is_learned_from_or_excluded_for_one_reason():
    first = study("a", 40)
    dataset = load_dataset(
        marts(
            first,
            first.head(1).assign(study_id="again"),
            study("demo", 2, is_simulated=True),
            study("melanoma", 3, cancer_type="melanoma"),
            study("surgery", 4, is_immunotherapy=False),
            study("unlabelled", 5, durable_benefit=pd.NA),
            study("untyped", 6, cancer_type=None),
        ),
        QUICK_TAN,
    )
    assert len(dataset.training) == 40
    assert not dataset.is_simulated
    assert dataset.exclusions.to_numpy().tolist() == [
        ["again", "the same person as another record", 1],
        ["demo", "simulated, while real patients exist", 2],
        ["melanoma", "another cancer type", 3],
        ["surgery", "not known to have had immunotherapy", 4],
        ["unlabelled", "outcome unknown", 5],
        ["untyped", "cancer type unknown", 6],
    ]
    assert set(dataset.records["study_id"]) == {"a", "again", "demo", "surgery", "unlabelled"}


def test_a_model_of_simulated_patients_scores_no_real_ones():
    connection = marts(study("demo", is_simulated=True), study("surgery", is_immunotherapy=False))
    dataset = load_dataset(connection, QUICK_TAN)
    assert dataset.is_simulated
    assert set(dataset.records["study_id"]) == {"demo"}


def test_the_fingerprint_follows_the_data_and_not_its_order():
    def fingerprint(records):
        return load_dataset(marts(records), QUICK_TAN).fingerprint()

    records = study("a")
    assert fingerprint(records[::-1]) == fingerprint(records)
    for change in [{"KRAS": "not_profiled"}, {"tmb_per_mb": 1.0}, {"durable_benefit": True}]:
        assert fingerprint(records.assign(**change)) != fingerprint(records)


def test_unprofiled_genes_are_unknown_unless_taken_for_wild_type():
    connection = marts(study("a", 40, KRAS="not_profiled"))
    assert load_dataset(connection, QUICK_TAN).features["KRAS"].isna().all()
    as_the_paper = spec_of("tan_evidence", unprofiled_as_wild_type=True)
    assert (load_dataset(connection, as_the_paper).features["KRAS"] == 0).all()


def test_survival_at_a_time_is_unknown_for_those_censored_before_it():
    connection = marts(study("a", 5))
    connection.execute("""
        create or replace view survival as select 'a' as study_id, 'OS' as endpoint, * from (values
            ('a-0000', 3, true), ('a-0001', 3, false), ('a-0002', 12, false), ('a-0003', 20, true)
        ) as given(patient_id, months, event)
    """)
    dataset = load_dataset(connection, spec_of("tan_evidence", outcome="os_12_months"))
    assert dataset.records["outcome"].tolist() == [False, pd.NA, True, True, pd.NA]


def test_a_studys_own_columns_as_features_and_outcome():
    connection = marts(study("a", 3))
    connection.execute("""
        create table clinical_attributes as select 'a' as study_id, null::varchar as sample_id, * from (values
            ('a-0000', 'Rash', 'Severe', null), ('a-0001', 'Rash', 'mild', null),
            ('a-0001', 'LDH (U/L)', '250', 250)
        ) as given(patient_id, attribute, value, numeric_value)
    """)
    own = {"kind": "logistic", "outcome": "attribute:rash", "positive": ["severe"]}
    dataset = load_dataset(connection, spec_of("own", **own, features=["attribute:LDH (U/L)"]))
    assert dataset.records["outcome"].tolist() == [True, False, pd.NA]
    assert dataset.features["attribute:LDH_U_L"].dropna().tolist() == [250]
    with pytest.raises(OncohortError, match="Did you mean 'Rash'"):
        load_dataset(connection, spec_of("own", **own, features=["attribute:rsh"]))


def test_filters_in_the_settings_narrow_who_is_learned_from():
    records = study("a", 40, age_years=range(45, 85))
    dataset = load_dataset(marts(records), spec_of("tan_evidence", where=["age_years >= 75"]))
    assert len(dataset.training) == 10
    assert dataset.exclusions.to_numpy().tolist() == [["a", "not in the cohort", 30]]


def test_patients_without_genes_or_without_any_input_are_left_out_with_a_reason():
    no_genes = study("no_genes", 50, **dict.fromkeys(GENES, "not_profiled"))
    blank = no_genes.assign(study_id="blank", tmb_per_mb=None, pdl1_percent=None, smoking=None).head(7)
    blank[["person_id", "split_group"]] += "?"
    connection = marts(study("a"), no_genes, blank)
    for name in ["tan_evidence", "nb_frequency"]:
        dataset = load_dataset(connection, spec_of(name))
        assert set(dataset.training["study_id"]) == {"a"}
        assert set(dataset.exclusions["reason"]) == {"none of its genes profiled"}
    exclusions = load_dataset(connection, spec_of("ici_benefit")).exclusions
    assert exclusions.to_numpy().tolist() == [["blank", "no input known", 7]]
