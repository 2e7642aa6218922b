"""The Onco Query Language, on the studies of tests/support/altered.py."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts import Alterations, Cohort, Field, Gene, cohort_flow
from oncohort.analytics.cohorts.encoding import from_token, to_token
from oncohort.analytics.cohorts.oql.parser import parse
from oncohort.analytics.cohorts.summary import summarize_cohort
from oncohort.analytics.variables import ByAlterations
from tests.support.altered import altered_marts


@pytest.fixture
def marts(tmp_path_factory):
    return altered_marts(tmp_path_factory.getbasetemp())


def sides(marts, found):
    """The patients who meet a filter, and those known not to. All others are unknown."""
    rows = marts.execute(f"select patient_id, {found.condition()} from patient_records order by 1").fetchall()
    return tuple("".join(name for name, meets in rows if meets is side) for side in (True, False))


# The examples of cBioPortal's guide, each with who is altered and who is unaltered.
DOCUMENTED = [
    ("BRAF: MUT = V600E", "a", "bcdefxy"),
    ("BRAF: V600E", "a", "bcdefxy"),
    ("BRAF: MUT = V600", "ab", "cdefxy"),
    ("TP53: MUT = TRUNC INFRAME", "bcdef", "axy"),
    ("TP53: TRUNC INFRAME", "bcdef", "axy"),
    ("EGFR: MUT != T790M", "acd", "befxy"),
    ("BRAF: MUT != V600", "c", "abdefxy"),
    ("TP53: MUT != MISSENSE", "bcdef", "axy"),
    ("BRAF: MUT=V600 MUT!=V600E", "abc", "defxy"),
    ("CCNE1: AMP", "a", "bcde"),
    ("CCNE1: CNA >= GAIN", "ab", "cde"),
    ("CCNE1: GAIN AMP", "ab", "cde"),
    ("CCNE1: EXP > 3", "", "abcdef"),
    ("EGFR: DRIVER", "abcef", "dxy"),
    ("EGFR: FUSION_DRIVER", "f", "abcde"),
    ("EGFR: MUT = MISSENSE_DRIVER", "ab", "cdefxy"),
    ("BRCA1: GERMLINE", "ac", "bdef"),
    ("BRCA1: TRUNC_GERMLINE", "a", "bcdef"),
    ("BRCA1: GERMLINE_TRUNC", "a", "bcdef"),
    ("BRCA1: MUT = MISSENSE_SOMATIC", "b", "acdefxy"),
    ("BRCA1: NONSENSE_GERMLINE_DRIVER", "a", "bcdef"),
    ("DATATYPES: AMP GAIN HOMDEL EXP > 1.5 EXP < -1.5; CDKN2A MDM2 TP53", "acde", "bf"),
    ('["CDK INHIBITORS" CDKN2A CDKN2B]', "ab", "cdefxy"),
    ("[MDM2 MDM4]", "cd", "abefxy"),
    ("CCNE1: AMP MUT\nRB1: HOMDEL MUT\nCDKN2A: HOMDEL EXP < -1", "abd", "ce"),
]
OTHERS = [
    ("TP53: NONSENSE", "b", "acdefxy"),
    ("TP53: FRAMESHIFT SPLICE", "de", "abcfxy"),
    ("TP53: NONSTART; RB1: NONSTOP", "af", "bcdexy"),
    ("tp53: k132fs p.(Arg175His) x307_splice", "ade", "bcfxy"),
    ("BRAF: V600K", "b", "acdefxy"),
    ("EGFR: MUT = (710-979)", "abc", "defxy"),
    ("EGFR: (710\u2013979*)", "ab", "cdefxy"),
    ("EGFR: MISSENSE_(800-)_DRIVER (-709)", "ac", "bdefxy"),
    ("EGFR: MUT != DRIVER", "d", "abcefxy"),
    ("TERT: PROMOTER", "b", "acdef"),
    ("CCNE1: CNA < GAIN", "de", "abc"),
    ("CCNE1: HETLOSS", "d", "abce"),
    ("STK11: CNA_DRIVER", "c", "abdefp"),
    ("CCNE1: EXP >= 2", "a", "bcdef"),
    ("TP53: EXP<-1", "ac", "bdf"),
    ("ALK: FUSION", "abc", "def"),
    ("EML4::ALK", "a", "bcdef"),
    ("ALK: KIF5B::FUSION_DRIVER", "b", "acdef"),
    ("::ALK", "ab", "cdef"),
    ("ALK::-", "c", "abdef"),
    # d's call names no change, and e's has a class that is not understood.
    ("KRAS: G12C", "abq", "cfpxy"),
    ("KRAS: MUT", "abcdqx", "fpy"),
    # A kind that is named must have been profiled.
    ("STK11: TRUNC HOMDEL", "bc", "adefp"),
    ("STK11: TRUNC HOMDEL PARTIAL", "bc", "adefpqxy"),
    # A kind that is only implied must have been profiled if the study has it: q lacks copy number.
    ("STK11: DRIVER", "bc", "adefpxy"),
    ("STK11", "abc", "defpxy"),
    ("[MDM2 MDM4] PARTIAL", "cd", "abefpqxy"),
    ("MDM4: AMP PARTIAL", "d", "abcef"),
    ("[MDM2: AMP MDM4: AMP] PARTIAL", "cd", "abefp"),
    ("KRAS: G12V PARTIAL", "c", "abfpqxy"),
    ("TP53 pathway: AMP", "cd", "abef"),
    ("TP53: AMP", "", "abcdef"),
    ("cell-cycle: HOMDEL_DRIVER", "ab", "cde"),
    ('"Cell Cycle": NONSTOP', "a", "bcdefxy"),
    ("RTK-RAS: MUT_DRIVER", "abcqx", "fy"),
    ("RTK-RAS: MUT_DRIVER PARTIAL", "abcqx", "fpy"),
]


@pytest.mark.parametrize(("query", "altered", "unaltered"), DOCUMENTED + OTHERS)
def test_a_sample_is_altered_unaltered_or_unknown(marts, query, altered, unaltered):
    assert sides(marts, Alterations(query)) == (altered, unaltered)


def test_the_older_filters_agree(marts):
    kinds = {"mutation": "KRAS: MUT", "amplification": "CCNE1: AMP", "fusion": "ALK: FUSION"}
    for kind, query in kinds.items():
        assert sides(marts, Gene(query.split(":")[0], kind)) == sides(marts, Alterations(query))


def test_tracks_are_labelled_as_in_cbioportal():
    tracks = parse(
        "[\u201cCDK INHIBITORS\u201d CDKN2A CDKN2B], [MDM2: AMP; MDM4]\nDATATYPES: MUT; KRAS  TP53:AMP"
    )
    assert [track.label for track in tracks] == [
        "CDK INHIBITORS",
        "MDM2: AMP / MDM4",
        "KRAS: MUT",
        "TP53: AMP",
    ]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("STK11: TRUNK", "'TRUNK', at character 8 .* Did you mean 'TRUNC'"),
        ("STK11: loss", "Did you mean 'HOMDEL'"),
        ("KRAS: G12C TP53", "'TP53', at character 12 .* semicolon"),
        ("KRAS: G12Z", "neither a keyword nor a protein change"),
        ("KRAS: G12X", r"Write G12 for any change there, or G12\* for a stop"),
        ("KRAS MUT", "needs a gene and a colon before it"),
        ("KRAS:", "needs an alteration"),
        ("KRAS: MUT =", "something to compare with"),
        ("KRAS: MUT = AMP", "not a kind of mutation"),
        ("KRAS: MUT > 2", "'MUT > 2', at character 7 .* not a comparison"),
        ("KRAS: EXP > high", "not a limit on a z-score"),
        ("KRAS: CNA > AMP", "can match nothing"),
        ("KRAS: GAIN_DRIVER", "can match nothing"),
        ("KRAS: AMP_GERMLINE", "no modifier but DRIVER"),
        ("KRAS: PROMOTER", "only TERT"),
        ("EGFR: (979-712)", "not a range"),
        ("EGFR_PY992: PROT > 2", "holds no protein levels"),
        ("EML4::ALK: G12C", "not a fusion such as"),
        ("[MDM2 MDM4", "never closed"),
        ("KRAS: MUT'); drop table samples; --", "character 10"),
        (" ;", "names no gene"),
        ("KRAS " * 5000, "at most 20,000"),
    ],
    ids=lambda text: text[:25],
)
def test_a_word_that_is_not_understood_is_an_error_that_points_at_it(query, message):
    with pytest.raises(OncohortError, match=message):
        Alterations(query)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("LKB1: TRUNC", "LKB1 is STK11"),
        ("KRAS; mll3", "MLL3 is KMT2C"),
        ("KRASS", "Did you mean 'KRAS'"),
        ("KRAS G12C", "'GENE: G12C'"),
        ("EML4-ALK", "write EML4::ALK"),
        ("ALK: EML44::FUSION", "Did you mean 'EML4'"),
        ('"it\'s {0} \\": MUT', "no gene or gene set 'it's"),
    ],
)
def test_an_unknown_name_is_refused_with_the_likely_one(marts, query, message):
    with pytest.raises(OncohortError, match=message):
        Cohort([~Alterations(query)]).count(marts)


def test_in_sql_alone_an_unknown_name_makes_nobody_unaltered(marts):
    assert sides(marts, Alterations("KRAS: G12V; LKB1: MUT", partial=True)) == ("c", "")


WORDS = ["KRAS", "MUT", "G12C", "DRIVER", "EXP", "CNA", "AMP", "(1-9)", "2", "FUSION", *"_:[]\"=<!;' ", "::"]


@given(st.lists(st.sampled_from(WORDS), max_size=6).map("".join))
def test_any_text_gives_valid_sql_or_a_message(tmp_path_factory, text):
    try:
        condition = Alterations(f"KRAS: {text}").condition()
    except OncohortError as error:
        assert "of the query" in str(error)
    else:
        marts = altered_marts(tmp_path_factory.getbasetemp())
        assert marts.sql(f"select {condition} from patient_records").dtypes == ["BOOLEAN"]


def test_a_cohort_counts_the_unknown_says_why_and_survives_a_link(marts):
    cohort = Cohort([Field("is_sequenced", True), ~Alterations("STK11: TRUNC HOMDEL")])
    assert cohort_flow(marts, cohort)[-1] == ("No STK11: TRUNC HOMDEL", 5, 5, 3)
    caution = summarize_cohort(marts, cohort, []).warnings[-1]
    assert "unknown for 3 persons (not profiled for copy number: 3)" in caution and "PARTIAL" in caution
    partial = cohort.where(Alterations("WNT", partial=True))
    assert from_token(to_token(partial)) == partial


def test_a_split_says_what_it_rests_on(marts):
    records = marts.execute("from patient_records order by patient_id").df()
    reading = ByAlterations("KRAS: DRIVER").read(marts, records)
    assert reading.values.value_counts().to_dict() == {"Altered": 5, "Unaltered": 3}
    assert reading.reasons.str.removeprefix("KRAS: DRIVER: ").value_counts().to_dict() == {
        "a call is not understood, or does not say enough": 2,
        "not sequenced": 2,
    }
    said = " ".join([*reading.warnings, reading.method])
    assert "calls has no data on copy number or fusions" in said and "hotspots (built in)" in said
