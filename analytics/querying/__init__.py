"""Running a query that somebody typed, without trusting it."""
