"""The tables and vocabularies that Python and dbt share. The dbt project defines them."""
