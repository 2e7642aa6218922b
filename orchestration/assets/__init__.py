"""The Dagster asset graph, from download to published release."""
