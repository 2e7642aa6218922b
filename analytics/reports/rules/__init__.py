"""Bayesian rule learning in reports."""
