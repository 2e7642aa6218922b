"""Telling which human genome build a file is on."""

import re
from pathlib import Path

from oncohort.analytics.errors import OncohortError

_CHROMOSOMES = [*map(str, range(1, 23)), "X", "Y"]
_LENGTHS = {
    "GRCh37": """249250621 243199373 198022430 191154276 180915260 171115067 159138663 146364022 141213431
        135534747 135006516 133851895 115169878 107349540 102531392 90354753 81195210 78077248 59128983
        63025520 48129895 51304566 155270560 59373566""",
    "GRCh38": """248956422 242193529 198295559 190214555 181538259 170805979 159345973 145138636 138394717
        133797422 135086622 133275309 114364328 107043718 101991189 90338345 83257441 80373285 58617616
        64444167 46709983 50818468 156040895 57227415""",
}
CHROMOSOME_BASES = {
    build: dict(zip(_CHROMOSOMES, map(int, text.split()), strict=True)) for build, text in _LENGTHS.items()
}
_NAMES = {
    "GRCh37": re.compile(
        r"hg19|grch37|hs37|(?<![a-z0-9])b37|build_?37|g1k_v37|assembly19|^37$", re.IGNORECASE
    ),
    "GRCh38": re.compile(r"hg38|grch38|hs38|build_?38|assembly38|^38$", re.IGNORECASE),
}


def plain_chromosome(name: str) -> str:
    """A chromosome's name as dbt's `chromosome` macro spells it: 1 to 22, X or Y, without chr."""
    name = name.strip().upper().removeprefix("CHR").removesuffix(".0")
    return {"23": "X", "24": "Y"}.get(name, name)


def build_named(text: str) -> str | None:
    """The build that a name or path mentions, if it mentions just one."""
    found = [build for build, pattern in _NAMES.items() if pattern.search(text)]
    return found[0] if len(found) == 1 else None


def refuse_other_build(file: Path, found: str | None, build: str | None) -> None:
    if found and build and found != build:
        raise OncohortError(f"{file} is on genome build {found}, and the tumor's VCF is on {build}.")


def refuse_beyond_build(file: Path, ends: dict[str, int], build: str | None) -> None:
    """Refuse regions that run past the end of a chromosome, which shows that they are on another build."""
    for chromosome, bases in CHROMOSOME_BASES.get(build or "", {}).items():
        if ends.get(chromosome, 0) > bases:
            raise OncohortError(
                f"{file} is on another genome build than the tumor's VCF: it runs to {ends[chromosome]:,} on "
                f"chromosome {chromosome}, which has {bases:,} bases in {build}."
            )
