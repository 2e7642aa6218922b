"""Patient models: what they read, who they learn from, and how they are validated."""
