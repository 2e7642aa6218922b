"""Groups of a cohort side by side: baseline, mutations and expression; and pairs of genes."""

from oncohort.analytics.comparison.baseline import baseline_table
from oncohort.analytics.comparison.expression import expression_differences
from oncohort.analytics.comparison.groups import Contrast, Groups, form_groups
from oncohort.analytics.comparison.mutations import GenePairs, co_occurrence, gene_enrichment

__all__ = [
    "Contrast",
    "GenePairs",
    "Groups",
    "baseline_table",
    "co_occurrence",
    "expression_differences",
    "form_groups",
    "gene_enrichment",
]
