import subprocess
import sys

import pandas as pd
import pytest

from oncohort.analytics.models.patient.features import derive_features
from tests.analytics.models.marts import QUICK_TAN


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({}, {}),
        ({"age_years": 64.9}, {"age_under_65": True}),
        ({"age_years": 65}, {"age_under_65": False}),
        ({"age_years": 65, "age_bound": "<"}, {"age_under_65": True}),
        ({"age_years": 65, "age_bound": "<="}, {}),
        ({"age_years": 70, "age_bound": "<"}, {}),
        ({"age_years": 60, "age_bound": ">"}, {}),
        ({"age_years": 65, "age_bound": ">="}, {"age_under_65": False}),
        ({"age_years": None, "sex": None, "smoking": pd.NA}, {}),
        ({"sex": "male", "smoking": "former"}, {"sex": "male", "ever_smoked": True}),
        ({"smoking": "never", "histology": "squamous"}, {"ever_smoked": False, "squamous": True}),
        ({"histology": "adenocarcinoma"}, {"squamous": False}),
        ({"histology": "nos"}, {}),
        ({"histology": "adenosquamous"}, {}),
        ({"TP53": "mutated", "KRAS": "wild_type", "ALK": "not_profiled"}, {"TP53": True, "KRAS": False}),
    ],
)
def test_what_is_known_of_a_record(record, expected):
    assert derive_features(pd.DataFrame([record]), QUICK_TAN.features).iloc[0].dropna().to_dict() == expected


def test_the_settings_load_without_the_heavy_libraries():
    script = (
        "import sys, oncohort.orchestration.settings.schema; print({'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_bound_is_not_taken_for_the_score():
    scores = {"pdl1_percent": [1, 1], "pdl1_bound": [">=", None], "pdl1_category": "low"}
    assert derive_features(pd.DataFrame(scores), ["pdl1_percent"])["pdl1_percent"].to_list() == [15, 1]
