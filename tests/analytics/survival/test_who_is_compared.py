"""Each side of a comparison, and what is said of it, holds just the persons that it claims to."""

import numpy as np
import pytest

from oncohort.analytics.charts import forest_chart
from oncohort.analytics.cohorts import Cohort, Field, Gene
from oncohort.analytics.comparison import co_occurrence, form_groups, gene_enrichment
from oncohort.analytics.survival import BestCut, adjust_survival, analyze_survival, screen_genes
from oncohort.analytics.survival.tables import hazard_ratio_table
from oncohort.analytics.variables import ByCohorts, ByField, ByGene, Crossed
from oncohort.analytics.variables.persons import OTHER_RECORD
from tests.analytics.marts import GENES, marts, of, random_study, study

UNSEQUENCED = {"is_sequenced": False, **dict.fromkeys(GENES, "not_profiled")}


def test_a_cohort_is_set_against_those_known_not_to_be_in_it():
    random = np.random.default_rng(0)
    # Ten persons have a second sample, which can differ.
    again = random_study("b", 10, random, person_id=[f"a-{n}" for n in range(10)])
    connection = marts(random_study("a", 60, random), again)
    by_gene = analyze_survival(connection, "PFS", split=ByGene("STK11"))
    by_cohort = analyze_survival(connection, "PFS", split=ByCohorts([Cohort([Gene("STK11")])]))
    assert by_cohort.exclusions.pop(OTHER_RECORD) == 10
    assert by_cohort.log_rank.p == pytest.approx(by_gene.log_rank.p)
    assert by_cohort.exclusions == {
        "Membership of a cohort unknown": by_gene.exclusions["STK11 not profiled"]
    }


def test_groups_that_strata_keep_apart_are_compared_within_them():
    random = np.random.default_rng(0)
    connection = marts(random_study("a", 60, random), random_study("b", 60, random))
    crossed = analyze_survival(connection, "PFS", split=Crossed(ByField("study_id"), ByGene("STK11")))
    adjusted = adjust_survival(connection, crossed)
    alone = adjust_survival(connection, analyze_survival(connection, "PFS", cohort=of("b"), split="STK11"))
    rows = adjusted.model.estimates
    assert rows["note"].tolist() == ["reference", "", "reference", ""]
    assert rows["hazard_ratio"][3] == pytest.approx(alone.model.estimates["hazard_ratio"][1])
    assert hazard_ratio_table(adjusted)["Term"][3].endswith("against Study: b, STK11 wild type")


def test_a_person_counts_by_the_record_that_can_answer():
    connection = marts(
        study("panel", [1, 2], person_id=list("pq"), STK11=["mutated", "wild_type"]),
        study("longer", [8, 9], person_id=list("pq"), **UNSEQUENCED),
    )
    assert analyze_survival(connection, "PFS").persons["months"].tolist() == [8, 9]
    assert analyze_survival(connection, "PFS", split=ByGene("STK11")).persons["months"].tolist() == [1, 2]
    assert screen_genes(connection, "PFS").n_persons == 2
    assert co_occurrence(connection, ["STK11", "KRAS"]).exclusions == {}


def test_warnings_and_counts_are_of_those_in_the_model_or_the_comparison():
    random, sexes = np.random.default_rng(0), ["female", "male"] * 20
    connection = marts(
        random_study("lung", 40, random, sex=sexes, age_years=random.normal(65, 9, 40)),
        study("skin", [1] * 40, sex=sexes, cancer_type="melanoma", is_simulated=True, **UNSEQUENCED),
    )
    curves = analyze_survival(connection, "PFS", split=ByField("sex"))
    groups = form_groups(connection, ByField("sex"))
    for whole, part, reason in [
        (curves, adjust_survival(connection, curves, [ByField("age_years")]), "Age unknown"),
        (groups, gene_enrichment(connection, groups), "Not sequenced"),
    ]:
        assert "melanoma" in " ".join(whole.warnings) and whole.is_simulated
        assert "melanoma" not in " ".join(part.warnings) and not part.is_simulated
        assert (len(part.persons), part.exclusions) == (40, {reason: 40})


def test_values_that_differ_only_by_rounding_stay_together_and_the_printed_cut_gives_the_groups():
    tmb = [1, 2, 7.871234567, 7.871234568, 7.871234569, 20]
    connection = marts(study("a", [1] * 6, tmb_per_mb=tmb))
    curves = analyze_survival(connection, "PFS", split=ByField("tmb_per_mb")).curves
    assert [curve.n_persons for curve in curves.values()] == [5, 1]
    printed = float(next(iter(curves)).split()[1])
    assert Cohort([Field("tmb_per_mb", at_most=printed)]).count(connection) == 5


def test_a_forest_from_the_best_cut_says_that_it_was_searched_for():
    random = np.random.default_rng(0)
    connection = marts(random_study("a", 60, random, tmb_per_mb=random.random(60)))
    for cut, is_searched in [(BestCut(), True), (None, False)]:
        curves = analyze_survival(connection, "PFS", split=ByField("tmb_per_mb"), cut=cut)
        adjusted = adjust_survival(connection, curves)
        assert ("cuts searched" in str(forest_chart(adjusted).title)) == is_searched
        assert ("too optimistic" in " ".join(adjusted.warnings)) == is_searched
