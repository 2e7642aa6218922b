"""Making sure that child processes do not outlive this one."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def killed_with_this_process(process_group: int) -> Iterator[None]:
    """Kill the group when the block ends, or when this process does, even by SIGKILL."""
    # The shell's `read` returns when the pipe closes, which the system does however this process ends.
    command = ["sh", "-c", 'read -r _; kill -9 "-$0"', str(process_group)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True):
        yield
