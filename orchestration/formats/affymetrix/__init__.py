"""Affymetrix arrays: CEL and CDF files, and RMA."""
