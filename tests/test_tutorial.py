"""The examples of the tutorial and of the page on cohorts, run as they are printed."""

import re
from pathlib import Path

from oncohort.analytics.cohorts import saved_cohorts

DOCS = Path(__file__).resolve().parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), flags=re.DOTALL)


def test_the_examples_run_on_the_demo(demo_workspace, tmp_path, monkeypatch):
    for name in ["current", "oncohort.toml"]:
        (tmp_path / name).symlink_to(demo_workspace.root / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ONCOHORT_WORKSPACE", raising=False)
    for code in [*blocks("tutorial.md", "python"), *blocks("cohorts.md", "python")]:
        exec(code, {})
    (tmp_path / "cohorts" / "by_hand.json").write_text(blocks("cohorts.md", "json")[0])
    assert list(saved_cohorts()) == ["KRAS alone", "TMB high, KRAS wild type"]
    assert "STK11" in (tmp_path / "forest.svg").read_text()
