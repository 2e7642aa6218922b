"""A Word document. Its tables are Word's own, with three rules as in a journal, and its figures are PNG."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from oncohort.analytics.exports import svg_size, svg_to_png, to_svg
from oncohort.analytics.reports.document import layout
from oncohort.analytics.reports.document.parts import Figure, Heading, Items, Part, Table, Text

_TEXT_STYLES = {"paragraph": "Normal", "note": "Note", "warning": "Warning", "code": "Code"}
#: By style: the font's size, and the space before and after, in points.
_STYLES = {
    "Normal": (10, 0, 6),
    "Title": (18, 0, 10),
    "Heading 1": (14, 16, 6),
    "Heading 2": (12, 12, 4),
    "Caption": (9, 6, 4),
    "Note": (8, 4, 4),
    "Warning": (9, 3, 3),
    "Code": (7.5, 0, 6),
}
#: A table of up to this many rows is not split between pages.
_MOST_ROWS_KEPT_TOGETHER = 20


def write(title: str, parts: list[Part]) -> bytes:
    document = docx.Document()
    _describe(document.core_properties, title)
    _set_styles(document.styles)
    for number, run in enumerate(layout.runs(parts)):
        _set_page(document.add_section() if number else document.sections[0], run.is_sideways)
        if not number:
            document.add_heading(title, 0)
        for part in run.parts:
            _add(document, part)
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def _describe(properties: Any, title: str) -> None:
    properties.title, properties.author, properties.comments = title[:255], "oncohort", ""
    properties.created = properties.modified = datetime.now(UTC)


def _set_styles(styles: Any) -> None:
    for name, (size, before, after) in _STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # Drops the theme's fonts and colours, which would win over these.
        style.element.get_or_add_rPr().clear()
        style.font.name, style.font.size = "Courier New" if name == "Code" else "Arial", Pt(size)
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.font.bold = name == "Title" or name.startswith("Heading")
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    styles["Warning"].element.pPr.insert(0, _element("shd", val="clear", fill="FCF3E0"))
    styles["Warning"].paragraph_format.keep_with_next = True


def _set_page(section: Any, is_sideways: bool) -> None:
    size = (Pt(layout.PAGE_WIDTH), Pt(layout.PAGE_HEIGHT))
    section.orientation = WD_ORIENT.LANDSCAPE if is_sideways else WD_ORIENT.PORTRAIT
    section.page_width, section.page_height = size[::-1] if is_sideways else size
    section.left_margin = section.right_margin = Pt(layout.MARGIN)
    section.top_margin = section.bottom_margin = Pt(layout.MARGIN)


def _add(document: Any, part: Part) -> None:
    match part:
        case Heading(text, level):
            document.add_heading(text, level - 1)
        case Text(kind, text):
            document.add_paragraph(text, _TEXT_STYLES[kind])
        case Items(texts):
            for text in texts:
                document.add_paragraph(text, "List Bullet")
        case Figure():
            _add_figure(document, part)
        case Table():
            for block in layout.blocks(part):
                _add_table(document, block)


def _add_figure(document: Any, figure: Figure) -> None:
    svg, paragraph = to_svg(figure.chart), document.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    width = layout.figure_width(*svg_size(svg))
    png = svg_to_png(svg, scale=width / svg_size(svg)[0])
    paragraph.add_run().add_picture(io.BytesIO(png), width=Pt(width))
    document.add_paragraph(figure.caption, "Caption")


def _add_table(document: Any, block: layout.Block) -> None:
    caption = document.add_paragraph(style="Caption")
    caption.add_run(block.caption).bold = True
    caption.paragraph_format.keep_with_next, caption.paragraph_format.space_before = True, Pt(12)
    table = document.add_table(0, len(block.widths))
    table.autofit = False
    for column, width in zip(table.columns, block.widths, strict=True):
        column.width = Pt(width)
    rules, margins = _element("tblBorders"), _element("tblCellMar")
    rules.extend(_element(side, val="single", sz=8) for side in ("top", "bottom"))
    margins.extend(_element(side, w=layout.PADDING * 20, type="dxa") for side in ("left", "right"))
    # Word wants these in the order of its schema.
    fixed_layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    fixed_layout.addprevious(rules)
    fixed_layout.addnext(margins)
    n_kept = len(block.rows) - 1 if len(block.rows) <= _MOST_ROWS_KEPT_TOGETHER else 2
    for number, texts in enumerate(block.rows):
        _fill_row(table.add_row(), texts, block.font_size, is_heading=not number, is_kept=number < n_kept)


def _fill_row(row: Any, texts: list[str], font_size: int, *, is_heading: bool, is_kept: bool) -> None:
    row._tr.get_or_add_trPr().extend(
        map(_element, ["cantSplit", "tblHeader"] if is_heading else ["cantSplit"])
    )
    for cell, text in zip(row.cells, texts, strict=True):
        paragraph = cell.paragraphs[0]
        spacing = paragraph.paragraph_format
        spacing.space_before, spacing.space_after, spacing.keep_with_next = Pt(1.5), Pt(1.5), is_kept
        font = paragraph.add_run(text).font
        font.size, font.bold = Pt(font_size), is_heading
        if is_heading:
            rule = _element("tcBorders")
            rule.append(_element("bottom", val="single", sz=4))
            cell._tc.get_or_add_tcPr().extend([rule, _element("vAlign", val="bottom")])


def _element(name: str, **attributes: object) -> Any:
    """For what python-docx has no property for."""
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})
