"""A simulated exome cohort as VCFs, in which only some tumors have a matched normal."""

from functools import cache

import numpy as np
import pandas as pd

from oncohort.orchestration.demo.genes import genome
from oncohort.orchestration.demo.tumor_simulator import TumorPlan, simulate_tumor
from oncohort.orchestration.formats.builds import CHROMOSOME_BASES

STUDY_ID = "simulated_bladder_vcfs"
#: By ancestry group: a patient's rare germline candidates, and the share of them that a database has.
_ANCESTRIES = {"Well covered": (130, 0.65), "Poorly covered": (300, 0.4)}
#: Of ten patients, how many train, are held out, and have no normal.
_ROLES = ["train"] * 4 + ["test"] * 4 + [""] * 2
_KITS = {"Kit A": (33, 140), "Kit B": (41, 90)}
_CONSEQUENCES = [
    "missense_variant",
    "stop_gained",
    "inframe_deletion",
    "frameshift_variant",
    "synonymous_variant",
]
_ODDS = {"somatic": [0.72, 0.07, 0.01, 0.05, 0.15], "germline": [0.77, 0.02, 0.03, 0.03, 0.15]}
#: The invented genes that lie between the real ones.
_PASSENGER_BASES = 2_000_000
_HEADER = """##fileformat=VCFv4.2
##source=oncohort demo, simulated
##reference=GRCh38
##FILTER=<ID=weak_evidence,Description="Too few reads">
##INFO=<ID=ANN,Number=.,Type=String,Description="Functional annotations: 'Allele | Annotation | Gene_Name'">
##INFO=<ID=gnomAD_AF,Number=A,Type=Float,Description="Simulated population frequency">
##INFO=<ID=COSMIC_CNT,Number=A,Type=Integer,Description="Simulated COSMIC count">
##INFO=<ID=TNC,Number=1,Type=String,Description="Trinucleotide context">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads with each allele">
""" + "".join(
    f"##contig=<ID=chr{name},length={bases}>\n" for name, bases in CHROMOSOME_BASES["GRCh38"].items()
)


def cohort_files(n_patients: int, rng: np.random.Generator) -> dict[str, str]:
    """The sheet, samples.csv, and the files that it names."""
    files, sheet = {}, ["sample,patient,vcf,segments,normal,split,target_mb,kit,ancestry"]
    for number in range(n_patients):
        patient, role = f"SIM-BL-{number + 1:03d}", _ROLES[number // 2 % len(_ROLES)]
        ancestry, kit = list(_ANCESTRIES)[number % 2], str(rng.choice(list(_KITS)))
        (n_rare, in_database), (megabases, depth) = _ANCESTRIES[ancestry], _KITS[kit]
        plan = TumorPlan(
            purity=rng.uniform(0.25, 0.9),
            depth=depth,
            n_somatic=round(megabases * rng.lognormal(1.1, 0.7)),
            n_rare_germline=rng.poisson(n_rare * megabases / 37),
            n_common_snps=700,
            is_doubled=rng.random() < 0.25,
            altered_share=rng.uniform(0.1, 0.6),
            subclonal_share=rng.uniform(0.1, 0.5),
        )
        segments, variants = simulate_tumor(plan, rng)
        sample = f"{patient}-T"
        files[f"{sample}.vcf"] = vcf_text(variants, in_database, bool(role), rng)
        files[f"{sample}.cns"] = cns_text(segments)
        normal = "NORMAL" if role else ""
        sheet.append(
            f"{sample},{patient},{sample}.vcf,{sample}.cns,{normal},{role},{megabases},{kit},{ancestry}"
        )
    return files | {"samples.csv": "\n".join(sheet) + "\n"}


def cns_text(segments: pd.DataFrame) -> str:
    return segments.set_axis(["chromosome", "start", "end", "log2"], axis=1).to_csv(sep="\t", index=False)


def vcf_text(variants: pd.DataFrame, in_database: float, has_normal: bool, rng: np.random.Generator) -> str:
    variants = variants.iloc[np.lexsort([variants["start_position"], variants["chromosome"].astype(int)])]
    n, origin = len(variants), variants["origin"].to_numpy()
    is_somatic = origin == "somatic"
    consequences = np.where(is_somatic, *(rng.choice(_CONSEQUENCES, n, p=odds) for odds in _ODDS.values()))
    rare = np.where(
        rng.random(n) < np.where(is_somatic, 0.12, in_database), 10 ** rng.uniform(-5.3, -2.1, n), 0
    )
    normal_depth = rng.poisson(50, n) + 1
    columns = zip(
        variants["chromosome"].tolist(),
        variants["start_position"].tolist(),
        _genes(variants),
        consequences.tolist(),
        rng.choice(list("ACGT"), (n, 4)).tolist(),
        (rng.random(n) < np.where(is_somatic, 0.5, 0.68)).tolist(),
        np.where(origin == "common", rng.uniform(0.02, 0.6, n), rare).tolist(),
        ((rng.random(n) < np.where(is_somatic, 0.2, 0.12)) * rng.geometric(0.5, n)).tolist(),
        variants[["depth", "alternate_reads"]].to_numpy().tolist(),
        np.c_[normal_depth, rng.binomial(normal_depth, np.where(is_somatic, 0.002, 0.49))].tolist(),
        strict=True,
    )
    samples = ["TUMOR", "NORMAL"] if has_normal else ["TUMOR"]
    lines = ["\t".join(["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *samples])]
    for (
        chromosome,
        position,
        gene,
        consequence,
        bases,
        is_transition,
        frequency,
        cosmic,
        tumor,
        normal,
    ) in columns:
        before, base, after, other = bases
        deleted = {"inframe_deletion": after + other + before, "frameshift_variant": after}.get(
            consequence, ""
        )
        changed = "GTAC" if is_transition else "CATG" if other in "AC" else "TGCA"
        alternate = base if deleted else changed["ACGT".index(base)]
        info = f"ANN={alternate}|{consequence}|{gene};TNC={before}{base}{after}"
        if frequency > 0:
            info += f";gnomAD_AF={frequency:.3g}"
        if cosmic > 0:
            info += f";COSMIC_CNT={cosmic}"
        verdict = "PASS" if tumor[1] > 3 else "weak_evidence"
        reads = [f"./.:{depth - alt},{alt}" for depth, alt in [tumor, normal][: len(samples)]]
        cells = [
            f"chr{chromosome}",
            str(position),
            ".",
            base + deleted,
            alternate,
            ".",
            verdict,
            info,
            "GT:AD",
        ]
        lines.append("\t".join(cells + reads))
    return _HEADER + "\n".join(lines) + "\n"


def _genes(variants: pd.DataFrame) -> list[str]:
    real = _real_genes()
    places = zip(variants["chromosome"], variants["start_position"] // _PASSENGER_BASES, strict=True)
    return [real.get(place, f"SIM{place[0]}G{place[1]}") for place in places]


@cache
def _real_genes() -> dict[tuple[str, int], str]:
    genes = genome()
    return dict(
        zip(
            zip(genes["chromosome"], genes["start"] // _PASSENGER_BASES, strict=True),
            genes.index,
            strict=True,
        )
    )
