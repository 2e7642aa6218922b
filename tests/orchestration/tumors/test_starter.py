"""The starter model's verdicts, from a VCF to the marts."""

import pytest

from oncohort.analytics.models.somatic.model import SomaticVersion
from oncohort.orchestration.curation.inputs import write_scores
from oncohort.orchestration.models.somatic.candidates import read_candidates
from tests.support.studies import Curated
from tests.support.vcfs import common_snp, missense, vcf_text, write_tumors

LISTED = ";gnomAD_AF=0.001"


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    plain = [missense(100 + n, "80,20", change="TTN|p.A5V") for n in range(20)]
    plain += [missense(300, "50,50", change="KRAS|p.Gly12Cys")]
    annotated = [common_snp(n + 1, "50,50") for n in range(50)] + plain
    annotated += [missense(400 + n, "50,50", change="MUC16|p.A5V", info=LISTED) for n in range(60)]
    annotated += [
        missense(500, "1,99", change="TP53|p.Arg175His", info=LISTED),
        missense(501, "58,42", change="EGFR|p.A5V"),
        f"chr1 502 C T PASS ANN=T|stop_gained|STK11|p.Gln37*{LISTED} AD 100,100",
    ]
    sheet = ["sample,vcf,target", "annotated,a.vcf,30", "plain,p.vcf,30"]
    study = write_tumors(folder, sheet, a_vcf=vcf_text(annotated), p_vcf=vcf_text(plain))
    balanced = [missense(400 + n, "50,50", change="MUC16|p.A5V", info=LISTED) for n in range(20)]
    balanced += [missense(500 + n, "50,50", change="TTN|p.A5V") for n in range(20)]
    sheet = ["sample,vcf,target,purity", "mixed,b.vcf,30,0.4", "pure,b.vcf,30,0.8"]
    by_purity = write_tumors(folder / "purity", sheet, b_vcf=vcf_text(balanced))
    marts, model = Curated(folder, {"ours": study, "purity": by_purity}), SomaticVersion.starter()
    rows = read_candidates(marts._curation.connection, marts._curation.ref, model.figures)
    scores = rows.join(model.predict(rows)).assign(scheme=None, model_version=1, is_starter_model=True)
    write_scores(marts._curation.connection, scores)
    return marts


def test_hotspots_stay_mutated_and_doubtful_genes_are_unknown(marts):
    where = "sample_id = 'annotated'"
    assert dict(marts.rows("somatic_calls", "ours", "gene, verdict", where, group=True)) == {
        "EGFR": "uncertain",
        "KRAS": "somatic",
        "MUC16": "germline",
        "STK11": "uncertain",
        "TP53": "somatic",
        "TTN": "somatic",
    }
    assert marts.rows("mutations", "ours", "gene", where, group=True) == [("KRAS",), ("TP53",), ("TTN",)]
    unknown = marts.rows("unread_genes", "ours", "gene, reason", where)
    assert unknown == [("EGFR", "uncertain_calls"), ("STK11", "uncertain_calls")]


def test_without_population_frequencies_there_is_no_corrected_tmb(marts):
    annotated, plain = marts.rows(
        "tumor_samples", "ours", "sample_id, naive_tmb_per_mb, corrected_tmb_per_mb"
    )
    assert annotated[2] == pytest.approx(22 / 30, rel=0.1)
    assert plain[1:] == (21 / 30, None)
    assert marts.value("samples", "ours", "tmb_per_mb", "sample_id = 'plain'") is None


def test_a_nearly_pure_tumor_gets_no_corrected_tmb_and_no_wild_type_from_reads_alone(marts):
    assert marts.rows("somatic_calls", "purity", "sample_id, gene, verdict", group=True) == [
        ("mixed", "MUC16", "germline"),
        ("mixed", "TTN", "germline"),
        ("pure", "MUC16", "germline"),
        ("pure", "TTN", "uncertain"),
    ]
    assert marts.rows("unread_genes", "purity", "sample_id, gene") == [("pure", "TTN")]
    columns = "sample_id, corrected_tmb_per_mb is null, corrected_tmb_upper is null"
    assert marts.rows("tumor_samples", "purity", columns) == [("mixed", False, False), ("pure", True, True)]
    assert marts.rows("samples", "purity", "sample_id", "tmb_per_mb is null") == [("pure",)]
    assert "nearly pure tumor (pure)" in marts.issue("purity", "nearly_pure_tumor")


def test_a_purity_that_cannot_be_estimated_is_asked_for(marts):
    assert "No purity is given for annotated, plain" in marts.issue("ours", "purity_unknown")
    assert marts.issue("purity", "purity_unknown") == ""
