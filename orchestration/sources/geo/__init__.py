"""GEO series, by accession or from a folder."""
