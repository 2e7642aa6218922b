"""Somatic or germline, from the tumor alone (McLaughlin et al., npj Precision Oncology 7, 2023)."""
