"""Readers of reference files. Each gives the rows of one landed table, or refuses the whole file."""
