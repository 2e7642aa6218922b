"""The tables and vocabularies that Python and dbt share."""
