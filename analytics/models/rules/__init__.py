"""Rule models: their learner, and what a release holds of them."""
