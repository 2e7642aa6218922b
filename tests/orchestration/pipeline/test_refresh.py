import shutil

from oncohort.analytics import connect
from oncohort.analytics.storage.releases import current_release
from oncohort.orchestration.automation.refresh import refresh
from oncohort.orchestration.settings.file import delete_study, save_entry, save_study
from oncohort.orchestration.settings.schema import BUILT_IN_MODELS
from tests.support.cli import oncohort, one_error, rows, succeed
from tests.support.server import Reply, Server
from tests.support.small import assert_equals_a_build_from_nothing, edit, query

EXOME, CLINIC, PANEL = "simulated_lung_exome", "simulated_lung_clinic", "simulated_lung_panel"
PAIRED_VCF = """\
##fileformat=VCFv4.2
##reference=GRCh38
##INFO=<ID=ANN,Number=.,Type=String,Description="Allele | Annotation | Annotation_Impact | Gene_Name">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tTUMOR\tNORMAL
12\t25245350\t.\tC\tA\t.\tPASS\tANN=A|missense_variant|MODERATE|KRAS\tAD\t20,10\t{normal_reads}
"""


def test_with_nothing_changed_neither_dagster_nor_dbt_starts(demo_copy):
    before = current_release(demo_copy)
    shutil.rmtree(demo_copy.scratch)
    (demo_copy.root / "simulated" / CLINIC / "data_mutations.txt").touch()
    assert "Nothing has changed" in succeed(demo_copy, "refresh").stderr
    assert current_release(demo_copy) == before
    assert not list(demo_copy.scratch.glob("*/"))


def test_a_typo_in_the_settings_changes_nothing(demo_copy):
    before = current_release(demo_copy)
    edit(demo_copy.settings_file, "keep_releases", "keep_relases")
    assert "Did you mean 'keep_releases'" in one_error(oncohort(demo_copy, "refresh"))
    assert current_release(demo_copy) == before


def test_a_broken_study_is_stale_until_it_is_mended(demo_copy):
    before = current_release(demo_copy)
    file = demo_copy.root / "simulated" / f"{EXOME}.tar.gz"
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    assert "cut off" in one_error(oncohort(demo_copy, "refresh"))
    assert current_release(demo_copy) == before
    assert " stale " in succeed(demo_copy, "status").stdout
    file.write_bytes(whole)
    succeed(demo_copy, "refresh")
    assert " stale " not in succeed(demo_copy, "status").stdout


def test_changed_downloaded_removed_and_broken_studies_in_one_refresh(demo_copy):
    before, data = current_release(demo_copy), demo_copy.root / "simulated"
    for name in BUILT_IN_MODELS.keys() - {"nb_evidence", "somatic"}:
        save_entry(demo_copy, "models", name, {"enabled": False})
    edit(data / CLINIC / "data_mutations.txt", "\nTP53\t", "\nMLL3\t")
    (data / PANEL / "data_clinical_sample.txt").unlink()
    delete_study(demo_copy, "simulated_melanoma")
    edit(demo_copy.settings_file, f'path = "simulated/{EXOME}.tar.gz"', "")
    with Server() as server, connect(demo_copy.root) as reader:
        server.serve(f"/{EXOME}.tar.gz", Reply.file((data / f"{EXOME}.tar.gz").read_bytes()))
        addresses = f'cbioportal_datahub = "{server.url}"\ncbioportal_api = "{server.url}"'
        edit(demo_copy.settings_file, "[services]", f"[services]\n{addresses}")
        result = oncohort(demo_copy, "refresh", offline=False)
        after = current_release(demo_copy)
        oncohort(demo_copy, "refresh", offline=False)
        assert server.statuses(f"/{EXOME}.tar.gz") == [200, 304]
        assert reader.sql("select count(*) from studies").fetchall() == [(len(before.studies),)]

    assert "last good data is kept" in one_error(result)
    assert current_release(demo_copy) == after != before
    assert set(after.studies) == set(before.studies) - {"simulated_melanoma"}
    assert after.studies[PANEL] == before.studies[PANEL]
    assert after.models["nb_evidence"]["versions"] == [1, 2]
    assert_equals_a_build_from_nothing(demo_copy)
    query = f"select n_mutated > 0 as has from gene_frequencies where study_id = '{CLINIC}' and gene = 'TP53'"
    assert rows(demo_copy, "sql", query) == [{"has": False}]
    assert rows(demo_copy, "sql", query, "--release", before.release_id) == [{"has": True}]


def test_a_new_studys_normals_reach_mutations_with_the_somatic_model_off(small_copy):
    save_entry(small_copy, "models", "somatic", {"enabled": False})

    def add_tumor(study_id, patients):
        rows = "".join(f"{name},{name},{study_id}.vcf,NORMAL\n" for name in patients)
        (small_copy.root / f"{study_id}.csv").write_text("sample,patient,vcf,normal\n" + rows)
        reads = "30,0" if study_id == "first" else "15,15"
        (small_copy.root / f"{study_id}.vcf").write_text(PAIRED_VCF.format(normal_reads=reads))
        save_study(small_copy, study_id, {"source": "tumors", "path": f"{study_id}.csv", "panel": "exome"})
        assert refresh(small_copy).failures == {}
        return query(small_copy, "select gene from mutations where study_id = 'first'")

    assert add_tumor("first", ["a"]) == [("KRAS",)]
    # Two other patients carry the allele in their normals, so it is no longer a candidate.
    assert add_tumor("second", ["b", "c"]) == []
