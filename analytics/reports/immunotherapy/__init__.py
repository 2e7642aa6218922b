"""Hozumi and Shimizu's Bayesian networks for immunotherapy benefit, beside their published figures."""

from oncohort.analytics.reports.immunotherapy.section import immunotherapy_section

__all__ = ["immunotherapy_section"]
