"""The outcome of a chi-square test."""

from typing import NamedTuple

from scipy.special import chdtrc


class ChiSquare(NamedTuple):
    chi_square: float
    degrees_of_freedom: int
    p: float

    @classmethod
    def of(cls, chi_square: float, degrees_of_freedom: int) -> "ChiSquare":
        statistic = max(float(chi_square), 0.0)
        return cls(statistic, degrees_of_freedom, float(chdtrc(degrees_of_freedom, statistic)))
