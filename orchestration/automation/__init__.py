"""The schedule, the sensor, and the programs that `oncohort serve` runs."""
