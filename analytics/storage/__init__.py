"""What a workspace stores, and how each format is read."""
