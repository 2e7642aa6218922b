"""Any variable against any other, each kind of plot with its test."""
