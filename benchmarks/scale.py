"""Whole refreshes at the size of the largest public cohorts. This takes several minutes."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.large import add_study, large_workspace, write_study
from benchmarks.measure import Result, run_program, seconds
from benchmarks.released import released_code
from oncohort.analytics import connect

FROM_CALLS = """
    select study_id, count(*) filter (status = 'mutated'), count(*) filter (status != 'not_profiled')
    from gene_status where gene = 'KRAS' group by all
"""


def run(folder: Path) -> Iterator[Result]:
    peaks: list[float] = []

    def refresh(workspace: Path) -> float:
        return seconds(lambda: peaks.append(run_program("oncohort", "--workspace", workspace, "refresh")))

    small = refresh(large_workspace(folder / "small", 25_000, is_refreshed=False))
    shutil.rmtree(folder / "small")
    workspace = large_workspace(folder / "large", 250_000, is_refreshed=False)
    large = refresh(workspace)
    task = "First refresh: 260,000 samples, 5 million calls, 20 million expression values"
    yield Result(task, large, 300, f"a tenth of the data: {small:.0f} s")
    yield Result("Its peak memory, over all its processes", peaks[1], 4, f"a tenth: {peaks[0]:.2f} GB", "GB")
    yield Result("Ten times the data", large / small, 12, f"{large:.0f} s and {small:.0f} s", "times")
    released = _released_refresh(folder, [workspace / "panels", workspace / "exomes"])
    yield Result("That refresh, against release 0.1.0", large / released, 1.2, f"{released:.0f} s", "times")

    add_study(workspace, write_study(workspace / "added", 250))
    added = refresh(workspace)
    yield Result("Adding 250 patients", added / large, 0.25, f"{added:.0f} s", "of the first refresh")

    def ask(query: str) -> float:
        return seconds(lambda: connect(workspace).execute(query).fetchall(), repeats=5)

    frequency = ask("select study_id, n_mutated, n_profiled from gene_frequencies where gene = 'KRAS'")
    beside = f"counted from `gene_status`: {ask(FROM_CALLS):.2f} s"
    yield Result("A gene's frequency in all studies, with connecting", frequency, 0.3, beside)


def _released_refresh(folder: Path, studies: list[Path]) -> float:
    environment = released_code(folder / "code")

    def oncohort(*arguments: str | Path) -> float:
        return run_program("oncohort", "--workspace", folder / "released", *arguments, **environment)

    oncohort("init")
    for study in studies:
        oncohort("add", "cbioportal", study)
    return seconds(lambda: oncohort("refresh"))
