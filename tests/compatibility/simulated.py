"""A tiny study of each kind of source. The values are clean, so no corrected rule should move them."""

import json
from uuid import UUID

import numpy as np
import pandas as pd

#: Each gene's chromosome, a position in it, and the protein change of its calls.
GENES = {
    "EGFR": ("7", 55_191_822, "L858R"),
    "KEAP1": ("19", 10_491_903, "G333C"),
    "KRAS": ("12", 25_245_351, "G12C"),
    "STK11": ("19", 1_220_488, "D194Y"),
    "TP53": ("17", 7_674_220, "R248L"),
}
PANEL = [*GENES, "ALK", "EML4", "MET"]
EXPRESSED = ["CD274", "CD8A", "EGFR", "KDR", "MET", "SOX2"]
VCF_HEADER = """##fileformat=VCFv4.2
##reference=GRCh38
##contig=<ID=chr1,length=248956422>
##INFO=<ID=ANN,Number=.,Type=String,Description="Functional annotations: 'Allele | Annotation | Gene_Name'">
##INFO=<ID=gnomAD_AF,Number=A,Type=Float,Description="Simulated population frequency">
##INFO=<ID=COSMIC_CNT,Number=A,Type=Integer,Description="Simulated COSMIC count">
##INFO=<ID=TNC,Number=1,Type=String,Description="Trinucleotide context">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads with each allele">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tTUMOR"""


def files(n_clinic_patients):
    """Texts by path. The clinic's table grows at its end, and nothing else changes with it."""
    rng = np.random.default_rng(0)
    lung = patients(rng, 110)
    # The clinic's first patient is the trial's last.
    trial, clinic = lung[:60], lung[59:][:n_clinic_patients]
    folders = {
        "trial": cbioportal_study(trial, rng),
        "clinic": own_table(clinic),
        "gdc": tcga_project(patients(rng, 6), rng),
        "geo": geo_series(rng),
        "tumors": tumor_sheet(rng),
        "hgnc": {"genes.tsv": "symbol\tprev_symbol\talias_symbol\nKRAS\tKRAS2\t\nSTK11\t\tLKB1\n"},
    }
    return {f"{folder}/{name}": text for folder, texts in folders.items() for name, text in texts.items()}


def patients(rng, n):
    mutated = {gene: rng.random(n) < 0.3 for gene in GENES}
    tmb, pdl1 = rng.lognormal(2, 0.7, n).round(1), rng.integers(0, 21, n) * 5
    benefit = rng.logistic(2 * np.log(tmb / 8) + (pdl1 - 50) / 30 - 2 * mutated["STK11"] + 0.5) > 0
    pfs = np.where(benefit, rng.uniform(7, 30, n), rng.uniform(1, 5, n)).round(1)
    clinical = {
        "SEX": rng.choice(["Female", "Male"], n),
        "AGE": rng.integers(40, 85, n),
        "SMOKING_STATUS": rng.choice(["Never", "Former", "Current"], n),
        "HISTOLOGY": rng.choice(["Adenocarcinoma", "Squamous"], n, p=[0.7, 0.3]),
        "TMB_NONSYNONYMOUS": tmb,
        "PDL1_SCORE": pdl1,
        "DURABLE_CLINICAL_BENEFIT": np.where(benefit, "YES", "NO"),
        "PFS_MONTHS": pfs,
        "PFS_STATUS": np.where(benefit & (rng.random(n) < 0.4), "0:CENSORED", "1:PROGRESSION"),
        "OS_MONTHS": (pfs + rng.uniform(1, 12, n)).round(1),
        "OS_STATUS": np.where(benefit, "0:LIVING", "1:DECEASED"),
        "SITE": rng.choice(["North", "South"], n),
        "DAYS_TO_CONSENT": rng.integers(0, 20, n),
    }
    return pd.DataFrame(clinical | mutated)


def tsv(table):
    return pd.DataFrame(table).to_csv(sep="\t", index=False, lineterminator="\n")


def maf(people, samples):
    calls = [
        (sample, gene, "GRCh38", chromosome, at, at, "Missense_Mutation", "SNP", "C", "A", f"p.{change}")
        for gene, (chromosome, at, change) in GENES.items()
        for sample, is_mutated in zip(samples, people[gene], strict=True)
        if is_mutated
    ]
    columns = (
        "Tumor_Sample_Barcode Hugo_Symbol NCBI_Build Chromosome Start_Position End_Position "
        "Variant_Classification Variant_Type Reference_Allele Tumor_Seq_Allele2 HGVSp_Short"
    )
    return tsv(pd.DataFrame(calls, columns=columns.split()))


def cbioportal_study(people, rng):
    ids = [f"T{number:02d}" for number in range(1, len(people) + 1)]
    samples = [f"{patient}-S" for patient in ids]

    def by_gene(genes, values):
        return tsv({"Hugo_Symbol": genes} | dict(zip(samples, values, strict=True)))

    copies = rng.choice([-2, 0, 2], (len(ids), len(PANEL)), p=[0.05, 0.85, 0.1])
    levels = rng.normal(7, 1, (len(ids), len(EXPRESSED))).round(1)
    fusions = {"SV_Status": "SOMATIC", "Site1_Hugo_Symbol": "EML4", "Site2_Hugo_Symbol": "ALK"}
    segments = {"chrom": 7, "loc.start": 1, "loc.end": 9_000_000, "num.mark": 40, "seg.mean": 0.4}
    drugs = {"EVENT_TYPE": "Treatment", "AGENT": rng.choice(["Nivolumab", "Pembrolizumab"], len(ids))}
    tables = {
        ("CLINICAL", "PATIENT_ATTRIBUTES"): tsv(people.drop(columns=list(GENES)).assign(PATIENT_ID=ids)),
        ("CLINICAL", "SAMPLE_ATTRIBUTES"): tsv(
            {"PATIENT_ID": ids, "SAMPLE_ID": samples, "GENE_PANEL": "SIM8"}
        ),
        ("CLINICAL", "TIMELINE"): tsv({"PATIENT_ID": ids, "START_DATE": 0, "STOP_DATE": 21} | drugs),
        ("MUTATION_EXTENDED", "MAF"): maf(people, samples),
        ("COPY_NUMBER_ALTERATION", "DISCRETE"): by_gene(PANEL, copies),
        ("COPY_NUMBER_ALTERATION", "SEG"): tsv({"ID": samples[:3]} | segments),
        ("STRUCTURAL_VARIANT", "SV"): tsv({"Sample_Id": samples[:4]} | fusions),
        ("MRNA_EXPRESSION", "CONTINUOUS"): by_gene(EXPRESSED, levels),
    }
    study = "cancer_study_identifier: trial\n"
    texts = {
        "meta_study.txt": f"{study}type_of_cancer: nsclc\nname: Simulated trial\ndescription: Invented.\n",
        "gene_panel.txt": "stable_id: SIM8\ngene_list: " + "\t".join(PANEL) + "\n",
    }
    for (alteration, datatype), text in tables.items():
        name = datatype.lower()
        texts[f"data_{name}.txt"] = text
        texts[f"meta_{name}.txt"] = (
            f"{study}genetic_alteration_type: {alteration}\ndatatype: {datatype}\n"
            f"data_filename: data_{name}.txt\n"
        )
    members = "\t".join(samples)
    for name in ["sequenced", "cna", "sv"]:
        texts[f"case_lists/cases_{name}.txt"] = (
            f"{study}stable_id: trial_{name}\ncase_list_name: {name}\ncase_list_ids: {members}\n"
        )
    return texts


def own_table(people):
    ids = [f"C{number:02d}" for number in range(1, len(people) + 1)]
    table = people.drop(columns=list(GENES)).assign(PATIENT_ID=ids, SAMPLE_ID=ids)
    return {"patients.tsv": tsv(table), "calls.maf": maf(people, ids), "panel.txt": "\n".join(GENES) + "\n"}


def tcga_project(people, rng):
    barcodes = [f"TCGA-XS-{number:04d}" for number in range(len(people))]
    is_dead, days = people["OS_STATUS"] == "1:DECEASED", (people["OS_MONTHS"] * 30).round().astype("Int64")
    case = {"project.project_id": "TCGA-SIMULATED", "cases.submitter_id": barcodes}
    clinical = {
        "demographic.age_at_index": people["AGE"],
        "demographic.sex_at_birth": people["SEX"].str.lower(),
        "demographic.vital_status": np.where(is_dead, "Dead", "Alive"),
        "demographic.days_to_death": days.where(is_dead),
        "diagnoses.diagnosis_is_primary_disease": "true",
        "diagnoses.primary_diagnosis": "Adenocarcinoma, NOS",
    }
    texts = {
        "clinical.tsv": tsv(case | clinical),
        "follow_up.tsv": tsv(case | {"follow_ups.days_to_follow_up": days.mask(is_dead)}),
    }
    cart = []
    for row, barcode in enumerate(barcodes):
        name, aliquot = f"{UUID(bytes=rng.bytes(16))}.maf", f"{barcode}-01A-11D-A001-08"
        texts[name] = "#version gdc-1.0.0\n" + maf(people[row : row + 1].assign(TP53=True), [aliquot])
        cart.append({"file_name": name, "associated_entities": [{"entity_submitter_id": aliquot}]})
    return texts | {"metadata.cart.json": json.dumps(cart)}


def geo_series(rng):
    tissues = ["tumor", "normal"] * 12
    samples = [f"GSM0{number:02d}" for number in range(len(tissues))]
    probes = [f"{number}_at" for number in range(len(EXPRESSED))]
    shifts = np.outer([tissue == "tumor" for tissue in tissues], [0, 0, 2, -2, 0, 0])
    header = [
        ("Series_title", ["Simulated tumors and their normal tissue"]),
        ("Series_geo_accession", ["GSE0"]),
        ("Sample_title", samples),
        ("Sample_geo_accession", samples),
        ("Sample_characteristics_ch1", [f"patient id: L{number // 2}" for number in range(len(samples))]),
        ("Sample_characteristics_ch1", [f"tissue: {tissue}" for tissue in tissues]),
        ("Sample_platform_id", ["GPL0"] * len(samples)),
    ]
    lines = "".join("\t".join([f"!{key}", *(f'"{cell}"' for cell in cells)]) + "\n" for key, cells in header)
    values = tsv({"ID_REF": probes} | dict(zip(samples, rng.normal(8 + shifts, 0.7).round(2), strict=True)))
    genes = tsv({"ID": probes, "Gene symbol": EXPRESSED})
    return {
        "GSE0_series_matrix.txt": f"{lines}!series_matrix_table_begin\n{values}!series_matrix_table_end\n",
        "GPL0.annot": f"^Annotation\n!platform_table_begin\n{genes}!platform_table_end\n",
    }


def tumor_sheet(rng):
    """Eight tumors to train on, two to test on and two with no normal. `new.vcf` is on no sheet."""
    splits = ["train"] * 8 + ["test"] * 2 + [""] * 2
    ids = [f"V{number:02d}" for number in range(1, len(splits) + 1)]
    sheet = {
        "sample": ids,
        "patient": ids,
        "vcf": [f"{name}.vcf" for name in ids],
        "segments": "flat.cns",
        "normal": ["NORMAL" if split else "" for split in splits],
        "split": splits,
        "target": 35,
        "batch": ["A", "B"] * 6,
        "center": ["North", "North", "South"] * 4,
    }
    return {
        "samples.tsv": tsv(sheet),
        "flat.cns": "chromosome\tstart\tend\tlog2\nchr1\t1\t248000000\t0.0\n",
        "new.vcf": vcf(rng, has_normal=False),
        **{f"{name}.vcf": vcf(rng, has_normal=bool(split)) for name, split in zip(ids, splits, strict=True)},
    }


def vcf(rng, has_normal):
    lines = [VCF_HEADER + ("\tNORMAL" if has_normal else "")]
    origins = rng.choice(["somatic", "rare", "common"], 70)
    for at, origin in zip(np.sort(rng.integers(1, 240_000_000, len(origins))), origins, strict=True):
        is_somatic = origin == "somatic"
        info = f"ANN=T|missense_variant|SIM{at // 10_000_000};TNC=ACG"
        if origin == "common":
            info += ";gnomAD_AF=0.3"
        elif rng.random() < (0.3 if is_somatic else 0.05):
            info += ";COSMIC_CNT=1"
        alternate = rng.binomial(100, 0.25 if is_somatic else 0.5)
        reads = [f"0/1:{100 - alternate},{alternate}"]
        if has_normal:
            reads.append("0/0:40,0" if is_somatic else "0/1:20,20")
        lines.append("\t".join(["chr1", str(at), ".", "C", "T", ".", "PASS", info, "GT:AD", *reads]))
    return "\n".join(lines) + "\n"
