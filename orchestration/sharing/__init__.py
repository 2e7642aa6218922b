"""Writing a cohort for people who may not see the workspace."""
