"""How tables and figures fit an A4 page, for Word and PDF alike. Lengths are in points."""

import re
from dataclasses import dataclass
from itertools import groupby

from oncohort.analytics.reports.document.parts import Part, Table

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 595, 842, 57
TEXT_WIDTH, SIDEWAYS_WIDTH = PAGE_WIDTH - 2 * MARGIN, PAGE_HEIGHT - 2 * MARGIN
#: Leaves room for a heading and a caption.
TALLEST_FIGURE = PAGE_HEIGHT - 2 * MARGIN - 110
#: On each side of a cell's text.
PADDING = 4
#: A chart's pixel on the page, unless that is too large. Its 13-pixel text then has 9 points.
_PIXEL = 0.7
#: The font sizes and line lengths to try, in order.
_FITS = [(size, line) for line in (TEXT_WIDTH, SIDEWAYS_WIDTH) for size in (9, 8, 7)]
#: In ems. A longer word or figure is broken, so that no column is wider than the page.
_LONGEST_UNBROKEN = 24
#: In ems. A column of text is at least this wide, so that it does not have a word on each line.
_SHORT_TEXT = 13
_BOLD = 1.13
_FIGURE = re.compile(r"(?:[\W\d]|\b(?:to|of|p|not reached)\b|(?<=\d)e){0,50}")


@dataclass(frozen=True)
class Block:
    """A table, or as many of its columns as fit on a page."""

    caption: str
    #: The headings come first.
    rows: list[list[str]]
    widths: list[float]
    font_size: int
    is_sideways: bool


@dataclass(frozen=True)
class Run:
    """Parts on pages that lie the same way."""

    is_sideways: bool
    parts: list[Part]


def runs(parts: list[Part]) -> list[Run]:
    """A sideways table takes along the notes under it, and the heading and warnings above it."""
    turned = [isinstance(part, Table) and any(each.is_sideways for each in blocks(part)) for part in parts]
    for at in range(1, len(parts)):
        turned[at] |= turned[at - 1] and parts[at].kind == "note"
    for at in reversed(range(len(parts) - 1)):
        turned[at] |= turned[at + 1] and parts[at].kind in ("heading", "warning")
    grouped = groupby(zip(turned, parts, strict=True), key=lambda pair: pair[0])
    return [Run(way, [part for _, part in pairs]) for way, pairs in grouped] or [Run(False, [])]


def is_figure(cell: str) -> bool:
    """Whether it is a number with its interval or share, which must stay on one line."""
    return _FIGURE.fullmatch(cell) is not None


def blocks(table: Table) -> list[Block]:
    """A wide table gets smaller type, then a sideways page, and then is cut, repeating its first column."""
    columns = [list(column) for column in zip(table.columns, *table.rows, strict=True)]
    needs = [_needs(column) for column in columns]
    groups: list[list[int]] = []
    for at in range(len(columns)):
        if not groups or not _fit([needs[each] for each in [*groups[-1], at]]):
            groups.append([0] if groups else [])
        groups[-1].append(at)
    return [
        _block(
            table.caption if group is groups[0] else f"{table.caption} (continued)".strip(),
            [columns[at] for at in group],
            [needs[at] for at in group],
        )
        for group in groups
    ]


def figure_width(width: float, height: float) -> float:
    """On the page, of a chart of this size in pixels."""
    return width * min(_PIXEL, TEXT_WIDTH / width, TALLEST_FIGURE / height)


def _block(caption: str, columns: list[list[str]], needs: list[tuple[float, float]]) -> Block:
    size, line = _fit(needs) or _FITS[-1]
    least, best = ([ems * size + 2 * PADDING for ems in each] for each in zip(*needs, strict=True))
    share = min(1, (line - sum(least)) / max(1, sum(best) - sum(least)))
    widths = [low + share * (high - low) for low, high in zip(least, best, strict=True)]
    stretch = max(1, TEXT_WIDTH / sum(widths))
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Block(caption, rows, [width * stretch for width in widths], size, line > TEXT_WIDTH)


def _fit(needs: list[tuple[float, float]]) -> tuple[int, int] | None:
    ems, padding = sum(least for least, _ in needs), 2 * PADDING * len(needs)
    return next(((size, line) for size, line in _FITS if ems * size + padding <= line), None)


def _needs(column: list[str]) -> tuple[float, float]:
    """In ems: the least width that breaks no figure or word, and the width that breaks nothing."""
    heading, *cells = column
    pieces = [piece for cell in cells for piece in ([cell] if is_figure(cell) else cell.split())]
    unbroken = max([1, *map(_ems, pieces), *(_BOLD * _ems(word) for word in heading.split())])
    widest = max(map(_ems, cells), default=0)
    least = min(max(unbroken, min(widest, _SHORT_TEXT)), _LONGEST_UNBROKEN)
    return least, max(least, widest, _BOLD * _ems(heading) / 2)


def _ems(text: str) -> float:
    """More than its width in Arial, as a machine without that font puts a wider one in its place."""
    return sum(map(_letter_ems, text))


def _letter_ems(letter: str) -> float:
    if letter in " .,:;()[]/-'!|Ifijlrt":
        return 0.38
    if letter in "%@MWmw" or letter > "\u2e7f":
        return 1
    return 0.8 if letter.isupper() or letter in "<>≤≥=+~" else 0.65
