"""Publishing, comparing and purging releases."""
