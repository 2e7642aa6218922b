"""Who meets each filter and who is known not to, in the warehouse of conftest.py."""

import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.cohorts import (
    AllOf,
    Attribute,
    Cohort,
    Expression,
    Field,
    Gene,
    Ids,
    Prediction,
    Treatment,
    Within,
    cohort_flow,
)
from oncohort.analytics.cohorts.encoding import from_token, to_token
from oncohort.analytics.cohorts.pasting import match_ids
from oncohort.analytics.cohorts.summary import summarize_cohort

IN_ONE, IN_TWO = (Cohort([Field("study_id", study)], study) for study in ["one", "two"])


def persons(connection, *steps):
    return "".join(sorted(person for (person,) in connection.sql(Cohort(steps).sql("person_id")).fetchall()))


@pytest.mark.parametrize(
    ("step", "meet", "do_not"),
    [
        (Field("sex", "Female"), "AEF", "BC"),
        (Field("sex"), "ABCEF", "D"),
        (Field("durable_benefit", True), "AB", "C"),
        (Field("ecog", [0, 1]), "AB", "C"),
        (Field("age_years", at_least=65), "ADF", "BC"),
        (Field("age_years", above=89), "A", "BCDF"),
        (Field("age_years", at_least=95), "", "BCDF"),
        (Field("age_years", at_least=10, below=65), "B", "ADF"),
        (Field("age_years", below=18), "C", "ABDF"),
        (Gene("KRAS"), "ABF", "C"),
        (Gene("TP53"), "A", "F"),
        (Gene("KRAS", protein_changes="p.G12"), "A", "BC"),
        (Gene("KRAS", protein_changes=["g125r", "G12D"]), "B", "AC"),
        (Gene("KRAS", "amplification"), "A", "B"),
        (Gene("KRAS", "loss"), "B", "A"),
        (Gene("TP53", "deep_deletion"), "", "A"),
        (Gene("KRAS", "fusion"), "A", "BC"),
        (Gene("KRAS") & Gene("TP53"), "A", "CF"),
        (Gene("TP53") | Field("sex", "male"), "ABC", "F"),
        (Expression("X", above=50), "CF", "AB"),
        (Expression("X", "z_score", at_least=1), "C", "ABF"),
        (Expression("X", "value", below=2), "A", "BCF"),
        (Attribute("SITE", "liver"), "A", "C"),
        (Attribute("SITE", "it's\n-- odd"), "C", "A"),
        (Attribute("BMI", at_least=30), "A", ""),
        (Attribute("BMI"), "A", "BCDEF"),
        (Treatment("nivolumab"), "AC", "B"),
        (Prediction("m"), "A", "C"),
        (Prediction("m", below=0.5), "C", "A"),
        (Ids(["C2", "two:b"]), "BC", "ADEF"),
        (Within(IN_TWO), "BF", "ACDE"),
        (Within(IN_ONE) & Within(IN_TWO), "B", "ACDEF"),
    ],
    ids=lambda value: value if isinstance(value, str) else value.describe(),
)
def test_unknown_is_on_neither_side(tiny, step, meet, do_not):
    assert (persons(tiny, step), persons(tiny, ~step)) == (meet, do_not)
    assert from_token(to_token(Cohort([~step]))) == Cohort([~step])


def test_the_record_that_stands_for_a_person(tiny):
    def study_of_b(*steps):
        return Cohort(steps).members(tiny).set_index("person_id").loc["B", "study_id"]

    assert study_of_b() == "two"
    assert study_of_b(Gene("KRAS")) == "one"
    assert study_of_b(Within(IN_ONE)) == study_of_b(Ids("b1")) == "one"
    # Nothing is filled in from a person's other record.
    assert persons(tiny, Gene("KRAS"), Field("durable_benefit", True)) == "A"


def test_the_flow_counts_persons_and_tells_unknown_apart(tiny):
    cohort = Cohort([Gene("KRAS"), Field("age_years", at_least=95)])
    assert [step[1:] for step in cohort_flow(tiny, cohort)] == [(6, 0, 0), (3, 3, 2), (0, 3, 1)]


def test_the_summary_has_the_right_denominators(tiny):
    summary = summarize_cohort(tiny, IN_ONE, ["mutated_genes", "age_years", "ecog", "SITE", "histology"])
    genes, age, ecog, site = summary.distributions
    assert [bar[:3] for bar in genes.bars] == [("KRAS", 2, 3), ("TP53", 1, 1)]
    assert ([bar.n_persons for bar in age.bars], age.note) == ([1, 0, 0, 2, 0, 1], "1 unknown")
    for bar in [*genes.bars, *age.bars, *ecog.bars, *site.bars]:
        assert IN_ONE.where(bar.filter).count(tiny) == bar.n_persons


def test_a_name_that_the_release_lacks_is_told(tiny):
    cohort = Cohort([Gene("KRSA"), Ids(["a1", "nobody"]), Field("durable_benefit", True)])
    gene, ids, outcome = summarize_cohort(tiny, cohort).warnings
    assert "'KRSA'" in gene and "nobody" in ids and "biases survival" in outcome


@pytest.mark.parametrize(
    "text", ["Sample ID\r\nA1\r\nf 1\r\n\r\nzz\r\n", '"a1", "F 1";zz;A1', "PATIENT_ID\none:a1 zz\tf 1"]
)
def test_pasted_ids(tiny, text):
    ids, unknown = match_ids(tiny, text)
    assert ([name.lower() for name in ids.ids], unknown) == (["one:a1", "two:f 1"], ["zz"])


def test_a_studys_bar_holds_the_persons_that_its_filter_keeps(tiny):
    summary = summarize_cohort(tiny, Cohort(), ["study_id"])
    (studies,) = summary.distributions
    assert sum(bar.n_persons for bar in studies.bars) > summary.n_persons
    assert [bar.n_persons for bar in studies.bars] == [
        Cohort([bar.filter]).count(tiny) for bar in studies.bars
    ]


def test_an_id_of_two_persons_is_refused(tiny):
    with pytest.raises(OncohortError, match="Write it as one:a or two:a"):
        match_ids(tiny, "b a")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Field("age"), "no field 'age'"),
        (lambda: Field("sex", at_least=1), "not a number"),
        (lambda: Field("is_sequenced", "1) or (1"), "True or False"),
        (lambda: Field("nlr", below=float("nan")), "must be a number"),
        (lambda: Gene("ALK", "fused"), "must be one of"),
        (lambda: Expression("X"), "needs a limit"),
        (lambda: AllOf([]), "at least one"),
        (lambda: Cohort([12]), "must be a filter"),
        (lambda: Cohort([Gene("KRAS")] * 201), "at most 200"),
    ],
)
def test_a_bad_filter_is_refused(make, message):
    with pytest.raises(OncohortError, match=message):
        make()


def test_a_prediction_is_found_however_deep():
    assert Cohort([Gene("KRAS") | ~Within(Cohort([Prediction("m")]))]).uses_predictions
    assert not IN_ONE.uses_predictions


@pytest.mark.parametrize("gene", ["KRAS", "TERT", "TTN"])
def test_genes_agree_with_the_warehouse(demo_workspace, gene):
    with connect(demo_workspace.root) as connection:
        for status, step in {"mutated": Gene(gene), "wild_type": ~Gene(gene)}.items():
            query = """
                select count(distinct person_id) from patient_records
                join gene_status using (study_id, sample_id) where gene = ? and status = ?
            """
            assert [(Cohort([step]).count(connection),)] == connection.execute(
                query, [gene, status]
            ).fetchall()


@pytest.mark.parametrize("step", [Field("sex", "male"), Ids(["MEL001", "SIM-0000001", "SIM-0000002"])])
def test_the_summary_equals_a_plain_count_of_the_members(demo_workspace, step):
    cohort = Cohort([step])
    plain_count = f"""
        select gene, count(distinct person_id) as n from ({cohort.sql("*")})
        join mutations using (study_id, sample_id) where is_counted group by gene
        order by n desc, gene limit 8
    """
    with connect(demo_workspace.root) as connection:
        summary = summarize_cohort(connection, cohort, ["mutated_genes"])
        assert [bar[:2] for bar in summary.distributions[0].bars] == connection.execute(
            plain_count
        ).fetchall()
        assert summary.n_by_study == cohort.members(connection)["study_id"].value_counts().to_dict()
