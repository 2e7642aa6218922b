"""From simulated annotated exome VCFs of 50,000 records to somatic probabilities."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cyvcf2
import numpy as np

from benchmarks.measure import Result, run_program
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.demo.tumor_only import cns_text, vcf_text
from oncohort.orchestration.demo.tumor_simulator import TumorPlan, simulate_tumor
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.models.somatic.classify import classify, load_scorer
from oncohort.orchestration.sources.tumors.sample_sheet import Tumor

N_RECORDS, N_SAMPLES, N_LABELLED = 50_000, 200, 20
#: SnpEff's 16 parts, for the two further transcripts that most real records have.
_TRANSCRIPT = (
    ",T|intron_variant|GENE|MODIFIER|ENSG00000157933|transcript|ENST00000378536.4|protein_coding|1/6"
    "|c.970-4376A>C||||||"
)


def run(folder: Path) -> Iterator[Result]:
    rng = np.random.default_rng(0)
    for number in range(N_LABELLED):
        write_exome(folder / f"{number}.vcf", rng)
    yield one_sample(folder)

    # Those without a normal use the same files again, under other names.
    rows = [
        f"S{at},P{at},{at % N_LABELLED}.vcf,{at % N_LABELLED}.cns,{'NORMAL' * (at < N_LABELLED)}"
        for at in range(N_SAMPLES)
    ]
    (folder / "samples.csv").write_text("\n".join(["sample,patient,vcf,segments,normal", *rows]))
    commands = [["init"], ["add", "tumors", folder / "samples.csv", "--study", "exomes"], ["refresh"]]
    _, *peaks = (run_program("oncohort", "--workspace", folder / "workspace", *each) for each in commands)
    beside = f"the VCFs hold {N_SAMPLES * (folder / '0.vcf').stat().st_size / 1e9:.1f} GB"
    for command, peak in zip(["add", "refresh"], peaks, strict=True):
        yield Result(f"Peak memory of `{command}`, {N_SAMPLES} such samples", peak, 2, beside, "GB")


def one_sample(folder: Path) -> Result:
    tumor = Tumor("S", "P", folder / "0.vcf", segments=folder / "0.cns")
    scorer = load_scorer(Workspace(folder / "starter"), None, None)
    whole = _cpu_seconds(lambda: classify(tumor, AnnotationFields(), None, scorer))
    bare = _cpu_seconds(
        lambda: [(each.INFO["ANN"], each.format("AD")) for each in cyvcf2.VCF(str(tumor.vcf))]
    )
    beside = f"{whole:.2f} s of CPU time; cyvcf2 reading ANN and AD alone: {bare:.2f} s; the paper: 55 s"
    task = f"A VCF of {N_RECORDS:,} records to probabilities, over cyvcf2's bare read"
    return Result(task, whole / bare, 3, beside, "times")


def write_exome(file: Path, rng: np.random.Generator) -> None:
    plan = TumorPlan(
        rng.uniform(0.3, 0.9), 100, n_somatic=350, n_rare_germline=850, n_common_snps=N_RECORDS + 2_000
    )
    segments, variants = simulate_tumor(plan, rng)
    text = vcf_text(variants[:N_RECORDS], 0.6, True, rng)
    file.write_text(text.replace(";TNC=", f"{_TRANSCRIPT * 2};TNC="))
    file.with_suffix(".cns").write_text(cns_text(segments))


def _cpu_seconds(task: Callable[[], object]) -> float:
    """The median of three runs, summed over threads."""
    times = []
    for _ in range(3):
        start = time.process_time()
        task()
        times.append(time.process_time() - start)
    return float(np.median(times))
