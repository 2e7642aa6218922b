"""A seeded simulator that writes studies in their sources' real file formats."""

from oncohort.orchestration.demo.catalog import DemoSizes, DemoStudy, write_demo_studies

__all__ = ["DemoSizes", "DemoStudy", "write_demo_studies"]
