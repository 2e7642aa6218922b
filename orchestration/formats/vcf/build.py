"""The genome build that a VCF's header gives."""

import re

from oncohort.orchestration.formats.builds import CHROMOSOME_BASES, build_named, plain_chromosome
from oncohort.orchestration.formats.vcf.file import VcfFile


def build_of_vcf(vcf: VcfFile) -> str | None:
    """The build that the lengths of its contigs show, or else the name of its reference."""
    contigs = vcf.declared("contig")
    for name, line in contigs.items():
        for build, bases in CHROMOSOME_BASES.items():
            if re.search(rf"length={bases.get(plain_chromosome(name))}\b", line):
                return build
    return build_named(" ".join([*vcf.values("reference"), *list(contigs.values())[:1]]))
