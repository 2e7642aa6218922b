"""Which of a VCF's sample columns is the tumor, and which its normal."""

import re
from dataclasses import dataclass

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.formats.vcf.file import VcfFile

_FIRST_SAMPLE = 9
_TUMOR = re.compile(r"tumou?r|(^|[-_.])T\d?($|[-_.])|^TCGA-\w\w-\w{4}-0\d", re.IGNORECASE)
_NORMAL = re.compile(r"normal|germline|blood|(^|[-_.])N\d?($|[-_.])|^TCGA-\w\w-\w{4}-1\d", re.IGNORECASE)


@dataclass(frozen=True)
class SampleColumns:
    tumor_name: str
    #: Places among a record's cells. `bcftools merge` spreads one sample over `TUMOR` and `2:TUMOR`.
    tumor: list[int]
    #: Empty unless the normal was named.
    normal: list[int]
    #: A column that looks like the normal, and was not named.
    unused_normal: str | None


def choose_columns(vcf: VcfFile, sample_id: str, tumor: str | None, normal: str | None) -> SampleColumns:
    """Find tumor and normal by the names given, the header, or the columns' names; never by order."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(vcf.samples, start=_FIRST_SAMPLE):
        places.setdefault(re.sub(r"^\d+:", "", name), []).append(at)
    if not places and "DP4" in vcf.declared("INFO") and not normal:
        return SampleColumns(sample_id, [], [], None)
    if not places:
        raise OncohortError(f"{vcf.file} has no sample column, and so no read counts.")
    for name in filter(None, [tumor, normal]):
        if name not in places:
            raise OncohortError(f"{vcf.file} has no sample column '{name}'. It has: {some_of(places)}.")
    pedigree = " ".join(vcf.values("PEDIGREE"))
    stated_normals = [*vcf.values("normal_sample"), *re.findall(r"Original=([^,>]+)", pedigree)]
    named_normals = [name for name in places if _NORMAL.search(name) and not _TUMOR.search(name)]
    likely_normal = normal or _only(places, stated_normals, named_normals)
    others = [name for name in places if name != likely_normal]
    tumor = tumor or _only(
        places,
        [*vcf.values("tumor_sample"), *re.findall(r"Derived=([^,>]+)", pedigree)],
        [name for name in others if name == sample_id],
        others if len(places) > 1 else list(places),
        [name for name in others if _TUMOR.search(name)],
    )
    if tumor is None:
        raise OncohortError(
            f"{vcf.file} does not say which of its samples is the tumor ({some_of(places)}). "
            "Name it in the sheet's tumor_column, or with --tumor for `classify`."
        )
    if tumor == normal:
        raise OncohortError(f"{vcf.file}: the column '{tumor}' cannot be both the tumor and its normal.")
    unused = likely_normal if normal is None and likely_normal != tumor else None
    return SampleColumns(tumor, places[tumor], places[normal] if normal else [], unused)


def _only(places: dict[str, list[int]], *guesses: list[str]) -> str | None:
    """The column of the first guess that matches exactly one."""
    found = (names for guess in guesses if len(names := set(guess) & places.keys()) == 1)
    return next((names.pop() for names in found), None)
