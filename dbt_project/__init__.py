"""All curation, as a dbt project that ships as package data."""
