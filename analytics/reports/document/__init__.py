"""A document, and its writers: HTML, Word, PDF and Excel."""

from oncohort.analytics.reports.document.model import FORMATS, MOST_CELLS, Document, table_document

__all__ = ["FORMATS", "MOST_CELLS", "Document", "table_document"]
