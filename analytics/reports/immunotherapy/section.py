"""The section's text, tables and figures, in the paper's order."""

import duckdb

from oncohort.analytics.reports.document import Document


def immunotherapy_section(document: Document, connection: duckdb.DuckDBPyConnection) -> None:
    document.heading("Bayesian networks for immunotherapy benefit (Hozumi and Shimizu, 2023)")
