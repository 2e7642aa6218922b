"""A stored file's keys change only together with its format version."""

import json

import pytest

from oncohort.analytics.storage.formats import DamagedFileError, NewerFormatError, StoredFile
from oncohort.analytics.storage.freshness import StudyState, UnfinishedRefresh
from oncohort.analytics.storage.model_versions import VersionInfo
from oncohort.analytics.storage.releases import Release
from oncohort.orchestration.sources.landings import LandedStudy

#: To change a line, add a migration.
KEYS = {
    (StudyState, 1): "fingerprint landed_at checked_at error",
    (UnfinishedRefresh, 1): "started_at n_tries error",
    (LandedStudy, 2): "checksum sizes tables",
    (Release, 2): "release_id published_at code_version fingerprint studies gene_reference models changes "
    "landings tables warehouse_checksum",
    (VersionInfo, 2): "outcome n_patients n_positive training_studies scored_studies is_simulated summary "
    "warning training_method name version family settings trained_at data_fingerprint exclusions method "
    "libraries",
}


class Renamed(StoredFile):
    migrations = (lambda old: {"count": old["n"]}, lambda old: {"total": old["count"]})

    total: int


def test_each_format_has_the_keys_of_its_version():
    schemas = [schema for schema in StoredFile.__subclasses__() if schema is not Renamed]
    assert {
        (schema, len(schema.migrations) + 1): " ".join(
            name for name, field in schema.model_fields.items() if not field.exclude
        )
        for schema in schemas
    } == KEYS


@pytest.mark.parametrize(
    "content", [{"n": 3}, {"format_version": 2, "count": 3}, {"format_version": 3, "total": 3}]
)
def test_every_earlier_version_is_migrated(tmp_path, content):
    (file := tmp_path / "file.json").write_text(json.dumps(content))
    assert json.loads(Renamed.read(file).to_json()) == {"format_version": 3, "total": 3}


@pytest.mark.parametrize("text", ["", '{"n": ', "[1]", "7", '{"n": "x"}', '{"format_version": "a"}', "{}"])
def test_a_damaged_file_is_named(tmp_path, text):
    (file := tmp_path / "file.json").write_text(text)
    with pytest.raises(DamagedFileError, match=r"file\.json is missing or damaged"):
        Renamed.read(file)


def test_a_newer_format_is_refused_and_not_taken_for_damage(tmp_path):
    (file := tmp_path / "file.json").write_text('{"format_version": 4}')
    with pytest.raises(NewerFormatError, match="version 4, and this oncohort reads up to 3"):
        Renamed.read_if_whole(file)
