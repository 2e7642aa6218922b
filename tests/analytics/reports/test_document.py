import altair as alt
import pandas as pd
from bs4 import BeautifulSoup

from oncohort.analytics.reports.document import Document

MARKUP = '<script>alert("1 & 2")</script>'


def test_every_text_stays_text():
    document = Document(MARKUP)
    for write in [document.heading, document.paragraph, document.warning, document.code]:
        write(MARKUP)
    document.items([MARKUP])
    document.table(pd.DataFrame({MARKUP: [MARKUP, None]}), MARKUP)
    chart = alt.Chart(pd.DataFrame({"name": [MARKUP]})).mark_text().encode(text="name:N")
    document.chart(chart, MARKUP)

    page = BeautifulSoup(document.html(), "html.parser")
    assert not page.find("script")
    for selector in [
        "title",
        "h1",
        "h2",
        "p",
        ".warning",
        "pre",
        "li",
        "caption",
        "th",
        "svg text",
        "figcaption",
    ]:
        assert page.select_one(selector).text == MARKUP
    assert [cell.text for cell in page("td")] == [MARKUP, ""]
