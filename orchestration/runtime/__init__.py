"""Files, locks, the terminal and the machine's cores."""
