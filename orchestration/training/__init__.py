"""Training models on the marts, keeping their versions, and laying them out as tables."""

from oncohort.orchestration.training.tables import model_tables
from oncohort.orchestration.training.versions import current_versions_are_intact, purge_study

__all__ = ["current_versions_are_intact", "model_tables", "purge_study"]
