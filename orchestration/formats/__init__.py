"""File formats, whichever source they come from. Readers land text; dbt gives it meaning."""
