"""Progress and warnings, on stderr."""

import re

from rich.console import Console

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a user's file, with nothing left in it that a terminal would obey."""
    return _CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


def say(message: str) -> None:
    console.print(printable(message))


def warn(message: str) -> None:
    console.print(f"Warning: {printable(message)}", style="yellow")


def complain(message: str) -> None:
    console.print(f"Error: {printable(message)}", style="red")
