"""One spelling for a variant, whichever file it comes from."""

import re

is_bases = re.compile("[ACGTN]+").fullmatch


def minimal(position: int, reference: str, alternate: str) -> tuple[int, str, str]:
    """A variant in MAF form: shared bases are trimmed, and an insertion is placed at the base before it."""
    if len(reference) == 1 == len(alternate):
        return position, reference, alternate
    # One base stays at the start, so that a left-aligned indel stays where it is.
    n_last = _n_shared(reference[:0:-1], alternate[:0:-1])
    reference, alternate = reference[: len(reference) - n_last], alternate[: len(alternate) - n_last]
    n_first = _n_shared(reference, alternate)
    reference, alternate = reference[n_first:], alternate[n_first:]
    return position + n_first - (not reference), reference or "-", alternate or "-"


def _n_shared(one: str, other: str) -> int:
    differences = (at for at, (left, right) in enumerate(zip(one, other, strict=False)) if left != right)
    return next(differences, min(len(one), len(other)))
