"""A saved analysis's part of the next release: its rows for each table, as one file in the build."""

import json
import re
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.encoding import encode
from oncohort.analytics.cohorts.erasing import ids_in
from oncohort.analytics.errors import cause_of
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.analyses.inputs import AnalysisInput, UnreadAnalysis
from oncohort.orchestration.runtime import files

#: By table, its rows.
Output = dict[str, list[dict[str, Any]]]
_FIGURES = ["estimate", "lower", "upper", "p_value", "n", "q_value", "p_interaction"]


def work_out(connection: duckdb.DuckDBPyConnection, saved: AnalysisInput) -> Output:
    """A failure becomes a row that says why."""
    if isinstance(saved, UnreadAnalysis):
        return {"saved_analyses": [{"analysis": saved.name, "error": saved.problem}], "analysis_results": []}
    call, estimates = saved.call, []
    row: dict[str, Any] = {
        "analysis": saved.name,
        "description": saved.description or None,
        "method": call.method,
        "cohort": call.cohort.name or None,
        "definition": files.fingerprint(encode([call.cohort.steps, call.method, call.arguments])),
    }
    try:
        result = Exploration(connection).run(call)
        estimates = [{"analysis": saved.name} | each for each in estimates_of(result.table)]
        row |= {
            "title": result.title,
            "n_persons": int(result.n_persons),
            "is_simulated": bool(result.is_simulated),
            "warnings": _without_ids("\n".join(result.warnings), call) or None,
        }
    except Exception as error:
        row["error"] = _without_ids(cause_of(error), call)
    return {"saved_analyses": [row], "analysis_results": estimates}


def estimates_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of a table of estimates, each under a term of its own. Any other table has none."""
    if not {"term", "estimate"} <= set(table.columns):
        return []
    table = table.reset_index(drop=True)
    terms = table["term"].astype("str").fillna("")
    for _, labels in table.drop(columns="term").select_dtypes(exclude=["number", "bool"]).items():
        labels = labels.astype("str").fillna("")
        tells_apart = (labels.groupby(terms).transform("nunique") > 1) & (labels != "")
        terms = terms.mask(tells_apart, terms + ", " + labels)
    repeats = terms.groupby(terms).cumcount() + 1
    terms = terms.mask(repeats > 1, terms + " (" + repeats.astype("str") + ")")
    rows = table.reindex(columns=_FIGURES).astype(float).assign(term=terms, position=table.index + 1)
    return [{str(name): value for name, value in row.items()} for row in rows.to_dict("records")]


def write_output(workspace: Workspace, analysis_id: str, output: Output) -> None:
    files.write_json(_file(workspace, analysis_id), output)


def read_output(workspace: Workspace, analysis_id: str) -> Output:
    return dict(json.loads(_file(workspace, analysis_id).read_bytes()))


def _file(workspace: Workspace, analysis_id: str) -> Path:
    return workspace.build_file.parent / "analyses" / f"{analysis_id}.json"


def _without_ids(message: str, call: Call) -> str:
    """A message may quote the IDs of a study that has gone, and a later purge cannot change a release."""
    listed = ids_in([call.cohort, call.arguments]) if message else set()
    # Only those that the message holds, since a list can have half a million.
    quoted = sorted((name for name in listed if len(name) > 1 and name in message), key=len, reverse=True)
    # A short number is more likely a count than an ID, and names nobody.
    quoted = [name for name in quoted if not (name.isdigit() and len(name) < 4)]
    pattern = rf"(?<!\w)({'|'.join(map(re.escape, quoted))})(?!\w)"
    return re.sub(pattern, "(an ID)", message) if quoted else message
