"""Checks of scores on a workspace of real studies, which measure no time."""
