"""The drivers and mutational signatures of TCGA's lung adenocarcinomas."""

import os

import pytest
from scipy.stats import mannwhitneyu

from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources import landings
from oncohort.orchestration.sources.base import source_of
from tests.support.references import SKETCHED_SIGNATURES
from tests.support.studies import curation_of

FILES = {"hotspots": "v3_multi_type_residue.txt", "gene_roles": "intogen_2023_Compendium_Cancer_Genes.tsv"}
SIGNATURE_TABLES = [
    "patient_records",
    "mutations",
    "mutational_signatures",
    "reference_versions",
    "study_overlaps",
    "study_pairs",
]


@pytest.fixture(scope="module")
def landed(shared, tmp_path_factory):
    workspace, data = Workspace(tmp_path_factory.mktemp("luad")), shared / "data"
    studies = {"TCGA-LUAD": {"source": "tcga", "path": str(data / "gdc" / "TCGA-LUAD")}}
    references = {name: {"files": [str(data / "knowledge" / file)]} for name, file in FILES.items()}
    sketched = workspace.root / "sketched.tsv"
    SKETCHED_SIGNATURES.to_csv(sketched, sep="\t", index_label="Type")
    references["signatures"] = {"files": [os.environ.get("ONCOHORT_TEST_SIGNATURES", str(sketched))]}
    settings = Settings.model_validate({"format_version": 1, "studies": studies, "references": references})
    for name in settings.sources:
        landings.land(source_of(workspace, settings, name))
    return workspace, settings


@pytest.fixture(scope="module")
def curation(landed):
    return curation_of(*landed)


@pytest.mark.parametrize("is_built_in", [True, False], ids=["built in", "loaded"])
def test_the_known_drivers_lead_and_kras_excludes_egfr(landed, curation, is_built_in):
    workspace, settings = landed
    if is_built_in:
        curation = curation_of(workspace, settings.model_copy(update={"references": {}}))
    by_gene = curation.query("""
        select gene, list(distinct sample_id[:12]) as patients from {{ ref('alterations') }}
        where is_driver group by gene order by length(patients) desc, gene
    """).fetchall()
    genes, patients = [gene for gene, _ in by_gene], {gene: set(ids) for gene, ids in by_gene}
    assert genes[:2] == ["TP53", "KRAS"] and {"STK11", "EGFR"} <= set(genes[:6])
    assert "TTN" not in genes
    assert curation.query(
        "from {{ ref('alterations') }} where gene = 'BRAF' and description = 'V600E'"
    ).fetchall()
    expected_by_chance = len(patients["KRAS"]) * len(patients["EGFR"]) / 300
    assert expected_by_chance > 5 and not patients["KRAS"] & patients["EGFR"]
    assert curation.query("""
        select count(distinct trinucleotide_change), count(*) - count(trinucleotide_change)
        from {{ ref('mutations') }} where variant_type = 'SNP'
    """).fetchall() == [(96, 0)]


def test_sbs4_is_higher_in_smokers(curation):
    """With COSMIC's file if ONCOHORT_TEST_SIGNATURES names a copy, and else with sketches of five."""
    for table in SIGNATURE_TABLES:
        curation.ref(table)
    table = Exploration(curation.connection).frame(["smoking", "signature:SBS4"]).table.dropna()
    smoked, never = (rows["signature:SBS4"] for _, rows in table.groupby(table["smoking"] == "never"))
    assert (len(smoked), len(never)) == (198, 13)
    assert smoked.median() > never.median() + 0.15
    assert mannwhitneyu(smoked, never, alternative="greater").pvalue < 0.001
