"""Training models on the marts, keeping their versions, and predicting with them."""
