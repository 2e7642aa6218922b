"""What every writer of a file for the user shares. It loads quickly, as commands use it too."""
