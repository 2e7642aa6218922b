import io
import tarfile

import pytest

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.settings.file import load_settings
from tests.support.cli import oncohort, one_error, succeed
from tests.support.server import Reply, Server
from tests.support.studies import write_study


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    succeed(workspace, "init")
    return workspace


def tarball(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def test_add_and_remove_edit_the_settings(workspace, tmp_path):
    folder = write_study(tmp_path / "mine", patients=["PATIENT_ID", "a"])
    succeed(workspace, "add", "cbioportal", folder, "--immunotherapy")
    assert load_settings(workspace).studies["mine"].immunotherapy
    assert "not loaded yet" in succeed(workspace, "status").stdout
    assert "Did you mean 'mine'" in one_error(oncohort(workspace, "remove", "mien"))
    succeed(workspace, "remove", "mine")
    assert load_settings(workspace).studies == {} and folder.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tarball({"s/meta_study.txt": bytes(range(256)) * 99})[:200], "cut off"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "LFS pointer"),
        (tarball({"../outside.txt": b"x"}), "leaves the folder"),
        (tarball({"s/meta_study.txt": b"name: s"}), "sample file"),
    ],
    ids=["cut", "lfs", "escape", "no_samples"],
)
def test_a_bad_study_is_not_added(workspace, tmp_path, content, cause):
    file = tmp_path / "study.tar.gz"
    file.write_bytes(content)
    message = one_error(oncohort(workspace, "add", "cbioportal", file))
    assert cause in message and str(file) in message
    assert load_settings(workspace).studies == {}


def test_an_unknown_id_is_not_added(workspace):
    with Server() as server:
        server.serve("/study_list.json", Reply.json(["luad_tcga"]))
        text = workspace.settings_file.read_text()
        workspace.settings_file.write_text(
            text.replace("[services]", f'[services]\ncbioportal_datahub = "{server.url}"')
        )
        message = one_error(oncohort(workspace, "add", "cbioportal", "luad_tgca", offline=False))
    assert "Did you mean 'luad_tcga'" in message


def test_init_keeps_what_is_there_and_knows_its_presets(workspace, tmp_path):
    assert "exists already" in one_error(oncohort(workspace, "init"))
    real = Workspace(tmp_path / "real")
    succeed(real, "init", "--preset", "lung-ici")
    assert "nsclc_pd1_msk_2018" in load_settings(real).studies
    assert "holds real studies" in one_error(oncohort(real, "demo", "--no-dashboard"))
