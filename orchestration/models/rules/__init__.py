"""Rules on a study's expression, as a family of models."""
