"""One page that needs no network and runs no script."""

from pathlib import Path

import jinja2

from oncohort.analytics.exports import to_svg
from oncohort.analytics.reports.document.layout import is_figure
from oncohort.analytics.reports.document.parts import Part

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def write(title: str, parts: list[Part]) -> bytes:
    template = _TEMPLATES.get_template("document.html.jinja")
    return template.render(title=title, parts=parts, to_svg=to_svg, is_figure=is_figure).encode()
