"""Altair charts in one palette, for notebooks and the dashboard, on light and dark backgrounds."""

from oncohort.analytics.charts.forest import forest_chart
from oncohort.analytics.charts.network import network_chart
from oncohort.analytics.charts.oncoprint import oncoprint_chart
from oncohort.analytics.charts.pairs import pairs_chart
from oncohort.analytics.charts.protein import protein_chart
from oncohort.analytics.charts.roc import roc_chart
from oncohort.analytics.charts.survival import survival_chart
from oncohort.analytics.charts.volcano import enrichment_chart, expression_chart, screen_chart

__all__ = [
    "enrichment_chart",
    "expression_chart",
    "forest_chart",
    "network_chart",
    "oncoprint_chart",
    "pairs_chart",
    "protein_chart",
    "roc_chart",
    "screen_chart",
    "survival_chart",
]
