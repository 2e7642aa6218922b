import re
from pathlib import Path

from oncohort.analytics.exports import to_svg


def test_the_documented_example_runs_and_its_charts_export(demo_workspace, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "statistics.md").read_text(encoding="utf-8")
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))
    names = {}
    exec(re.search(r"```python(.*?)```", manual, re.DOTALL)[1], names)
    titles = ["survival by STK11", "Cox model", "Mutations by durable benefit", "Oncoprint"]
    for drawing, title in zip(map(to_svg, names["charts"]), titles, strict=True):
        assert title in drawing
        assert "Simulated data" in drawing
