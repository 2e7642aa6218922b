"""What keeps a page's choices."""

from typing import Any


def kept(key: str) -> dict[str, Any]:
    """A widget's arguments for keeping its value in the address bar, under this key, and across pages."""
    return {"key": key, "bind": "query-params"}
