"""Findings without coordinates: a laboratory's list, or a matrix of samples and genes."""
