"""Public labelled variants, as tumors that the starter model can weigh. docs/tumors.md credits them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks.measure import public_data
from oncohort.analytics.models.somatic.evidence import ANNOTATIONS, StarterFigures, weigh

#: ISOWN gives neither depth nor patient, so its calls are dealt at random into tumors of this shape.
ISOWN_DEPTH, _ISOWN_CALLS = 100, 400
_NO_SNPS = pd.DataFrame({"region": [], "depth": [], "alternate_reads": []}, dtype=int)
_N_COMMON, _N_RARE, _FEWEST_SOMATIC = 5_000, 300, 10


@dataclass(frozen=True)
class LabelledTumor:
    #: With `is_somatic`.
    calls: pd.DataFrame
    snps: pd.DataFrame
    log2_ratios: np.ndarray

    def weighed(self, figures: StarterFigures) -> pd.DataFrame:
        calls = self.calls.reset_index(drop=True)
        lacking = {name: None for name in ANNOTATIONS if name not in calls}
        regions = pd.DataFrame({"log2_ratio": self.log2_ratios, "normal_copies": 2})
        return calls.join(weigh(calls.assign(**lacking), self.snps, regions, None, figures))

    def without_snps_or_segments(self) -> "LabelledTumor":
        return LabelledTumor(self.calls.assign(region=0), _NO_SNPS, np.array([np.nan]))

    def on_a_panel(self) -> "LabelledTumor":
        """A twentieth of its calls and SNPs."""
        calls, snps = (rows.sample(frac=0.05, random_state=0) for rows in (self.calls, self.snps))
        return replace(self, calls=calls, snps=snps)


@cache
def isown() -> pd.DataFrame:
    rows = pd.read_csv(public_data("tumors/isown/labelled.tsv.gz"), sep="\t")
    context = rows["SeqContent"]
    other_strand = context.str[::-1].str.translate(str.maketrans("ACGT", "TGCA"))
    # COSMIC holds TCGA, so there a somatic call is one of its own entries. PAAD is not from TCGA.
    is_own_entry = rows["isSomatic"] & (rows["cohort"] != "PAAD")
    return pd.DataFrame(
        {
            "cancer": rows["cohort"],
            "is_somatic": rows["isSomatic"],
            "region": 0,
            "depth": ISOWN_DEPTH,
            "alternate_reads": (rows["VAF"] / 100 * ISOWN_DEPTH).round().astype(int),
            "vaf": rows["VAF"] / 100,
            "population_frequency": rows["inExAct"] * 1e-4,
            "is_in_dbsnp": rows["dbSNP"],
            "cosmic_count": (rows["CNT"] - is_own_entry).clip(0),
            "consequence": np.where(rows["mutAss"] == "stopgain", "nonsense", "missense"),
            "substitution": rows["pattern"].str[0] + ">" + rows["pattern"].str[1],
            "trinucleotide": context.where(context.str[1].isin(["C", "T"]), other_strand),
        }
    )


def isown_tumors(cancer: str) -> Iterator[LabelledTumor]:
    rows = isown().query("cancer == @cancer", local_dict={"cancer": cancer}).sample(frac=1, random_state=0)
    for _, calls in rows.groupby(np.arange(len(rows)) % (len(rows) // _ISOWN_CALLS)):
        yield LabelledTumor(calls, _NO_SNPS, np.array([np.nan]))


def exome(name: str) -> LabelledTumor:
    """Reads and segments only: the somatic calls' bases are placeholders."""
    sites = pd.read_csv(public_data(f"tumors/exomes/{name}.tsv.gz"), sep="\t", dtype={"chr": str})
    segments = pd.read_csv(public_data(f"tumors/exomes/{name}.seg"), sep="\t", dtype={"chrom": str})
    sites = sites.assign(
        region=_regions(sites["chr"], sites["pos"], segments[["chrom", "loc.start", "loc.end"]]),
        depth=sites["n_ref"] + sites["n_alt"],
        alternate_reads=sites["n_alt"],
        is_somatic=sites["kind"] == "somatic",
    )
    is_snp = sites["kind"] == "common_snp"
    return LabelledTumor(sites[~is_snp], _informative(sites[is_snp]), np.r_[segments["seg.mean"], np.nan])


@cache
def transneo_calls() -> pd.DataFrame:
    """The real somatic calls, each with its tumor's `purity`."""
    rows = pd.read_csv(public_data("tumors/transneo/somatic_mutations.tsv.gz"), sep="\t", dtype={"Chr": str})
    tumors = pd.read_csv(public_data("tumors/transneo/transneo-diagnosis-ASCAT-purity.tsv.gz"), sep="\t")
    rows = rows.merge(tumors, left_on="Donor.ID", right_on="Trial.ID").dropna(subset="purity")
    rows = rows[rows.groupby("Donor.ID")["Chr"].transform("size") >= _FEWEST_SOMATIC]
    reads = rows["tumour.alt_count"]
    return rows.assign(alternate_reads=reads, depth=reads + rows["tumour.ref_count"])


def transneo_tumors() -> Iterator[LabelledTumor]:
    """Real somatic calls and copy number, with simulated germline variants."""
    file = public_data("tumors/transneo/transneo-diagnosis-ASCAT-segments.tsv.gz")
    by_tumor = pd.read_csv(file, sep="\t", dtype={"chr": str}).groupby("Trial.ID")
    rng = np.random.default_rng(0)
    for name, calls in transneo_calls().groupby("Donor.ID"):
        segments = by_tumor.get_group(name)
        region = _regions(calls["Chr"], calls["Start"], segments[["chr", "startpos", "endpos"]])
        somatic = calls[["depth", "alternate_reads"]].assign(region=region)[region < len(segments)]
        # ASCAT's whole numbers flatter a model of whole numbers: a fifth of the segments become subclonal.
        haplotypes = segments[["nMajor", "nMinor"]].to_numpy(dtype=float)
        is_subclonal = rng.random((len(segments), 1)) < 0.2
        haplotypes = (haplotypes + is_subclonal * rng.uniform(-0.5, 0.5, haplotypes.shape)).clip(0.01)
        purity = calls["purity"].iloc[0]
        lengths = (segments["endpos"] - segments["startpos"] + 1).to_numpy(dtype=float)
        yield _with_germline(somatic, purity * haplotypes + 1 - purity, lengths, rng)


def prostate_tumors() -> Iterator[LabelledTumor]:
    """DeCiFer's real somatic calls, an exome's worth from each genome, with simulated germline variants.

    Its files have no segments, so the calls that share a copy-number state make a region.
    """
    rng = np.random.default_rng(0)
    for file in sorted(public_data("tumors/decifer_prostate").glob("*.decifer.input.tsv.gz")):
        rows = pd.read_csv(file, sep="\t", skiprows=3, names=range(60), low_memory=False)
        for _, calls in rows[rows[5] >= 3].groupby(0):
            calls = calls.sample(min(len(calls), 80), random_state=0)
            states = calls.loc[:, 6:].fillna(0).to_numpy(dtype=float).reshape(len(calls), -1, 3)
            copies = (states[:, :, :2] * states[:, :, 2:]).sum(axis=1).round(2).clip(0.01)
            haplotypes, region, sizes = np.unique(copies, axis=0, return_inverse=True, return_counts=True)
            reads = {"depth": calls[4] + calls[5], "alternate_reads": calls[5], "region": region}
            yield _with_germline(pd.DataFrame(reads), haplotypes, sizes.astype(float), rng)


def _with_germline(
    somatic: pd.DataFrame, haplotypes: np.ndarray, lengths: np.ndarray, rng: np.random.Generator
) -> LabelledTumor:
    """`haplotypes` has each region's mean copies of both, over all cells. Depths are the real calls'."""
    n, shares = _N_COMMON + _N_RARE, lengths / lengths.sum()
    region, copies = rng.choice(len(lengths), n, p=shares), haplotypes.sum(axis=1)
    fraction = haplotypes[region, rng.integers(2, size=n)] / copies[region]
    fraction = np.where(rng.random(n) < 0.02, 0.995, expit(logit(fraction) - rng.uniform(0, 0.12)))
    depth, spread = rng.choice(somatic["depth"], n), rng.uniform(100, 600)
    reads = rng.binomial(depth, rng.beta(fraction * spread, (1 - fraction) * spread))
    germline = pd.DataFrame({"region": region, "depth": depth, "alternate_reads": reads})
    rare = germline[:_N_RARE].query("alternate_reads >= 3")
    calls = pd.concat([somatic.assign(is_somatic=True), rare.assign(is_somatic=False)])
    log2_ratios = np.log2(copies / (shares @ copies)) + rng.normal(0, 0.06, len(copies))
    return LabelledTumor(calls, _informative(germline[_N_RARE:]), log2_ratios)


def _informative(snps: pd.DataFrame) -> pd.DataFrame:
    return snps[(snps["depth"] >= 10) & (snps["alternate_reads"] / snps["depth"]).between(0.05, 0.95)]


def _regions(chromosomes: pd.Series, positions: pd.Series, segments: pd.DataFrame) -> np.ndarray:
    """The row of each site's segment, or the number of segments if it is in none."""
    names, starts, ends = (segments[column].to_numpy() for column in segments)
    at = positions.to_numpy()[:, None]
    is_inside = (chromosomes.to_numpy()[:, None] == names) & (starts <= at) & (at <= ends)
    return np.where(is_inside.any(axis=1), is_inside.argmax(axis=1), len(segments))
