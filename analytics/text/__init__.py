"""Codes and figures in plain words."""
