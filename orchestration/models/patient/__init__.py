"""Models of patients' outcomes."""
