"""The papers that oncohort builds on, worked out again from the warehouse."""

from collections.abc import Callable

import duckdb

from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.immunotherapy.section import immunotherapy_section
from oncohort.analytics.reports.rules.section import rules_section
from oncohort.analytics.reports.somatic import somatic_section

#: One for each paper. It starts with its own heading, and if its data is absent it says what to add.
SECTIONS: list[Callable[[Document, duckdb.DuckDBPyConnection], None]] = [
    immunotherapy_section,
    rules_section,
    somatic_section,
]


def reproduction(connection: duckdb.DuckDBPyConnection) -> Document:
    document = Document("The papers, reproduced")
    document.paragraph(
        "Each paper's published figures stand beside those that its method gives on this warehouse. "
        "For research, not for treating patients."
    )
    for section in SECTIONS:
        section(document, connection)
    return document
