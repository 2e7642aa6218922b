import re
import tomllib

import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.settings.file import (
    PRESETS,
    TEMPLATE,
    create_settings,
    delete_study,
    load_settings,
    save_study,
    stored_path,
)

STUDY = 'format_version = 1\n[studies.a]\nsource = "cbioportal"\n'
ENTRY = {"source": "cbioportal", "path": "studies/b"}


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


def written(workspace, text):
    workspace.settings_file.write_text(text, encoding="utf-8")
    return workspace


@pytest.mark.parametrize("preset", [None, *PRESETS])
def test_a_new_file_holds_its_preset(workspace, preset):
    create_settings(workspace, preset)
    assert list(load_settings(workspace).studies) == list(PRESETS[preset]["studies"] if preset else [])


def test_the_template_shows_the_defaults_and_its_examples_are_valid(workspace):
    defaults = load_settings(written(workspace, "format_version = 1"))
    template = TEMPLATE.read_text(encoding="utf-8")
    assert load_settings(written(workspace, re.sub(r"# (?=cbioportal_)", "", template))) == defaults
    examples = [re.split(r"\s{2,}", line)[0] for line in re.findall(r"^#   (.*)", template, re.MULTILINE)]
    study = load_settings(written(workspace, STUDY + "\n".join(examples))).studies["a"]
    assert {row["rule"] for row in study.rule_rows()} >= {"column", "value", "time_origin", "overlaps"}


def test_an_existing_file_is_never_replaced(workspace):
    with pytest.raises(OncohortError, match="exists already"):
        create_settings(written(workspace, STUDY))
    assert workspace.settings_file.read_text() == STUDY


def test_an_unknown_preset_writes_nothing(workspace):
    with pytest.raises(OncohortError, match="Choose from: lung-ici"):
        create_settings(workspace, "lung")
    with pytest.raises(OncohortError, match="Run `oncohort init`"):
        load_settings(workspace)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STUDY + "[netwrok]", "'netwrok' is not a setting. Did you mean 'network'?"),
        (STUDY + "panel = 'x'", "at studies.a: 'panel' is not a setting. Did you mean 'panels'?"),
        (STUDY + "columns = { pdl1_precent = 'X' }", "Did you mean 'pdl1_percent'?"),
        (STUDY + "values = { sex = { '0' = 'woman' } }", "'woman' is not a value of sex: use female, male"),
        (STUDY + "immunotherapy = 'yes'", "at studies.a.immunotherapy: Input should be a valid boolean"),
        (STUDY + "path = ", "is not valid TOML"),
        (STUDY + "[network]\nretries = -1", "at network.retries"),
        (STUDY + "[network]\ntimeout_seconds = inf", "at network.timeout_seconds"),
        (STUDY + "[services]\ncbioportal_api = 'localhost'", "'localhost' is not an http or https address"),
        (STUDY + "[persons]\nlinks = [['a:1', 'P2']]", "'P2' should read STUDY_ID:PATIENT_ID"),
        (STUDY.replace("studies.a", 'studies."../a"'), "'../a' is not a study ID"),
        (STUDY.replace("cbioportal", "cbio"), "at studies.a: Its `source` should be one of 'cbioportal'"),
        ("", "at format_version: Field required"),
    ],
)
def test_a_mistake_is_named_with_its_place(workspace, text, message):
    with pytest.raises(OncohortError, match=rf"oncohort\.toml.*{re.escape(message)}"):
        load_settings(written(workspace, text))


def test_a_newer_format_is_neither_read_nor_edited(workspace):
    text = "format_version = 99\n[a_later_section]\n"
    with pytest.raises(OncohortError, match=r"format version 99.*Upgrade oncohort"):
        save_study(written(workspace, text), "b", ENTRY)
    assert workspace.settings_file.read_text() == text
    assert not workspace.scratch.exists()


def test_an_edit_keeps_the_users_comments_and_keys(workspace):
    text = f"# Ours\n{STUDY}path = 'old'\nimmunotherapy = true  # Table 1\n\n[network]\nretries = 1 # slow\n"
    save_study(written(workspace, text), "b", ENTRY)
    save_study(workspace, "a", {"source": "cbioportal", "path": None, "panels": "panels"})
    studies = load_settings(workspace).studies
    assert (studies["a"].path, studies["a"].panels, studies["a"].immunotherapy) == (None, "panels", True)
    assert studies["b"].path == "studies/b"
    delete_study(workspace, "b")
    assert list(load_settings(workspace).studies) == ["a"]
    assert re.findall("# .*", workspace.settings_file.read_text()) == ["# Ours", "# Table 1", "# slow"]


LAYOUTS = {
    "inline": 'format_version = 1\nstudies = { a = { source = "cbioportal" } }\n',
    "dotted": 'format_version = 1\nstudies.a.source = "cbioportal"\n[network]\nretries = 1\n',
    "apart": f'{STUDY}[network]\nretries = 1\n[studies.a.columns]\nsex = "X"\n',
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_a_study_is_added_and_removed_in_any_layout(workspace, text):
    before = load_settings(written(workspace, text))
    save_study(workspace, "b.1", ENTRY)
    assert tomllib.loads(workspace.settings_file.read_text())["studies"]["b.1"] == ENTRY
    delete_study(workspace, "b.1")
    assert load_settings(workspace) == before


def test_an_edit_that_would_spoil_the_file_is_not_saved(workspace):
    with pytest.raises(OncohortError, match="is not a study ID"):
        save_study(written(workspace, STUDY), "my study", ENTRY)
    assert workspace.settings_file.read_text() == STUDY


def test_removing_an_unknown_study_suggests_one(workspace):
    create_settings(workspace, "lung-ici")
    with pytest.raises(OncohortError, match="Did you mean 'luad_mskcc_2015'"):
        delete_study(workspace, "luad_msk_2015")


def test_a_path_inside_the_workspace_is_stored_relative(workspace):
    (workspace.root / "studies" / "a").mkdir(parents=True)
    (workspace.root.parent / "a").mkdir(exist_ok=True)
    assert stored_path(workspace, workspace.root / "studies" / "a") == "studies/a"
    assert stored_path(workspace, workspace.root.parent / "a") == str(workspace.root.parent / "a")
