"""Fitting the starter model for tumors with no normal to public data, and measuring it there."""
