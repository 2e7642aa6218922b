import csv
from xml.etree import ElementTree

import pandas as pd

from oncohort.analytics import exports
from oncohort.analytics.charts.cohort import flow_chart
from oncohort.analytics.cohorts import Step

MARKUP = "<script>alert(1)</script> & co"


def test_a_chart_is_a_file_whose_text_stays_text():
    chart = flow_chart([Step("Everyone", 9, 0, 0), Step(MARKUP, 4, 5, 2)], is_simulated=True)
    texts = "".join(ElementTree.fromstring(exports.to_svg(chart)).itertext())
    assert MARKUP in texts and "Simulated data" in texts and "5 removed, 2 of them as unknown" in texts
    assert exports.to_png(chart).startswith(b"\x89PNG")


def test_a_table_is_safe_in_a_spreadsheet():
    table = pd.DataFrame({"=name": ["@SUM(A1)", None], "change": [-1.5, None]})
    lines = list(csv.reader(exports.to_csv(table).splitlines()))
    assert lines == [["'=name", "change"], ["'@SUM(A1)", "-1.5"], ["", ""]]
