"""The effect of a variable on an outcome: adjusted, by subgroup, and pooled."""
