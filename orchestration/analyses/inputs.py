"""The files in `analyses/`, each of which is an asset."""

import re
from dataclasses import dataclass
from pathlib import Path

from oncohort.analytics.exploration.store import SavedAnalysis, analysis_files
from oncohort.analytics.storage.named_files import files_in
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime.files import fingerprint


@dataclass(frozen=True)
class UnreadAnalysis:
    name: str
    problem: str


AnalysisInput = SavedAnalysis | UnreadAnalysis


def analysis_ids(workspace: Workspace) -> list[str]:
    return [_id_of(file) for file in files_in(workspace.analyses)]


def read_analyses(workspace: Workspace) -> dict[str, AnalysisInput]:
    saved, problems = analysis_files(workspace).read()
    unread = {file: UnreadAnalysis(f"({file.name})", problem) for file, problem in problems.items()}
    return {_id_of(file): analysis for file, analysis in (saved | unread).items()}


def fingerprint_of(analysis: AnalysisInput) -> str:
    return fingerprint(analysis.to_json() if isinstance(analysis, SavedAnalysis) else analysis.problem)


def _id_of(file: Path) -> str:
    """A file that was named by hand may have characters that an asset's key cannot."""
    plain = re.sub(r"[^A-Za-z0-9_]", "_", file.stem)
    return plain if plain == file.stem else f"{plain}_{fingerprint(file.stem)[:8]}"
