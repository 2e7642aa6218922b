"""TCGA projects, from the GDC's API or from the files that its portal and client leave on disk."""
