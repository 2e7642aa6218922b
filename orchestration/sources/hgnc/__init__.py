"""HGNC's gene symbols."""
