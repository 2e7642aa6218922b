"""A refresh runs what is stale and nothing else, and so does Dagster's own Materialize."""

import os
import shutil
import subprocess
from graphlib import TopologicalSorter

import dagster as dg
import pytest

from oncohort.analytics import OncohortError, explore
from oncohort.analytics.cohorts import Cohort, Field, save_cohort
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.store import save_analysis
from oncohort.analytics.storage.freshness import refresh_failures, study_state
from oncohort.analytics.storage.releases import current_release
from oncohort.orchestration.assets import tables
from oncohort.orchestration.assets.graph import REFRESH_JOB
from oncohort.orchestration.assets.history import open_history
from oncohort.orchestration.automation.refresh import refresh
from oncohort.orchestration.cli.status import print_status
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.tables import model_table_docs, published_docs
from oncohort.orchestration.curation.dbt import Dbt
from oncohort.orchestration.definitions import build_definitions
from oncohort.orchestration.releases import warehouse_file
from oncohort.orchestration.runtime.files import package_folder
from oncohort.orchestration.settings.file import delete_study, save_entry, save_study
from tests.support.cli import COMMAND, environment
from tests.support.small import (
    assert_equals_a_build_from_nothing,
    edit,
    last_materialized,
    query,
    write_table,
)

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@pytest.fixture
def dbt_calls(monkeypatch):
    """By the name of each node that dbt runs, the studies that it is limited to."""
    calls, build = {}, Dbt.build

    def recorded(self, nodes, partial):
        results = build(self, nodes, partial)
        calls.update({each.node.name: partial.get(each.node.name, {}).get("studies") for each in results})
        return results

    monkeypatch.setattr(Dbt, "build", recorded)
    return calls


def materialize(workspace, *names):
    """As Dagster's UI does; with no names, as the schedule does."""
    definitions, keys = build_definitions(workspace), list(map(dg.AssetKey.from_user_string, names))
    job = (
        definitions.resolve_implicit_global_asset_job_def()
        if keys
        else definitions.resolve_job_def(REFRESH_JOB)
    )
    with open_history(workspace) as instance:
        return job.execute_in_process(QUIET, instance, asset_selection=keys or None, raise_on_error=False)


def test_groups_read_from_left_to_right_and_every_table_is_an_asset(demo_workspace):
    specs = {spec.key: spec for spec in build_definitions(demo_workspace).resolve_all_asset_specs()}
    feeders = {spec.group_name: set() for spec in specs.values()}
    for spec in specs.values():
        feeders[spec.group_name] |= {specs[dep.asset_key].group_name for dep in spec.deps} - {spec.group_name}
    order = list(TopologicalSorter(feeders).static_order())
    chain = ["sources", "landing", "staging", "intermediate", "marts", "models", "cohorts", "release"]
    assert feeders["analyses"] >= {"marts"} and "analyses" in feeders["release"]
    assert [group for group in order if group in chain] == chain
    assert {dg.AssetKey(table["name"]) for table in published_docs()} <= specs.keys()
    reads = {dep.asset_key.path[-1] for dep in specs[dg.AssetKey(["models", "nb_evidence"])].deps}
    assert {"patient_records", "gene_status", "survival"} <= reads
    assert "clinical_attributes" not in reads


def test_the_demo_materialized_every_asset_with_its_checks_and_figures(demo_copy):
    with open_history(demo_copy) as instance:
        build, landing = instance.get_runs()
        events = instance.all_logs(build.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
        landed = instance.all_logs(landing.run_id, dg.DagsterEventType.ASSET_MATERIALIZATION)
        assert not instance.telemetry_enabled
    checks = {
        (each.asset_key.path[-1], each.check_name): each.passed
        for each in (event.dagster_event.event_specific_data for event in events)
    }
    assert all(checks.values())
    assert checks.keys() >= {
        ("patients", "patients_key"),
        ("ici_benefit", "beats_chance"),
        ("cohort_members", "key"),
    }
    assert {table for table, _ in checks} >= {table["name"] for table in model_table_docs()}
    assert len(landed) == len(current_release(demo_copy).studies)
    built = last_materialized(demo_copy)
    assert built.keys() >= {file.stem for file in vocabulary.DBT_PROJECT.glob("models/**/*.sql")} | {
        "release"
    }
    saved = explore(demo_copy.root).saved("PFS by STK11").table["estimate"].tolist()
    published = query(
        demo_copy, "select estimate from analysis_results where analysis = 'PFS by STK11' order by position"
    )
    assert [estimate for (estimate,) in published] == pytest.approx(saved) and len(saved) == 3
    for name in ("ici_benefit", "tumor_rules", "somatic"):
        figures = f"select value, n_patients from model_metrics where model = '{name}' and metric = 'auc'"
        metadata = built[f"models/{name}"]
        assert [(metadata["auc"], metadata["n"])] == query(
            demo_copy, f"{figures} and scheme = 'cross_validation' and cohort = 'all'"
        )


def test_a_pin_a_saved_cohort_and_saved_analyses_need_no_dbt(small_copy, dbt_calls):
    save_cohort(Cohort([Field("cancer_type", "glioma")], name="brain"), small_copy)
    ours = explore(small_copy.root).where(study_id="ours")
    ours.table1(by="objective_response").save_as("Table 1")
    save_analysis(Call(Cohort(), "survival", {"endpoint": "OS"}), "Fails", small_copy)
    assert not print_status(small_copy)
    release = refresh(small_copy).published
    of_analyses = {"analyses/table_1", "analyses/fails", "saved_analyses", "analysis_results"}
    assert last_materialized(small_copy).keys() == {"cohort_members", *of_analyses, "release"}
    assert query(
        small_copy, "select analysis, n_persons, error like '%OS%' from saved_analyses order by 1"
    ) == [
        ("Fails", None, True),
        ("Table 1", 40, None),
    ]
    assert release.tables["patients"] == refresh(small_copy).before.tables["patients"]

    save_entry(small_copy, "models", "ours", {"pin": 1})
    assert refresh(small_copy).published.models["ours"]["is_pinned"]
    of_patients = {table["name"] for table in model_table_docs() if "patient" in table["families"]}
    assert last_materialized(small_copy).keys() == {
        "models/ours",
        *of_patients,
        *of_analyses,
        "cohort_members",
        "release",
    }
    assert dbt_calls == {}


def test_an_edit_rebuilds_only_what_reads_it_and_only_its_study(small_copy, dbt_calls, monkeypatch):
    monkeypatch.setattr(warehouse_file, "WORTH_REUSING_BYTES", 0)
    edit(small_copy.root / "other.tsv", "2.5", "3.5")
    refresh(small_copy)
    assert query(small_copy, "select max(value) from expression") == [(3.5,)]
    assert dbt_calls.keys().isdisjoint(["int_mutations", "patient_records", "int_field_readings", "fields"])
    assert "models/ours" not in last_materialized(small_copy)

    write_table(small_copy, 5, "third")
    (small_copy.root / "third.maf").write_text(
        (small_copy.root / "ours.maf").read_text().replace("TP53", "KRAS")
    )
    save_study(
        small_copy, "third", {"source": "table", "path": "third.csv", "maf": "third.maf", "panel": "exome"}
    )
    refresh(small_copy)
    assert dbt_calls["int_field_readings"] == dbt_calls["int_mutations"] == ["third"]
    assert dbt_calls["int_persons"] is None
    assert query(small_copy, "select study_id, gene from mutations order by all") == [
        ("ours", "TP53"),
        ("third", "KRAS"),
    ]
    assert_equals_a_build_from_nothing(small_copy)

    edit(small_copy.root / "ours.maf", "TP53", "BRAF")
    delete_study(small_copy, "other+1")
    release = refresh(small_copy).published
    assert release.changes["studies"]["ours"]["calls"] == {"added": 1, "removed": 1, "changed": 0}
    assert release.models["ours"]["versions"] == [1]
    assert b"SECRET" not in release.warehouse_file.read_bytes()
    assert_equals_a_build_from_nothing(small_copy)


def test_a_corrected_method_retrains_and_a_changed_seed_lands_again(small_copy, installed, tmp_path):
    code = shutil.copytree(installed / "site", tmp_path / "corrected") / "oncohort"
    edit(
        code / "analytics/models/patient/validation.py",
        "default_rng(spec.seed)",
        "default_rng(spec.seed + 1)",
    )
    with (code / "dbt_project/seeds/null_terms.csv").open("a") as seed:
        seed.write("glioma\n")
    before = study_state(small_copy, "ours").fingerprint
    upgraded = environment(small_copy) | {"PYTHONPATH": os.fspath(code.parent)}
    subprocess.run([COMMAND, "refresh"], env=upgraded, check=True)
    assert study_state(small_copy, "ours").fingerprint != before
    assert query(small_copy, "select count(cancer_type) from patients where study_id = 'other+1'") == [(0,)]
    assert current_release(small_copy).models["ours"]["versions"] == [1, 2]
    assert "variant_classes" not in last_materialized(small_copy)


def test_every_seed_that_a_reader_names_is_listed():
    folders = [
        package_folder(f"oncohort.orchestration.{name}") for name in ("contracts", "formats", "sources")
    ]
    lines = [
        line for folder in folders for file in folder.rglob("*.py") for line in file.read_text().splitlines()
    ]
    seeds = [file.stem for file in vocabulary.DBT_PROJECT.glob("seeds/*.csv")]
    used = {name for name in seeds for line in lines if "seed(" in line and f'"{name}"' in line}
    assert "null_terms" in used and used <= set(vocabulary.READER_SEEDS)


def test_materialize_works_on_any_asset_and_brings_its_stale_inputs_along(small_copy):
    before = current_release(small_copy)
    for name in [
        "sources/other_1",
        "landing/clinical",
        "fields",
        "patients",
        "models/ours",
        "predictions",
        "release",
    ]:
        assert materialize(small_copy, name).success, name
    assert current_release(small_copy) == before

    save_study(small_copy, "other+1", {"source": "table", "values": {"cancer_type": {"glioma": ""}}})
    assert materialize(small_copy, "release").success
    assert query(small_copy, "select count(cancer_type) from patients") == [(40,)]


def test_the_scheduled_job_is_a_refresh_and_a_failed_data_test_publishes_nothing(small_copy, monkeypatch):
    write_table(small_copy, 50)
    with monkeypatch.context() as patch:
        patch.setattr(tables, "_tests", lambda table: {"is_empty": f"from {table['name']}"})
        assert not materialize(small_copy).success
        with pytest.raises(OncohortError, match="is_empty failed, so nothing was published"):
            refresh(small_copy)
    assert "is_empty failed" in refresh_failures(small_copy)[0]
    assert query(small_copy, "select count(*) from patients") == [(42,)]

    assert materialize(small_copy).success
    assert query(small_copy, "select count(*) from patients") == [(52,)]
    assert refresh_failures(small_copy) == [] and refresh(small_copy).published is None
