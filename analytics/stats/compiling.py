"""Compiling with numba, cached between runs."""

from collections.abc import Callable
from typing import Any

from numba import config, njit


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """The cache is in `NUMBA_CACHE_DIR` or the user's cache folder, so that an install stays unwritten."""
    usual = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = usual or "UserProvidedCacheLocator,UserWideCacheLocator"
    try:
        return njit(nogil=True, cache=True, **options)(function)
    except RuntimeError:
        # Neither folder can be written.
        return njit(nogil=True, **options)(function)
    finally:
        config.CACHE_LOCATOR_CLASSES = usual
