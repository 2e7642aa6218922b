"""What a record says of an allele beyond its counts: effect, population frequency, COSMIC and context."""

import math
import re
from collections.abc import Iterable

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.orchestration.formats.vcf.effects import Effect, EffectKeys, effect_fields
from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.formats.vcf.file import VcfFile

_DATABASES = r"(dbNSFP_)?(gnomAD|ExAC|1000G|1KG|ESP|TOPMED|UK10K|TWINSUK|ALSPAC)"
_FREQUENCY = re.compile(
    rf"{_DATABASES}(.*[_.])?AF([_.].*)?|(MAX|POP|AFR|AMR|ASN|EAS|EUR|SAS|AA|EA)_AF|POPAF|AF_(POP|GRP)MAX|POP_MAX"
    # ANNOVAR's names
    r"|(ExAC(_non[a-z]+)?|gnomAD_(exome|genome))_(ALL|AFR|AMR|ASJ|EAS|FIN|NFE|OTH|SAS)"
    r"|1000g\d{4}[a-z]{3}_[a-z]{3}|esp6500[a-z0-9]*_(all|aa|ea)|PopFreqMax",
    re.IGNORECASE,
)
_COSMIC = re.compile(
    r"(MAX_|dbNSFP_)?COSMIC(_?V?\d+)?(_?(CNT|COUNT|ID|CODING|N_OVERLAPPING_MUTATIONS))?"
    r"|CNT|(GENOME_SCREEN_)?SAMPLE_COUNT",
    re.I,
)
_CONTEXT = re.compile(r"TNC|TRINUC(LEOTIDE)?(_CONTEXT)?|(REF_)?CONTEXT|REF_BASES", re.IGNORECASE)
_COSMIC_ID = re.compile(r"COS[MV]\d+")
#: Mutect2 writes these for every record, with at most this much for an allele that its resource lacks.
_MUTECT2_FIELDS, _MUTECT2_ABSENT = {"POPAF", "POP_AF"}, 1.001e-6

#: Gene, consequence, protein change, population frequency and COSMIC count. Each is None if it is not given.
Annotation = tuple[str | None, str | None, str | None, float | None, float | None]


class Annotator:
    def __init__(self, vcf: VcfFile, names: AnnotationFields) -> None:
        declared = vcf.declared("INFO")
        self._effects = effect_fields(declared)
        self._effect_keys = EffectKeys.among(declared)
        known = [*declared, *(part for field in self._effects for part in field.parts)]
        for name in [*names.frequency_fields, *names.cosmic_fields, *filter(None, [names.context_field])]:
            if name not in known:
                raise OncohortError(f"{vcf.file} declares no field '{name}'.{did_you_mean(name, known)}")

        def chosen(given: list[str], usual: re.Pattern[str], among: Iterable[str], *also: str) -> list[str]:
            return [n for n in among if (n in given if given else usual.fullmatch(n) or n in also)]

        self._frequencies = chosen(names.frequency_fields, _FREQUENCY, declared)
        self._cosmic = chosen(names.cosmic_fields, _COSMIC, declared)
        self._contexts = chosen([names.context_field] if names.context_field else [], _CONTEXT, declared)
        self._parts = {
            field.key: [
                [field.parts.index(name) for name in found]
                # VEP's plain AF is that of 1000 Genomes; INFO's is the sample's own.
                for found in (
                    chosen(names.frequency_fields, _FREQUENCY, field.parts, "AF"),
                    chosen(names.cosmic_fields, _COSMIC, field.parts, "Existing_variation"),
                )
            ]
            for field in self._effects
        }
        self._with_reference = {key for key, line in declared.items() if "Number=R" in line}
        #: Whether a database has given a frequency, so that an allele without one is not in it.
        self.has_database = False

    def annotate(self, info: dict[str, str], ids: str, alleles: list[str], number: int) -> Annotation:
        effect: Effect = None, None, None
        frequencies: list[str] = []
        cosmic, of_mutect2 = [ids] if "COS" in ids else [], None
        for field in self._effects:
            if field.key in info and (entry := field.entry(info[field.key], alleles, number)):
                effect = effect if effect[1] else field.describe(entry)
                of_frequencies, of_cosmic = self._parts[field.key]
                for at in of_frequencies:
                    if entry[at]:
                        frequencies.append(entry[at])
                for at in of_cosmic:
                    if entry[at]:
                        cosmic.append(entry[at])
        if self._effect_keys and not effect[1]:
            effect = self._effect_keys.describe(info, len(alleles) - 1, number)
        for key in self._frequencies:
            if key in info:
                value = self._of_allele(key, info[key], alleles, number)
                if key in _MUTECT2_FIELDS:
                    of_mutect2 = _mutect2_frequency(key, value)
                else:
                    frequencies.append(value)
        for key in self._cosmic:
            if key in info:
                cosmic.append(self._of_allele(key, info[key], alleles, number))
        frequency = _largest(frequencies) if frequencies else None
        self.has_database |= frequency is not None
        if of_mutect2 is not None:
            frequency = max(frequency or 0, of_mutect2)
        gene, consequence, protein_change = effect
        return gene, consequence, protein_change, frequency, _cosmic_count(cosmic) if cosmic else None

    def context(self, info: dict[str, str], reference: str) -> str | None:
        """The base and its two neighbours."""
        for key in self._contexts:
            bases = info.get(key, "").upper()
            if len(bases) >= 3 and bases[(middle := len(bases) // 2)] == reference:
                return bases[middle - 1 : middle + 2]
        if "LSEQ" in info and "RSEQ" in info:
            return f"{info['LSEQ'][-1:]}{reference}{info['RSEQ'][:1]}".upper()
        return None

    def _of_allele(self, key: str, value: str, alleles: list[str], number: int) -> str:
        """dbNSFP's lists are by transcript, whatever the header says, and are kept whole."""
        if "," not in value:
            return value
        values = value.split(",")[key in self._with_reference :]
        return values[number - 1] if len(values) == len(alleles) - 1 else value


def _largest(values: list[str]) -> float | None:
    largest = None
    for part in ",".join(values).replace("&", ",").split(","):
        try:
            number = float(part)
        except ValueError:
            continue
        if math.isfinite(number) and (largest is None or number > largest):
            largest = number
    return largest


def _mutect2_frequency(key: str, value: str) -> float | None:
    if (number := _largest([value])) is None:
        return None
    frequency = 10 ** -abs(number) if key == "POPAF" else number
    return frequency if frequency > _MUTECT2_ABSENT else 0


def _cosmic_count(values: list[str]) -> float | None:
    """The number of samples; where only IDs are given, each stands for at least one."""
    count = _largest(values)
    return count if count is not None else len(set(_COSMIC_ID.findall(" ".join(values)))) or None
