"""One writer at a time in a workspace."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime.console import say


@contextmanager
def writing_to(workspace: Workspace) -> Iterator[None]:
    """Hold the workspace's lock, which the system frees if the process dies. A process can nest this."""
    lock = FileLock(workspace.lock_file, is_singleton=True, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Another refresh is running in this workspace. Waiting for it to end.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def being_served(workspace: Workspace) -> Iterator[None]:
    """Keep `oncohort serve` out, or fail if it is running."""
    lock = FileLock(workspace.scratch / "serve.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise OncohortError(f"`oncohort serve` is running in {workspace.root}. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()
