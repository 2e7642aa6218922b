"""The analyst's own table."""
