import sys

import cyvcf2
import pandas as pd
import pytest

from oncohort.analytics import connect
from oncohort.analytics.errors import MissingLibraryError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.classify import classify
from oncohort.orchestration.settings.file import load_settings
from tests.support.cli import in_process, rows, succeed
from tests.support.vcfs import common_snp, missense, vcf_text, write_tumors

STUDY = "simulated_bladder_vcfs"


def test_a_vcf_and_a_maf_get_the_probabilities_of_the_warehouse(demo_workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))
    sheet = demo_workspace.root / load_settings(demo_workspace).studies[STUDY].path
    row = pd.read_csv(sheet, sep=None, engine="python").iloc[0]
    options = [sheet.parent / row["vcf"], "--segments", sheet.parent / row["segments"]]
    options += ["--patient", row["patient"]]
    for name in ("out.vcf.gz", "out.maf"):
        assert "Called somatic" in in_process("classify", *options, "--output", tmp_path / name)
    with connect(demo_workspace.root) as connection:
        query = "select probability from somatic_calls where sample_id = ? order by record, allele"
        stored = connection.execute(query, [row["sample"]]).df()["probability"].tolist()

    records = list(cyvcf2.VCF(tmp_path / "out.vcf.gz"))
    assert len(records) == len(list(cyvcf2.VCF(options[0])))
    written = [value for record in records if (value := record.INFO.get("SOMATIC_PROB")) is not None]
    maf = pd.read_csv(tmp_path / "out.maf", sep="\t", comment="#")
    assert written == pytest.approx(stored, rel=1e-3)
    assert maf["SOMATIC_PROB"].tolist() == pytest.approx(stored, rel=1e-3)


def test_a_lab_without_normals_gets_the_starter_model_and_is_told_so(tmp_path):
    workspace = Workspace(tmp_path)
    records = [common_snp(n + 1, "50,50") for n in range(50)]
    records += [missense(100 + n, "80,20" if n < 20 else "50,50", change="TTN|p.A5V") for n in range(60)]
    study = write_tumors(tmp_path, ["sample,vcf,target", "t,t.vcf,30"], t_vcf=vcf_text(records))
    succeed(workspace, "init")
    said = succeed(workspace, "classify", tmp_path / "t.vcf", "--output", tmp_path / "out.maf").stderr
    assert "has not learned from your tumors" in said
    maf = pd.read_csv(tmp_path / "out.maf", sep="\t", comment="#")
    assert maf["Mutation_Status"].tolist() == ["Somatic"] * 20 + ["Germline"] * 40

    succeed(workspace, "add", "tumors", study["path"], "--study", "ours")
    succeed(workspace, "refresh")
    query = "select n_predicted_somatic, is_starter_model from tumor_samples"
    assert rows(workspace, "sql", query) == [{"n_predicted_somatic": 20, "is_starter_model": True}]


def test_a_model_whose_library_is_gone_says_so(demo_workspace, tmp_path, monkeypatch):
    (file := tmp_path / "t.vcf").write_text(vcf_text([missense(5, "5,5")]))
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))
    monkeypatch.delitem(sys.modules, "oncohort.analytics.models.somatic.boosted", raising=False)
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(MissingLibraryError, match="needs xgboost, which is not installed"):
        classify(file, tmp_path / "out.maf")
    assert list(tmp_path.iterdir()) == [file]
