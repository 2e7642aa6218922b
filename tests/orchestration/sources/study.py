"""A miniature cBioPortal study, as text by file name."""

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.demo.files import write_folder
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.base import source_of
from tests.orchestration.landed import Landed, tsv

SAMPLES = tsv("PATIENT_ID | SAMPLE_ID", "P1 | S1", "P2 | S2", "P3 | S3")
MAF = tsv("Hugo_Symbol | Tumor_Sample_Barcode | Variant_Classification", "TP53 | S1 | Missense_Mutation")

_TYPES = {
    "clinical_patient": ("CLINICAL", "PATIENT_ATTRIBUTES"),
    "clinical_sample": ("CLINICAL", "SAMPLE_ATTRIBUTES"),
    "timeline": ("CLINICAL", "TIMELINE"),
    "mutations": ("MUTATION_EXTENDED", "MAF"),
    "gistic": ("COPY_NUMBER_ALTERATION", "DISCRETE"),
    "gene_panel_matrix": ("GENE_PANEL_MATRIX", "GENE_PANEL_MATRIX"),
    "mrna": ("MRNA_EXPRESSION", "CONTINUOUS"),
    "rna_seq_zscores": ("MRNA_EXPRESSION", "Z-SCORE"),
    "methylation": ("METHYLATION", "CONTINUOUS"),
}


def study_files(**data):
    """Each data file beside its meta file; for None, the meta file alone."""
    files = {"meta_study.txt": "cancer_study_identifier: tiny\nname: A study: tiny\ntype_of_cancer: luad\n"}
    for name, text in ({"clinical_sample": SAMPLES} | data).items():
        alteration, datatype = _TYPES[name]
        files[f"meta_{name}.txt"] = (
            f"genetic_alteration_type: {alteration}\ndatatype: {datatype}\n"
            f"stable_id: {name}\ndata_filename: data_{name}.txt\n"
        )
        if text is not None:
            files[f"data_{name}.txt"] = text
    return files


def panel(panel_id, *genes):
    return f"stable_id: {panel_id}\ngene_list: " + "\t".join(genes) + "\n"


def source(root, study_id="tiny", settings=None, **study):
    content = {"format_version": 1, "studies": {study_id: {"source": "cbioportal", **study}}}
    return source_of(Workspace(root), Settings.model_validate(content | (settings or {})), study_id)


def land(root, files, **study):
    write_folder(root / "tiny", files)
    return Landed(source(root, path="tiny", **study).land)
