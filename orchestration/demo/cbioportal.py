"""A simulated population's tables, in cBioPortal's file formats.

`samples` is always a frame with `person`, `patient_id` and `sample_id`.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from oncohort.orchestration.demo.genes import genome

#: By the name that follows `data_` or `meta_`: genetic_alteration_type, datatype and stable_id.
_PROFILES = {
    "clinical_patient": ("CLINICAL", "PATIENT_ATTRIBUTES", None),
    "clinical_sample": ("CLINICAL", "SAMPLE_ATTRIBUTES", None),
    "timeline_sequencing": ("CLINICAL", "TIMELINE", None),
    "timeline_specimen": ("CLINICAL", "TIMELINE", None),
    "timeline_treatment": ("CLINICAL", "TIMELINE", None),
    "gene_panel_matrix": ("GENE_PANEL_MATRIX", "GENE_PANEL_MATRIX", None),
    "mutations": ("MUTATION_EXTENDED", "MAF", "mutations"),
    "cna": ("COPY_NUMBER_ALTERATION", "DISCRETE", "cna"),
    "cna_hg19_seg": ("COPY_NUMBER_ALTERATION", "SEG", None),
    "sv": ("STRUCTURAL_VARIANT", "SV", "structural_variants"),
    "mrna_seq": ("MRNA_EXPRESSION", "CONTINUOUS", "rna_seq_mrna"),
}
_CASE_LIST_CATEGORIES = {
    "all": "all_cases_in_study",
    "sequenced": "all_cases_with_mutation_data",
    "cna": "all_cases_with_cna_data",
}
_ATTRIBUTE_LABELS = {
    "AGE": "Diagnosis Age",
    "AGE_YRS": "Age (yrs)",
    "ALBUMIN": "Albumin (g/dL)",
    "ECOG_PERFORMANCE_STATUS": "ECOG Performance Status",
    "LINES_OF_TX": "Lines of Treatment",
    "NLR": "Neutrophil-to-Lymphocyte Ratio",
    "OS_MONTHS": "Overall Survival (Months)",
    "OS_STATUS": "Overall Survival Status",
    "PATIENT_ID": "Patient Identifier",
    "PDL1_EXP": "PD-L1 Expression (Percentage)",
    "PDL1_SCORE": "PD-L1 Score (%)",
    "PFS_MONTHS": "Progression-Free Survival (Months)",
    "PFS_STATUS": "Progression-Free Status",
    "SAMPLE_ID": "Sample Identifier",
    "TMB_NONSYNONYMOUS": "TMB (nonsynonymous)",
}


class StudyFiles:
    """One study's files, gathered in `files` as text by relative path."""

    def __init__(self, study_id: str, *, name: str, description: str, cancer_type: str) -> None:
        self.study_id = study_id
        self.files: dict[str, str] = {}
        self._add_keys(
            "meta_study.txt",
            type_of_cancer=cancer_type,
            name=name,
            description=description,
            is_simulated="true",
        )

    def add_meta(self, profile: str) -> str:
        """Describe a data file without writing it, and return its name."""
        alteration_type, datatype, stable_id = _PROFILES[profile]
        file = "data_cna_hg19.seg" if datatype == "SEG" else f"data_{profile}.txt"
        keys = {"genetic_alteration_type": alteration_type, "datatype": datatype, "data_filename": file}
        if datatype == "SEG":
            keys |= {"reference_genome_id": "hg19", "description": "Simulated segments"}
        if stable_id:
            keys |= {"stable_id": stable_id, "show_profile_in_analysis_tab": "true"}
            keys |= dict.fromkeys(["profile_name", "profile_description"], f"Simulated {stable_id}")
        self._add_keys(f"meta_{profile}.txt", **keys)
        return file

    def add(self, profile: str, table: pd.DataFrame, *, missing: str = "") -> None:
        header = _clinical_header(table) if profile.startswith("clinical") else ""
        rows = table.to_csv(sep="\t", index=False, na_rep=missing, lineterminator="\n", float_format="%g")
        self.files[self.add_meta(profile)] = header + rows

    def add_case_lists(self, sample_ids: Iterable[str], *kinds: str) -> None:
        ids = "\t".join(sample_ids)
        for kind in kinds:
            self._add_keys(
                f"case_lists/cases_{kind}.txt",
                stable_id=f"{self.study_id}_{kind}",
                case_list_name=f"Samples: {kind}",
                case_list_description=f"Simulated samples: {kind}",
                case_list_category=_CASE_LIST_CATEGORIES[kind],
                case_list_ids=ids,
            )

    def _add_keys(self, file: str, **keys: str) -> None:
        self.files[file] = _key_lines({"cancer_study_identifier": self.study_id, **keys})


def panel_file(panel_id: str, genes: Iterable[str]) -> str:
    return _key_lines(
        {"stable_id": panel_id, "description": "A simulated gene panel", "gene_list": "\t".join(genes)}
    )


def mutation_table(calls: pd.DataFrame) -> pd.DataFrame:
    """A MAF, from calls that have a `sample_id`."""
    return pd.DataFrame(
        {
            "Hugo_Symbol": calls["gene"],
            "NCBI_Build": "GRCh37",
            "Chromosome": calls["chromosome"],
            "Start_Position": calls["position"],
            "End_Position": calls["position"],
            "Variant_Classification": calls["variant_classification"],
            "Variant_Type": np.where(calls["alt"] == "-", "DEL", "SNP"),
            "Reference_Allele": calls["ref"],
            "Tumor_Seq_Allele1": calls["ref"],
            "Tumor_Seq_Allele2": calls["alt"],
            "Tumor_Sample_Barcode": calls["sample_id"],
            "Mutation_Status": "Somatic",
            "HGVSp_Short": "p." + calls["protein_change"],
            "t_ref_count": calls["ref_reads"],
            "t_alt_count": calls["alt_reads"],
        }
    )


def copy_number_table(events: pd.DataFrame, samples: pd.DataFrame, genes: list[str]) -> pd.DataFrame:
    by_person = events.pivot(index="person", columns="gene", values="call")
    return gene_by_sample_table(by_person.reindex(samples["person"], columns=genes).fillna(0), samples)


def gene_by_sample_table(by_person: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    by_sample = by_person.loc[samples["person"]].set_axis(list(samples["sample_id"]))
    return by_sample.T.copy().rename_axis("Hugo_Symbol").reset_index()


def segment_table(segments: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    rows = samples.merge(segments, on="person")
    return pd.DataFrame(
        {
            "ID": rows["sample_id"],
            "chrom": rows["chromosome"],
            "loc.start": rows["start"],
            "loc.end": rows["end"],
            "num.mark": rows["end"] // 100_000,
            "seg.mean": rows["log2_ratio"],
        }
    )


def structural_variant_table(fusions: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    rows, genes = samples.merge(fusions, on="person"), genome()
    table = pd.DataFrame({"Sample_Id": rows["sample_id"], "SV_Status": "SOMATIC", "NCBI_Build": "GRCh37"})
    for site, gene in (("Site1", rows["gene_5_prime"]), ("Site2", rows["gene_3_prime"])):
        table[f"{site}_Hugo_Symbol"] = gene
        table[f"{site}_Chromosome"] = gene.map(genes["chromosome"])
        table[f"{site}_Position"] = gene.map(genes["start"])
    return table.assign(Event_Info=rows["gene_5_prime"] + "-" + rows["gene_3_prime"] + " Fusion")


def _clinical_header(table: pd.DataFrame) -> str:
    labels = [_ATTRIBUTE_LABELS.get(column, column.replace("_", " ").title()) for column in table.columns]
    types = [
        "NUMBER" if pd.to_numeric(table[column], errors="coerce").notna().any() else "STRING"
        for column in table.columns
    ]
    return "".join("#" + "\t".join(row) + "\n" for row in (labels, labels, types, ["1"] * len(labels)))


def _key_lines(keys: Mapping[str, str]) -> str:
    return "".join(f"{key}: {value}\n" for key, value in keys.items())
