"""The demo's tumors, from their VCFs to the marts."""

import pytest

from oncohort.analytics import connect
from oncohort.analytics.models.somatic.results import TumorResults


@pytest.fixture(scope="module")
def results(demo_workspace):
    with connect(demo_workspace.root) as connection:
        yield TumorResults(connection)


def test_naive_tmb_is_inflated_unequally_and_corrected_tmb_is_not(results):
    tumors = results.by_group("test", "ancestry")
    excess = tumors[["naive_tmb_per_mb", "corrected_tmb_per_mb"]].sub(tumors["matched_tmb_per_mb"], axis=0)
    naive, corrected = excess.groupby(tumors["group"]).median().T.to_dict("records")
    assert naive["Poorly covered"] > 1.5 * naive["Well covered"] > 0
    assert max(map(abs, corrected.values())) < naive["Well covered"] / 3
    assert results.audit("test", "ancestry").loc["Naive less matched", "p"] < 0.05
    assert 0.8 < results.concordance("test").loc["corrected_tmb_per_mb", "slope"] < 1.2


@pytest.mark.parametrize("metric", ["auc", "mcc"])
def test_the_model_beats_both_baselines(results, metric):
    rows = results.metrics.query("scheme == 'test' and grouping == 'all' and metric == @metric")
    values = rows.set_index("method")["value"]
    assert values["model"] > max(values["vaf_alone"], values["database_alone"])


def test_tumors_without_a_normal_join_the_marts_marked_as_predicted(results):
    rows = results.connection.sql("""
        select truth_source is null, has_predicted_calls, tmb_source,
            tmb_per_mb = coalesce(matched_tmb_per_mb, corrected_tmb_per_mb),
            n_calls = coalesce(n_matched_somatic, n_clear)
        from tumor_samples join samples using (study_id, sample_id)
        left join (
            select study_id, sample_id, count_if(verdict = 'somatic') as n_clear
            from somatic_calls group by all
        ) using (study_id, sample_id)
        join (select study_id, sample_id, is_predicted, count(*) as n_calls from mutations group by all)
            using (study_id, sample_id)
        where is_predicted = has_predicted_calls
    """).fetchall()
    assert len(rows) == len(results.samples)
    assert set(rows) == {(True, True, "predicted", True, True), (False, False, "computed", True, True)}
