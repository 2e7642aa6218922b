"""Altair charts in one palette, for notebooks and the dashboard, on light and dark backgrounds."""

from oncohort.analytics.charts.network import network_chart
from oncohort.analytics.charts.roc import roc_chart
from oncohort.analytics.charts.survival import survival_chart

__all__ = ["network_chart", "roc_chart", "survival_chart"]
