"""Hozumi and Shimizu's Bayesian networks for immunotherapy benefit, beside their published figures."""
