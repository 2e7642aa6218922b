"""The steps of a refresh. The assets wrap them for Dagster, and `refresh` runs the assets."""
