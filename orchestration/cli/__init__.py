"""The `oncohort` command. Each command imports what it needs when it runs, so that quick ones stay quick."""

from oncohort.orchestration.cli.app import main

__all__ = ["main"]
