"""The installed command, run as a user runs it."""

import json
import os
import subprocess
import sysconfig
from contextlib import redirect_stdout
from importlib.metadata import entry_points
from io import StringIO
from pathlib import Path
from unittest.mock import patch

COMMAND = Path(sysconfig.get_path("scripts")) / "oncohort"


def environment(workspace, offline=True):
    return os.environ | {"ONCOHORT_WORKSPACE": str(workspace.root), "ONCOHORT_OFFLINE": str(int(offline))}


def oncohort(workspace, *arguments, offline=True):
    """Going online is only for workspaces whose service addresses are a test's own server."""
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(workspace, offline), capture_output=True, text=True)


def succeed(workspace, *arguments, offline=True):
    result = oncohort(workspace, *arguments, offline=offline)
    assert result.returncode == 0, result.stderr
    return result


def rows(workspace, *arguments):
    return json.loads(succeed(workspace, *arguments, "--format", "json").stdout)


def one_error(result):
    """The message of a command that failed as it should."""
    errors = [line for line in result.stderr.splitlines() if line.startswith("Error:")]
    assert result.returncode == 1 and len(errors) == 1 and "Traceback" not in result.stderr, result.stderr
    return errors[0]


def in_process(*arguments):
    """The command's stdout, without the seconds of start-up. It uses this process's ONCOHORT_WORKSPACE."""
    (command,) = entry_points(group="console_scripts", name="oncohort")
    with patch("sys.argv", ["oncohort", *map(str, arguments)]), redirect_stdout(StringIO()) as output:
        try:
            command.load()()
        except SystemExit as end:
            assert not end.code, f"oncohort {arguments} failed"
    return output.getvalue()
