"""The trained models: how they learn, and what a release says about them."""
