"""An interferon-gamma score in two immunotherapy cohorts, with no reference loaded."""

import pandas as pd
import pytest

from oncohort.analytics.exploration.explorer import Exploration
from tests.support.studies import Curated

TABLES = (
    "patient_records survival clinical_attributes expression expression_features expression_scales gene_sets "
    "reference_versions study_overlaps study_pairs"
)
SCORE = "score:interferon_gamma"


@pytest.fixture(scope="module")
def everyone(shared, tmp_path_factory):
    data, root = shared / "data", tmp_path_factory.mktemp("ici")
    wide = str(data / "immunotherapy" / "imvigor210" / "clinical_expression_mutations.tsv.gz")
    # Only the clinical columns, as 1,500 more attributes would take long to curate.
    pd.read_csv(wide, sep="\t", usecols=range(23)).to_csv(root / "clinical.csv", index=False)
    entries = {
        "GSE78220": {
            "source": "geo",
            "path": str(next(data.glob("geo/series/*/GSE78220"))),
            "expression": str(data / "expression" / "GSE78220_log2_fpkm.tsv.gz"),
        },
        "imvigor210": {
            "source": "table",
            "path": "clinical.csv",
            "expression": wide,
            "expression_prefix": "gep_",
            "immunotherapy": True,
            "columns": {"sample_id": "sample_id_gep", "patient_id": "ANONPT_ID", "os_months": "os"},
            "values": {"os_status": {"1": "event", "0": "censored"}},
        },
    }
    return Exploration(Curated(root, entries).connection_with(*TABLES.split()))


def test_a_high_score_goes_with_survival_and_response_in_imvigor210(everyone):
    cohort = everyone.where(study_id="imvigor210")
    survival = cohort.survival("OS", by=SCORE)
    assert survival.n_persons == 347 and survival.table["upper"].item() < 1
    assert "5 of 6 genes in imvigor210" in " ".join(survival.warnings)
    assert cohort.table1("objective_response", [SCORE]).table["p_value"].min() < 0.001
    medians = cohort.frame([SCORE, "objective_response"]).table.groupby("objective_response")[SCORE].median()
    assert medians[True] > medians[False]


def test_it_goes_with_neither_in_gse78220(everyone):
    cohort = everyone.where(study_id="GSE78220")
    survival = cohort.survival("OS", by=SCORE)
    assert survival.n_persons == 26 and survival.table["lower"].item() < 1 < survival.table["upper"].item()
    response = cohort.table1("objective_response", [SCORE])
    assert response.n_persons == 27 and response.table["p_value"].min() > 0.05
