import numpy as np
import pytest

from tests.support.studies import MAF, Curated


def study(*patients):
    """Each patient is an ID, a sex and an age. All have the same two calls."""
    ids = [patient.split("|")[0] for patient in patients]
    calls = [f"{name}|{call}" for name in ids for call in ("TP53|Missense|p.A1B", "RB1|Nonsense|p.C2*")]
    return {"patients": ["PATIENT_ID|SEX|AGE", *patients], "mutations": [MAF, *calls]}


TINY = {
    "one": study("P-0000001|F|60", "P-0000002|M|70"),
    "two": study("P-0000001|F|61", "x|M|70", "y|M|50") | {"rules": {"overlaps": ["one", "absent"]}},
    "three": {"patients": ["PATIENT_ID", "x", "y"]},
}


def persons(curated, study_id):
    return curated.rows("patients", study_id, "patient_id, person_id, split_group")


def test_only_global_ids_join_studies_and_suspects_share_a_split_group(tmp_path):
    curated = Curated.of_tiny_studies(tmp_path, TINY)
    assert persons(curated, "two") == [
        ("P-0000001", "P-0000001", "P-0000001"),
        ("x", "two:x", "P-0000002"),
        ("y", "two:y", "two:y"),
    ]
    assert "x may be P-0000002 of one" in curated.issue("two", "suspected_duplicate")
    assert curated.rows("study_overlaps", "one", "other_study_id") == [("two",)]
    assert curated.rows("study_pairs", "one", "other_study_id, checked_by") == [
        ("three", None),
        ("two", "calls"),
    ]


def test_settings_link_suspects_and_named_patients_in_a_chain(tmp_path):
    linking = {"link_suspected_duplicates": True, "links": [["three:y", "two:x", "three:nobody"]]}
    curated = Curated.of_tiny_studies(tmp_path, TINY, persons=linking)
    assert persons(curated, "three") == [("x", "three:x", "three:x"), ("y", "P-0000002", "P-0000002")]
    assert "nobody" in curated.issue("three", "link_to_unknown_patient")


HEADER = "PATIENT_ID|SEX|AGE|ALBUMIN|TMB_NONSYNONYMOUS|OS_MONTHS|OS_STATUS"


def invented(seed, n):
    """Age, albumin, TMB and months of follow-up."""
    random = np.random.default_rng(seed)
    columns = random.normal(63, 10, n), random.normal(3.9, 0.4, n), *random.exponential([[8], [20]], (2, n))
    return np.column_stack(columns)


def clinical(values, row="{:.4f}|{:.1f}|{:.4f}|{:.4f}"):
    rows = (f"p{i}|{'FM'[i % 2]}|{row.format(*each)}|1:DECEASED" for i, each in enumerate(values))
    return {"patients": [HEADER, *rows]}


@pytest.fixture(scope="module")
def without_calls(tmp_path_factory):
    """The first 40 of `rounded` are those of `exact`, with ages cut off and ten with longer follow-up."""
    exact = invented(0, 300)
    again = np.vstack([exact[:40], invented(1, 160)])
    again[:, 0] = np.floor(again[:, 0])
    again[30:40, 3] += 7
    alike = clinical([[60, 4, 5, 12]] * 400)
    tiny = {
        "exact": clinical(exact),
        "rounded": clinical(again, "{:.0f}|{:.1f}|{:.1f}|{:.1f}"),
        "strangers": clinical(invented(2, 300)),
        "simulated": clinical(exact) | {"rules": {"simulated": True}},
        "alike": alike,
        "alike_too": alike,
        "bare": {"patients": ["PATIENT_ID|SEX", "a|F"]},
    }
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("persons"), tiny)


def pair(curated, study_id, other):
    columns = "checked_by, n_suspected, n_expected_false"
    (row,) = curated.rows("study_pairs", study_id, columns, f"other_study_id = '{other}'")
    return row


def test_rare_values_find_a_person_despite_rounding(without_calls):
    columns = "patient_id, other_patient_id, evidence, n_identical_calls"
    found = without_calls.rows("suspected_duplicates", "exact", columns, "other_study_id = 'rounded'")
    assert {(f"p{i}", f"p{i}", "clinical values", 0) for i in range(30)} <= set(found)
    assert sum(one != other for one, other, *_ in found) <= 0.1 * len(found)
    checked_by, n_suspected, n_expected_false = pair(without_calls, "exact", "rounded")
    assert (checked_by, n_suspected) == ("clinical values", len(found))
    assert n_expected_false <= 0.1 * len(found)
    assert ("p0", "rounded:p0", "exact:p0") in persons(without_calls, "rounded")
    assert "p0 may be p0 of rounded: same age, and other" in without_calls.issue(
        "exact", "suspected_duplicate"
    )


def test_strangers_are_checked_and_not_suspected(without_calls):
    checked_by, n_suspected, _ = pair(without_calls, "exact", "strangers")
    assert checked_by == "clinical values" and n_suspected <= 1


def test_a_simulated_patient_is_never_a_real_one(without_calls):
    assert pair(without_calls, "exact", "simulated") == ("not needed", 0, None)


@pytest.mark.parametrize("studies", [("alike", "alike_too"), ("bare", "exact")])
def test_values_that_are_common_or_absent_cannot_be_checked(without_calls, studies):
    assert pair(without_calls, *studies) == (None, 0, None)


def test_real_cohorts_without_calls(shared, tmp_path):
    paths = {
        "mind": ("cbioportal", "cbioportal/lung_msk_mind_2020.tar.gz"),
        "samstein": ("cbioportal", "cbioportal/tmb_mskcc_2018"),
        "ucla": ("cbioportal", "cbioportal/skcm_ucla_2016.tar.gz"),
        "chowell": ("table", "tables/chowell_2021.csv"),
        "untreated": ("table", "immunotherapy/msk_untreated/MSK_nonICB.tsv"),
    }
    entries = {
        study_id: {"source": source, "path": str(shared / "data" / path)}
        for study_id, (source, path) in paths.items()
    }
    curated = Curated(tmp_path, entries)
    groups = {study_id: [group for *_, group in persons(curated, study_id)] for study_id in paths}
    assert sum(group in groups["chowell"] for group in groups["mind"]) >= 50
    for unrelated in ("ucla", "untreated"):
        others = {group for study_id in paths.keys() - {unrelated} for group in groups[study_id]}
        assert len(others.intersection(groups[unrelated])) <= 2
    assert pair(curated, "mind", "samstein")[0] == "IDs"
    assert pair(curated, "chowell", "samstein")[0] is None
