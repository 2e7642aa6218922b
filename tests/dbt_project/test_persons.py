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


def test_settings_link_suspects_and_named_patients_in_a_chain(tmp_path):
    linking = {"link_suspected_duplicates": True, "links": [["three:y", "two:x", "three:nobody"]]}
    curated = Curated.of_tiny_studies(tmp_path, TINY, persons=linking)
    assert persons(curated, "three") == [("x", "three:x", "three:x"), ("y", "P-0000002", "P-0000002")]
    assert "nobody" in curated.issue("three", "link_to_unknown_patient")
