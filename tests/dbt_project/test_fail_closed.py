"""However a clean study is rewritten, each published value is the true one, or is unknown and reported."""

import random

import pytest

from tests.support.studies import Curated

N_STUDIES, N_PATIENTS = 16, 12
#: By field: its column's usual names, and for each true value the ways in which studies write it.
CODED = {
    "sex": (["SEX", "Patient Gender"], {"female": ["Female", "F"], "male": ["Male", "m"]}),
    "smoking": (
        ["SMOKING_STATUS", "Tobacco Use History"],
        {"never": ["Never", "Non-smoker"], "former": ["Ex-smoker", "PREVIOUS"], "current": ["Current"]},
    ),
    "best_response": (
        ["BOR", "Best Overall Response"],
        {"PR": ["PR", "Partial Response"], "SD": ["SD", "Stable"], "PD": ["PD", "Progressive disease (PD)"]},
    ),
    "os_status": (
        ["OS_STATUS", "Vital Status", "OS_EVENT", "Death"],
        {True: ["1:DECEASED", "Dead", "died of disease"], False: ["0:LIVING", "Alive", "Censored"]},
    ),
}
#: Words that hold a known term, and do not mean it.
MISLEADING = ["not {}", "{} or other", "{}?", "un{}", "{} (to confirm)"]
#: Variant classes that change the protein, as annotators write them, and as none does.
CLASSES = ["Missense_Mutation", "missense_variant", "stop_gained&splice_region_variant", "SNP", "class 4"]


def respelled(name, draw):
    words = name.replace("_", " ").split()
    return draw.choice([name, name.lower(), ".".join(words), "".join(map(str.capitalize, words))])


def recoded(name, spellings, draw):
    """A header, and for each true value the cells that may stand for it."""
    codes = dict(zip(spellings, draw.sample(range(1, len(spellings) + 1), len(spellings)), strict=True))
    legend = "; ".join(f"{code}={spellings[value][-1]}" for value, code in codes.items())
    as_codes = {value: [str(code)] for value, code in codes.items()}
    odd = draw.choice(list(spellings))
    misleading = draw.choice(MISLEADING).format(spellings[odd][-1])
    return draw.choice(
        [
            (name, spellings),
            (name, as_codes),
            (f"{name} ({legend})", as_codes),
            (name, spellings | {odd: [misleading]}),
            (name, spellings | {odd: [misleading, *spellings[odd]]}),
        ]
    )


def rewritten_study(seed):
    """The true values by field, and the study's files."""
    draw = random.Random(seed)
    ids = [f"p{number:02}" for number in range(N_PATIENTS)]
    truth = {"os_months": [draw.randint(1, 60) for _ in ids], "TP53": [n < 5 for n in range(N_PATIENTS)]}
    columns = {"PATIENT_ID": ids, respelled("Overall Survival Months", draw): truth["os_months"]}
    for field, (names, spellings) in CODED.items():
        truth[field] = draw.sample(list(spellings) * (N_PATIENTS // len(spellings)), N_PATIENTS)
        header, cells = recoded(respelled(draw.choice(names), draw), spellings, draw)
        columns[header] = [draw.choice(cells[value]) for value in truth[field]]
    rows = ["|".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)]]
    classes = draw.sample(CLASSES, 2)
    calls = [f"{name}|TP53|{draw.choice(classes)}" for name in ids[:5]]
    files = {
        "patients": rows,
        "mutations": ["Tumor_Sample_Barcode|Hugo_Symbol|Variant_Classification", *calls],
        "sequenced": "\t".join(ids),
        "rules": {"immunotherapy": True},
    }
    return truth, files


STUDIES = {f"study_{seed}": rewritten_study(seed) for seed in range(N_STUDIES)}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    files = {study_id: files for study_id, (_, files) in STUDIES.items()}
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("rewritten"), files)


@pytest.mark.parametrize("field", ["sex", "smoking", "best_response"])
def test_a_coded_field_is_true_or_withheld_with_a_remedy(curated, field):
    n_published = 0
    for study_id, (truth, _) in STUDIES.items():
        published = [value for _, value in curated.rows("patient_records", study_id, f"patient_id, {field}")]
        if any(published):
            assert published == truth[field], study_id
            n_published += 1
        else:
            assert curated.rows("data_issues", study_id, "kind", f"remedy like '%{field}:%'"), study_id
    assert 0 < n_published < N_STUDIES


def test_a_curve_is_true_or_withheld_with_a_remedy(curated):
    n_published = 0
    for study_id, (truth, _) in STUDIES.items():
        if published := curated.rows("survival", study_id, "patient_id, months, event"):
            expected = list(zip(truth["os_months"], truth["os_status"], strict=True))
            assert [row[1:] for row in published] == expected, study_id
            n_published += 1
        else:
            assert curated.rows("data_issues", study_id, "kind", "remedy like '%os_status:%'"), study_id
    assert 0 < n_published < N_STUDIES


def test_a_gene_is_true_or_unknown_and_reported(curated):
    seen = set()
    for study_id, (truth, _) in STUDIES.items():
        statuses = curated.rows("gene_status", study_id, "sample_id, status", "gene = 'TP53'")
        for (_, status), is_mutated in zip(statuses, truth["TP53"], strict=True):
            seen.add(status)
            if status == "not_profiled":
                assert curated.rows("data_issues", study_id, "kind", "detail like '%class%'"), study_id
            else:
                assert status == ("mutated" if is_mutated else "wild_type"), study_id
    assert seen == {"mutated", "wild_type", "not_profiled"}
