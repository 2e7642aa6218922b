"""Rule models, as a release holds them."""
