"""The process that runs one query: a JSON request on stdin, and a JSON answer on stdout.

DuckDB's own limits are not hard ones, since one huge string passes them. So the system's limits apply too.
"""

import json
import math
import resource
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from oncohort.analytics.cohorts.connection import show_saved_cohorts
from oncohort.analytics.cohorts.encoding import from_token
from oncohort.analytics.storage.warehouse import open_read_only, sql_text
from oncohort.analytics.storage.workspace import Workspace

MOST_ROWS = 100_000
MOST_CHARACTERS = 30_000_000
MEMORY_GB = 2
OUT_OF_MEMORY = f"The query was stopped, as it needs more than {MEMORY_GB} GB of memory."

#: They are set in this order, because the last one locks the rest.
_SETTINGS = {
    "threads": "2",
    "memory_limit": f"{MEMORY_GB}GB",
    "temp_directory": "",
    "python_enable_replacements": "false",
    "autoload_known_extensions": "false",
    "enable_external_access": "false",
    # Without this, the warehouse's own path could still be read and written as a file.
    "disabled_filesystems": "LocalFileSystem",
    "lock_configuration": "true",
}


def main() -> None:
    request = json.load(sys.stdin)
    with open_read_only(Path(request["file"])) as connection:
        if "cohort_members" in request["query"].lower():
            show_saved_cohorts(connection, Workspace(Path(request["workspace"])))
        cohort = from_token(request["cohort"]).evaluated(connection)
        connection.execute(f"create temp view current_cohort as {cohort.sql('*')}")
        for name, value in _SETTINGS.items():
            connection.execute(f"set {name} = {sql_text(value)}")
        _limit_process(request["seconds"])
        try:
            answer = _answer(connection, request["query"])
        except (duckdb.OutOfMemoryException, MemoryError):
            answer = {"error": OUT_OF_MEMORY}
        except duckdb.PermissionException:
            answer = {"error": "A query here cannot read or write files, or reach the network."}
        except duckdb.Error as error:
            answer = {"error": str(error)[:2000]}
    sys.stdout.write(json.dumps(answer))


def _limit_process(seconds: float) -> None:
    # The limit on CPU time ends a query whose dashboard has died.
    limits = {resource.RLIMIT_DATA: (MEMORY_GB + 1) * 2**30, resource.RLIMIT_CPU: math.ceil(2 * seconds) + 5}
    for kind, limit in (limits | {resource.RLIMIT_CORE: 0}).items():
        # Refused where the user's own limit is lower already.
        with suppress(ValueError):
            resource.setrlimit(kind, (limit, limit))


def _answer(connection: duckdb.DuckDBPyConnection, query: str) -> dict[str, Any]:
    if not connection.extract_statements(query):
        return {"error": "The query is empty."}
    connection.execute(query)
    columns = [column[0] for column in connection.description or []]
    rows: list[list[Any]] = []
    size = 0
    for row in iter(connection.fetchone, None):
        cells = [_plain(cell) for cell in row]
        size += sum(len(cell) if isinstance(cell, str) else 8 for cell in cells)
        if len(rows) == MOST_ROWS or size > MOST_CHARACTERS:
            return {"columns": columns, "rows": rows, "is_cut": True}
        rows.append(cells)
    return {"columns": columns, "rows": rows, "is_cut": False}


def _plain(cell: Any) -> Any:
    if isinstance(cell, Decimal):
        return float(cell)
    return cell if cell is None or isinstance(cell, str | int | float) else str(cell)


if __name__ == "__main__":
    main()
