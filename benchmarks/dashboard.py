"""From a click on a bar to the redrawn Cohort page, in Chromium. No click repeats an earlier cohort."""

import os
import re
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.commands import STUDIES
from benchmarks.large import large_workspace
from benchmarks.measure import MissingDataError, Result, public_data, run_program, seconds
from oncohort.analytics import connect
from oncohort.analytics.cohorts import Cohort, Gene, cohort_flow
from oncohort.analytics.cohorts.summary import summarize_cohort

N_SAMPLES = 250_000
#: Each is clicked on its own, starting from everyone.
BARS = [(chart, at) for chart in ["Most mutated genes", "Age (years)", "Smoking"] for at in range(3)]

# Ends with the first frame after the run, by the browser's own clock.
_TIMED_CLICK = """async (bar) => {
    const frame = () => new Promise(requestAnimationFrame);
    const headline = () => document.querySelector(".oc-lead b")?.textContent;
    const state = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState;
    const [before, start] = [headline(), performance.now()];
    bar.click();
    while (headline() === before || state() !== "notRunning") await frame();
    await frame();
    return (performance.now() - start) / 1000;
}"""


def run(folder: Path) -> Iterator[Result]:
    yield measure("250,000 samples", large_workspace(folder / "large", N_SAMPLES), 1)
    data, real = public_data("cbioportal"), folder / "real"
    additions = [["add", "cbioportal", data / study, "--panels", data / "gene_panels"] for study in STUDIES]
    for arguments in [["init"], *additions, ["refresh"]]:
        run_program("oncohort", "--workspace", real, *arguments)
    yield measure("three real studies", real, 0.5)


def measure(name: str, workspace: Path, target: float) -> Result:
    times = []
    with _cohort_page(workspace) as page:
        for chart, at in BARS:
            bars = page.get_by_role("region", name=chart, exact=True).get_by_role("button")
            times.append(bars.nth(at).evaluate(_TIMED_CLICK))
            page.get_by_role("button", name="Remove", exact=True).evaluate(_TIMED_CLICK)
    with connect(workspace) as connection:
        cohort = Cohort((Gene("TP53"),))
        alone = seconds(lambda: (summarize_cohort(connection, cohort), cohort_flow(connection, cohort)), 5)
    beside = f"slowest of {len(times)}: {max(times):.2f} s; its queries alone: {alone:.2f} s"
    return Result(f"Changed filter to redrawn page, {name}", statistics.median(times), target, beside)


@contextmanager
def _cohort_page(workspace: Path) -> Iterator[Page]:
    if (chromium := shutil.which("chromium")) is None:
        raise MissingDataError("Chromium is not on PATH")
    command = [sys.executable, "-m", "oncohort.dashboards.launch", "--port", "0", "--no-browser"]
    environment = os.environ | {"ONCOHORT_WORKSPACE": str(workspace)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            (url,) = re.findall(r"http://\S+", server.stdout.readline())
            with (
                sync_playwright() as playwright,
                playwright.chromium.launch(executable_path=chromium) as browser,
            ):
                page = browser.new_page(viewport={"width": 1400, "height": 1000})
                page.goto(f"{url}/cohort")
                page.wait_for_selector(".oc-clickable .oc-footer", timeout=120_000)
                yield page
        finally:
            server.terminate()
