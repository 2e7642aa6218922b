import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.demo.files import write_folder, write_tarball
from tests.orchestration.landed import Landed, tsv
from tests.orchestration.sources.study import MAF, SAMPLES, land, source, study_files

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"


def test_a_study_says_what_it_is(tmp_path):
    landed = land(tmp_path, study_files() | {"LICENSE": "ODbL\n"})
    assert landed.rows("study", "name", "cancer_type", "licence") == [("A study: tiny", "luad", "ODbL")]
    assert "issues" not in landed.tables


@pytest.mark.parametrize("top_folder", [".", "tiny", "public/tiny"])
def test_a_tarball_with_macos_members_lands_as_its_folder_does(tmp_path, top_folder):
    files = study_files(mutations=MAF)
    forks = {f"._{name}": "\x00\x05\x16\x07" for name in files} | {"__MACOSX/meta_study.txt": "\x00"}
    write_tarball(tmp_path / "tiny.tar.gz", top_folder, files | forks)
    assert Landed(source(tmp_path, path="tiny.tar.gz").land).tables == land(tmp_path, files).tables
    assert list((tmp_path / ".oncohort" / "unpacked").iterdir()) == []


def test_files_are_found_through_their_meta_files(tmp_path):
    files = study_files(mutations=None) | {"Calls.MAF": MAF}
    files["calls_meta.txt"] = files.pop("meta_mutations.txt").replace("data_mutations.txt", "calls.maf")
    assert land(tmp_path, files).column("mutations", "gene") == ["TP53"]


def without(name):
    return {other: text for other, text in study_files().items() if other != name}


def renamed_samples(name):
    meta = study_files()["meta_clinical_sample.txt"].replace("data_clinical_sample.txt", name)
    return study_files() | {"meta_clinical_sample.txt": meta}


REFUSED = {
    "is not a cBioPortal study: it has no meta_study.txt": without("meta_study.txt"),
    "data_clinical_sample.txt is missing": without("data_clinical_sample.txt"),
    "has no clinical sample file": without("meta_clinical_sample.txt"),
    "data_mutations.txt is a Git LFS pointer": study_files(mutations=POINTER),
    "leaves the study's folder": renamed_samples("../samples.txt"),
    "holds 2 studies": {f"{top}/{name}": text for top in "ab" for name, text in study_files().items()},
}


@pytest.mark.parametrize(("message", "files"), REFUSED.items(), ids=REFUSED)
def test_what_is_not_a_whole_study_is_refused(tmp_path, message, files):
    with pytest.raises(OncohortError, match=f"tiny.*{message}"):
        land(tmp_path, files)


def test_a_fault_in_a_tarball_is_placed_by_the_tarball_and_its_member(tmp_path):
    write_tarball(tmp_path / "tiny.tar.gz", "tiny", study_files(clinical_sample=SAMPLES + "P4\n"))
    with pytest.raises(OncohortError, match=r"tiny\.tar\.gz/tiny/data_clinical_sample\.txt, line 5"):
        Landed(source(tmp_path, path="tiny.tar.gz").land)


def test_a_path_that_has_gone_is_named(tmp_path):
    with pytest.raises(OncohortError, match="moved does not exist"):
        source(tmp_path, path="moved").input_files()


def test_every_file_that_is_not_loaded_is_reported(tmp_path):
    matrix = tsv("Hugo_Symbol | S1", "TP53 | 8.5")
    files = study_files(
        mutations=None, methylation=matrix, rna_seq_zscores=matrix.replace("8.5", "0"), mrna=matrix
    )
    landed = land(tmp_path, files | {"data_gene_panel_matrix.txt": tsv("SAMPLE_ID | mutations", "S1 | A")})
    assert sorted(landed.rows("issues", "severity", "detail")) == [
        ("note", "data_methylation.txt (methylation) is not loaded: its type is not supported."),
        ("note", "data_rna_seq_zscores.txt (mrna expression) is not loaded: another file of its type is."),
        ("warning", "data_gene_panel_matrix.txt is not loaded: no meta file names it."),
        ("warning", "meta_mutations.txt names data_mutations.txt, which is absent."),
    ]
    assert landed.column("profiles", "profile") == ["samples", "expression"]
    assert landed.column("expression", "value") == ["8.5"]


@pytest.mark.parametrize(
    "text",
    [
        "stable_id: tiny_sequenced\ncase_list_ids: S1\tS2\tS3\t\n",
        "Stable_ID : TINY_Sequenced\r\ncase_list_ids: S1, S2 S3\r\n",
        "cancer_study_identifier: old\nstable_id: old_sequenced\ncase_list_ids: S1\tS2\tS3",
        "cancer_study_identifier: tiny\nstable_id: old_sequenced\ncase_list_ids: S1\tS2\tS3",
    ],
)
def test_a_sequenced_sample_with_no_call_is_on_the_list(tmp_path, text):
    landed = land(tmp_path, study_files(mutations=MAF) | {"case_lists/cases_sequenced.txt": text})
    assert landed.rows("sample_lists", "list_id", "sample_id") == [("sequenced", f"S{n}") for n in "123"]


def test_an_empty_case_list_is_kept_and_a_broken_one_is_reported(tmp_path):
    lists = {"case_lists/a.txt": "stable_id: tiny_cna\ncase_list_ids:\n", "case_lists/b.txt": "S1\nS2\n"}
    landed = land(tmp_path, study_files() | lists)
    assert landed.rows("sample_lists", "list_id", "sample_id") == [("cna", None)]
    assert landed.column("issues", "detail") == ["case_lists/b.txt is not loaded: it has no stable_id."]


def test_the_inputs_are_the_visible_files_and_the_panels(tmp_path):
    write_folder(tmp_path / "tiny", study_files() | {".DS_Store": "", ".git/HEAD": ""})
    write_folder(tmp_path / "panels", {"a.txt": ""})
    local = source(tmp_path, path="tiny", panels="panels")
    assert {file.name for file in local.input_files()} == {*study_files(), "a.txt"}
    assert not local.uses_network
