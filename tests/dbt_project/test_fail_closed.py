"""However a clean study is rewritten, each published value is the true one, or is unknown and reported."""

import random

import pytest

from tests.support.studies import Curated

N_STUDIES, N_PATIENTS = 40, 12
IDS = [f"p{number:02}" for number in range(N_PATIENTS)]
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
#: Status columns of 0 and 1, with the code of a death. The last two names do not tell it.
BINARY_STATUSES = [("OS_EVENT", 1), ("OS CNSR", 0), ("Alive", 0), ("OS censor", 1), ("OS censor", 0)]
#: Names of the time, with its units in a month. The last does not tell them.
TIMES = [("Overall Survival Months", 1), ("OS days", 30.4375), ("OS years", 1 / 12), ("OS time", 30.4375)]
#: Words that hold a known term, and do not mean it.
MISLEADING = ["not {}", "{} or other", "{}?", "un{}", "{} (to confirm)"]
#: By whether a call changes the protein: its class as annotators write it, and as none does.
CLASSES = {
    True: [
        "Missense_Mutation",
        "stop_gained&splice_region_variant",
        "splicing",
        "SNP",
        "intron_variant&class 4",
    ],
    False: ["Silent", "splice_region_variant&intron_variant", "synonymous SNV", "not missense"],
}


def respelled(name, draw):
    words = name.replace("_", " ").split()
    return draw.choice([name, name.lower(), ".".join(words), "".join(map(str.capitalize, words))])


def recoded(name, spellings, draw):
    """A header, and for each true value the cells that may stand for it."""
    codes = dict(zip(spellings, draw.sample(range(1, len(spellings) + 1), len(spellings)), strict=True))
    legend = "; ".join(f"{code}={spellings[value][-1]}" for value, code in codes.items())
    as_codes = {value: [str(code)] for value, code in codes.items()}
    odd, other = draw.sample(list(spellings), 2)
    misleading = draw.choice(MISLEADING).format(spellings[other][-1])
    return draw.choice(
        [
            (name, spellings),
            (name, as_codes),
            (f"{name} ({legend})", as_codes),
            (name, {value: [f"{code} - {spellings[value][-1]}"] for value, code in codes.items()}),
            (name, spellings | {odd: [misleading]}),
            (name, spellings | {odd: [misleading, *spellings[odd]]}),
        ]
    )


def rewritten_patients(truth, draw):
    time, units = draw.choice(TIMES)
    columns = {"PATIENT_ID": IDS, respelled(time, draw): [months * units for months in truth["os_months"]]}
    for field, (names, spellings) in CODED.items():
        header, cells = recoded(respelled(draw.choice(names), draw), spellings, draw)
        if field == "os_status" and draw.random() < 0.4:
            name, death = draw.choice(BINARY_STATUSES)
            header, cells = respelled(name, draw), {True: [death], False: [1 - death]}
        columns[header] = [draw.choice(cells[value]) for value in truth[field]]
    return ["|".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)]]


def rewritten_calls(truth, draw):
    """Eight samples have a call in TP53. One of them may be named in another letter case."""
    names = [draw.choice([IDS[0], IDS[0].upper()]), *IDS[1:8]]
    classes = {is_mutated: draw.sample(written, 2) for is_mutated, written in CLASSES.items()}
    calls = [f"{name}|TP53|{draw.choice(classes[truth['TP53'][at]])}" for at, name in enumerate(names)]
    return ["Tumor_Sample_Barcode|Hugo_Symbol|Variant_Classification", *calls]


def rewritten_study(seed):
    """The true values by field, and the study's files."""
    draw = random.Random(seed)
    truth = {"os_months": [draw.randint(1, 60) for _ in IDS], "TP53": [at < 5 for at in range(N_PATIENTS)]}
    for field, (_, spellings) in CODED.items():
        truth[field] = draw.sample(list(spellings) * (N_PATIENTS // len(spellings)), N_PATIENTS)
    files = {
        "patients": rewritten_patients(truth, draw),
        "mutations": rewritten_calls(truth, draw),
        "sequenced": "\t".join(IDS),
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
        if published := curated.rows("survival", study_id, "patient_id, round(months, 6), event"):
            expected = list(zip(truth["os_months"], truth["os_status"], strict=True))
            assert [row[1:] for row in published] == expected, study_id
            n_published += 1
        else:
            settles = "remedy like '%os_status:%' or remedy like '%=os_UNIT%'"
            assert curated.rows("data_issues", study_id, "kind", settles), study_id
    assert 0 < n_published < N_STUDIES


def test_a_gene_and_a_count_are_true_or_unknown_and_reported(curated):
    seen = set()
    for study_id, (truth, _) in STUDIES.items():
        statuses = curated.rows("gene_status", study_id, "sample_id, status", "gene = 'TP53'")
        counts = curated.rows("samples", study_id, "sample_id, n_nonsynonymous")
        for (_, status), (_, n_calls), is_mutated in zip(statuses, counts, truth["TP53"], strict=True):
            seen.add(status)
            if status == "not_profiled":
                assert n_calls is None, study_id
                reasons = "kind in ('unknown_variant_class', 'sample_not_matched')"
                assert curated.rows("data_issues", study_id, "kind", reasons), study_id
            else:
                assert (status, n_calls) == (("mutated", 1) if is_mutated else ("wild_type", 0)), study_id
    assert seen == {"mutated", "wild_type", "not_profiled"}
