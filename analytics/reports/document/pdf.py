"""A PDF, set by Typst. Its figures are vectors, and its texts reach the template as data, never as markup."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from oncohort.analytics.exports import svg_size, svg_to_pdf, to_svg
from oncohort.analytics.reports.document import layout
from oncohort.analytics.reports.document.parts import Figure, Part, Table

_TEMPLATE = Path(__file__).with_name("document.typ")


def write(title: str, parts: list[Part]) -> bytes:
    with TemporaryDirectory() as name:
        folder = Path(name)
        runs = [
            {"is_sideways": run.is_sideways, "parts": [_as_data(part, folder) for part in run.parts]}
            for run in layout.runs(parts)
        ]
        content = {"title": title, "margin": layout.MARGIN, "padding": layout.PADDING, "runs": runs}
        (folder / "content.json").write_text(json.dumps(content), encoding="utf-8")
        return typst.compile(str(shutil.copy(_TEMPLATE, folder)))


def _as_data(part: Part, folder: Path) -> dict[str, Any]:
    match part:
        case Table():
            return {"kind": part.kind, "blocks": [asdict(block) for block in layout.blocks(part)]}
        case Figure(caption, chart):
            svg, image = to_svg(chart), folder / f"{id(part)}.pdf"
            image.write_bytes(svg_to_pdf(svg))
            width = layout.figure_width(*svg_size(svg))
            return {"kind": part.kind, "caption": caption, "file": image.name, "width": width}
    return {"kind": part.kind, **asdict(part)}
