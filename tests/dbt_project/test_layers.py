"""The shape of the project, as dbt itself parses it."""

import re

import pytest

from oncohort.orchestration.curation.dbt import Dbt
from oncohort.orchestration.models.somatic.settings import SomaticModel
from oncohort.orchestration.settings.file import load_settings
from tests.support.studies import curation_of

MAY_READ = {
    "staging": {"source", "seed"},
    "intermediate": {"seed", "staging", "intermediate"},
    "marts": {"seed", "staging", "intermediate", "marts"},
}
#: Cross-study models that adding or editing a study seldom changes.
REFERENCES = {
    *("stg_gene_reference", "int_gene_symbols", "int_gene_ids", "int_normal_panel"),
    *("stg_hotspots", "int_hotspots", "stg_gene_roles", "int_gene_roles"),
}


class Project:
    def __init__(self, manifest):
        self._nodes = manifest["nodes"] | manifest["sources"]
        self.sources = list(manifest["sources"].values())
        self.models = {
            node["name"]: node for node in manifest["nodes"].values() if node["resource_type"] == "model"
        }
        self.across_studies = {
            name for name, node in self.models.items() if {"across_studies", "lookup"} & set(node["tags"])
        }

    def inputs(self, name):
        return [self._nodes[unique_id] for unique_id in self.models[name]["depends_on"]["nodes"]]

    def input_models(self, name):
        return {node["name"] for node in self.inputs(name) if node["resource_type"] == "model"}

    def upstream(self, *names):
        """The models themselves, and every model that they read, however indirectly."""
        found, unvisited = set(), set(names)
        while unvisited:
            found |= unvisited
            unvisited = {parent for name in unvisited for parent in self.input_models(name)} - found
        return found

    def of_layer(self, wanted):
        return [name for name, node in self.models.items() if layer(node) == wanted]


def layer(node):
    return node["fqn"][1] if node["resource_type"] == "model" else node["resource_type"]


@pytest.fixture(scope="module")
def project(demo_workspace):
    return Project(Dbt(demo_workspace).manifest)


def test_layers_run_one_way(project):
    wrong = [
        (name, parent["name"])
        for name, node in project.models.items()
        for parent in project.inputs(name)
        if layer(parent) not in MAY_READ[layer(node)]
    ]
    assert wrong == []


def test_each_source_table_has_one_staging_model(project):
    read = [
        [node["unique_id"] for node in project.inputs(name) if layer(node) == "source"]
        for name in project.of_layer("staging")
    ]
    assert sorted(read) == sorted([source["unique_id"]] for source in project.sources)


def test_staging_keeps_every_row_as_one_row(project):
    changes_rows = re.compile(r"\b(join|union|where|group by|qualify|unnest|select distinct)\b")
    staging = project.of_layer("staging")
    assert [name for name in staging if changes_rows.search(project.models[name]["raw_code"])] == []


def test_intermediate_models_state_their_grain(project):
    models = project.of_layer("intermediate")
    assert [name for name in models if not project.models[name]["description"].startswith("One row")] == []


def test_a_mart_that_is_published_as_a_view_reads_only_marts(project):
    views = [name for name, node in project.models.items() if node["config"]["meta"].get("publish_as")]
    assert {layer(node) for name in views for node in project.inputs(name)} == {"marts"}


def test_the_somatic_model_reads_nothing_that_depends_on_its_scores(project):
    read = SomaticModel(kind="somatic").input_tables()
    assert "stg_somatic_scores" not in project.upstream(*read)


def test_the_big_tables_need_no_rebuild_when_another_study_changes(project):
    big = project.upstream(
        *("mutations", "samples", "copy_number", "expression", "probe_expression", "clinical_attributes"),
        *("int_patient_fields", "int_endpoints", "int_genomic_issues", "int_clinical_issues"),
        "int_call_issues",
    )
    assert big & project.across_studies == REFERENCES


def test_what_patient_models_read_does_not_depend_on_the_other_genomic_files(project):
    read = project.upstream("patient_records", "gene_status", "survival", "study_overlaps")
    others = ["copy_number", "segments", "structural_variants", "expression", "settings_studies"]
    assert read.isdisjoint(f"stg_{table}" for table in others)


def test_an_untagged_model_gives_a_study_the_same_rows_without_the_other_studies(project, demo_workspace):
    settings = load_settings(demo_workspace)
    curation = curation_of(demo_workspace, settings)
    studies = sorted(settings.studies)
    for name in project.models.keys() - project.across_studies - set(project.of_layer("staging")):
        curation.ref(name)
        for half in (studies[::2], studies[1::2]):
            # Each CTE hides the input of the same name.
            inputs = [
                f"{parent} as (from main.{parent} where study_id in {half})"
                for parent in project.input_models(name) - project.across_studies
            ]
            alone = f"with {', '.join(inputs)} from ({project.models[name]['raw_code']})"
            digest = "select count(*), sum(hash(*columns(*))) from ({}) where study_id in {}"
            rebuilt, whole = (curation.query(digest.format(rows, half)) for rows in (alone, f"from {name}"))
            assert rebuilt.fetchall() == whole.fetchall(), name
