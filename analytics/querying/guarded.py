"""A query in a process of its own, which cannot write, read files or reach the network."""

import json
import subprocess
import sys
from typing import Any, NamedTuple

import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.encoding import to_token
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.querying import worker
from oncohort.analytics.storage.releases import Release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import counted

SECONDS = 20


class Answer(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    #: Whether the query has more rows, past the limit.
    is_cut: bool

    def table(self, most: int | None = None) -> pd.DataFrame:
        """Columns of one name are numbered, and a column that no one type holds becomes text."""
        names: list[str] = []
        for name in self.columns:
            while name in names:
                name += "_1"
            names.append(name)
        table = pd.DataFrame(self.rows[:most], columns=names).convert_dtypes()
        return table.astype(dict.fromkeys(table.columns[table.dtypes == "object"], "string"))


def run_guarded(
    workspace: Workspace, release: Release, query: str, cohort: Cohort, seconds: int = SECONDS
) -> Answer:
    """Answer a query, in which the view `current_cohort` holds the cohort. A failure is an OncohortError."""
    request = {
        "workspace": str(workspace.root),
        "file": str(release.warehouse_file),
        "query": query,
        "cohort": to_token(cohort),
        "seconds": seconds,
    }
    # -P keeps the working folder's files from being imported.
    command = [sys.executable, "-P", "-m", worker.__name__]
    try:
        run = subprocess.run(
            command, input=json.dumps(request), capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise OncohortError(
            f"The query was stopped after {counted(seconds, 'second')}. `oncohort sql` has no time limit."
        ) from None
    if run.returncode:
        cause = run.stderr.strip().rpartition("\n")[2][:300] or "it passed a limit of memory or time"
        raise OncohortError(f"The query was stopped: {cause}")
    answer = json.loads(run.stdout)
    if "error" in answer:
        raise OncohortError(answer["error"])
    return Answer(**answer)
