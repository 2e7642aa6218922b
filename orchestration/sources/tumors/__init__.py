"""Tumors from a sheet of VCFs, with or without a matched normal."""
