"""Reference data, which is landed like a study and applies to all."""
