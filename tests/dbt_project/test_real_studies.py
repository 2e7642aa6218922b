import pytest

from oncohort.analytics import connect
from tests.support.cli import rows
from tests.support.studies import Curated

RIZVI, HELLMANN, MIND = (
    f"study_id = '{name}'" for name in ("nsclc_pd1_msk_2018", "nsclc_mskcc_2018", "lung_msk_mind_2020")
)

OTHER_STUDIES = {
    "luad_mskcc_2015": ("luad_mskcc_2015", 34, 34),
    "tmb_mskcc_2018": ("tmb_mskcc_2018", 1661, 1661),
    "skcm_ucla_2016": ("skcm_ucla_2016.tar.gz", 38, 37),
    "lgg_ucsf_2014": ("lgg_ucsf_2014", 23, 22),
    "study_es_0": ("study_es_0", 841, 808),
}


@pytest.mark.parametrize(
    ("rows_of", "expected"),
    [
        (f"patients where {RIZVI}", 240),
        (f"patients where {HELLMANN}", 75),
        (f"patients where {MIND}", 247),
        ("(select distinct person_id from patients)", 539),
        (f"mutations where {RIZVI}", 2517),
        (f"gene_status where {RIZVI} and gene = 'TP53' and status = 'mutated'", 141),
        (f"gene_status where {RIZVI} and gene = 'KMT2C' and status = 'mutated'", 25),
        (f"gene_status where {RIZVI} and gene = 'TTN' and status = 'not_profiled'", 240),
        (f"ici_outcomes where {RIZVI} and durable_benefit", 69),
        (f"ici_outcomes where {RIZVI} and not durable_benefit", 158),
        (f"ici_outcomes where {RIZVI} and durable_benefit is null", 13),
        (f"survival where {RIZVI} and endpoint = 'PFS' and event", 198),
        (f"patients where {HELLMANN} and histology = 'squamous'", 16),
        (f"gene_status where {HELLMANN} and gene = 'ALK' and status = 'not_profiled'", 75),
        (f"data_issues where {HELLMANN} and kind = 'suspected_duplicate'", 6),
        (f"survival where {MIND} and endpoint = 'OS'", 246),
        (f"survival where {MIND} and endpoint = 'OS' and event", 151),
        (
            """ici_outcomes anti join (from predictions where model = 'tan_evidence' and is_held_out)
            using (study_id, patient_id) where durable_benefit is not null""",
            0,
        ),
    ],
)
def test_published_counts(real_workspace, rows_of, expected):
    with connect(real_workspace.root) as connection:
        assert connection.execute(f"select count(*) from {rows_of}").fetchone() == (expected,)


def test_predict_answers(real_workspace):
    (row,) = rows(real_workspace, "predict", "tan_evidence", "TP53=mutated", "STK11=mutated")
    assert 0 < row["probability"] < 1 and not row["is_simulated"]


def test_the_other_studies_load(shared, tmp_path):
    entries = {
        study_id: {"source": "cbioportal", "path": str(shared / "data" / "cbioportal" / name)}
        for study_id, (name, _, _) in OTHER_STUDIES.items()
    }
    curated = Curated(tmp_path, entries)
    for study_id, (_, n_patients, n_outcomes) in OTHER_STUDIES.items():
        assert curated.value("patient_records", study_id, "count(*)") == n_patients
        assert curated.value("survival", study_id, "count(*)") == n_outcomes
    assert "data_mutations.txt" in curated.issue("tmb_mskcc_2018", "missing_file")
    assert curated.value("samples", "luad_mskcc_2015", "count(pdl1_category)") == 30
    assert "DFS" in curated.issue("study_es_0", "times_only_for_censored")
    for table in ("copy_number", "segments", "structural_variants", "expression", "case_lists"):
        assert curated.value(table, "study_es_0", "count(*)") > 0
    assert curated.value("timeline", "lgg_ucsf_2014", "count(*)") > 0
