"""Running dbt, or its SQL in memory."""
