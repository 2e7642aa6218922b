"""cBioPortal's Onco Query Language: reading a query, and the SQL that answers it. See docs/queries.md."""
