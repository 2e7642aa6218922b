"""Making sure that a child process does not outlive this one."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def tied_to_this_process(pid: int) -> Iterator[None]:
    """If this process is killed its lock is freed, and a child that went on writing would meet the next."""
    # The shell's `read` returns when the pipe closes, which the system does however this process ends.
    command = ["sh", "-c", 'read -r word; [ "$word" = done ] || kill -9 "$0"', str(pid)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as watchdog:
        yield
        watchdog.communicate(b"done\n")
