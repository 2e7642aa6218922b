import io

import altair as alt
import docx
import openpyxl
import pandas as pd
import pypdf
import pytest
from bs4 import BeautifulSoup

from oncohort.analytics import OncohortError
from oncohort.analytics.reports.document import Document

MARKUP = '<script>alert("1 & 2")</script>'
TYPST, FORMULA = "#pagebreak() *bold* $x$ @ref // gone", '=HYPERLINK("x")'
INTERVAL = "12.4 (10.1 to not reached)"


def pdf_pages(document):
    return pypdf.PdfReader(io.BytesIO(document.render(".pdf"))).pages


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


def test_text_stays_text_in_word_pdf_and_excel():
    texts = [MARKUP, TYPST, FORMULA, "≥ χ² Müller"]
    document = Document(TYPST)
    document.paragraph(FORMULA)
    document.table(pd.DataFrame({FORMULA: [*texts, "bell\a"]}), TYPST, pd.DataFrame({"n": [0.123456, None]}))

    (table,) = docx.Document(io.BytesIO(document.render(".docx"))).tables
    assert [cell.text for cell in table.columns[0].cells] == [FORMULA, *texts, "bell\ufffd"]
    (page,) = pdf_pages(document)
    assert all(text in page.extract_text() for text in texts)
    book = openpyxl.load_workbook(io.BytesIO(document.render(".xlsx")))
    assert [cell.value for cell in book["Table 1"]["A"]] == [FORMULA, *texts, "bell\ufffd"]
    assert book["Table 1 unrounded"]["A2"].value == 0.123456
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize(("n_columns", "is_sideways", "n_tables"), [(3, 0, 1), (5, 1, 1), (10, 1, 2)])
def test_a_wide_table_keeps_each_interval_on_one_line(n_columns, is_sideways, n_tables):
    figures = {f"Median months in group {at} (95% CI)": INTERVAL for at in range(n_columns)}
    document = Document("Wide")
    document.table(pd.DataFrame({"Term": ["A long name of a term, which may wrap"], **figures}), "Medians")

    pages = pdf_pages(document)
    assert "".join(page.extract_text() for page in pages).count(INTERVAL) == n_columns
    assert (pages[0].mediabox.width > pages[0].mediabox.height) == is_sideways
    word = docx.Document(io.BytesIO(document.render(".docx")))
    section = word.sections[0]
    assert [table.cell(0, 0).text for table in word.tables] == ["Term"] * n_tables
    for table in word.tables:
        width = sum(column.width.pt for column in table.columns)
        assert width < section.page_width.pt - 2 * section.left_margin.pt + 1
    assert document.html().count('class="figure"') == n_columns


def test_another_ending_is_refused_and_writes_nothing(tmp_path):
    with pytest.raises(OncohortError, match=r"must end in one of \.html, \.docx, \.pdf, \.xlsx"):
        Document("Empty").save(tmp_path / "report.doc")
    assert not list(tmp_path.iterdir())
    assert Document("Empty").save(tmp_path / "report.PDF").read_bytes().startswith(b"%PDF")
