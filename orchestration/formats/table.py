"""A delimited table, found by the columns that it must have."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import TypeVar

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.delimiters import (
    COMMENT_STARTS,
    HEADER_LINES,
    best_split,
    ends_inside_quotes,
    join_wrapped,
    split_line,
)

T = TypeVar("T")

#: For each landed column, the names that it can have in a file, best first.
Spellings = Mapping[str, Sequence[str]]

_MARKDOWN_RULE = re.compile(r"[ :]*---[ :-]*")
_HUGE_CELL = f"a cell is over the limit of {limits.CELL_CHARACTERS:,} characters"


class Table:
    """The header is the first line that has every needed column when split by some delimiter.

    Args:
        name: What messages call the file.
        lines: The file's lines, each with its line end.
        needs: For each needed column, the names that it can have.
        may_repeat_columns: Whether two columns that are never asked for can have one name. Of two
            that differ only in spelling, the one that is spelled as asked is then taken.
    """

    def __init__(
        self,
        name: str,
        lines: Iterable[str],
        needs: Sequence[Sequence[str]],
        may_repeat_columns: bool = False,
    ) -> None:
        self.name = name
        self.line_number = 0
        self.comments: list[str] = []
        self._lines = iter(lines)
        self._may_repeat_columns = may_repeat_columns
        #: `header` is as the file has it, and `columns` are the names to go by.
        self.delimiter, self.header = self._find_header(needs)
        if len(self.header) > limits.COLUMNS:
            raise self.error(f"there are over {limits.COLUMNS:,} columns")
        self.name_columns(self.header, may_repeat_columns)

    def name_columns(self, columns: list[str], may_repeat_columns: bool = False) -> None:
        self.columns = columns
        twice = [name for name, count in Counter(self.columns).items() if name and count > 1]
        if twice and not may_repeat_columns:
            raise self._named_twice(twice[0])
        self._keys = [column_key(name) for name in self.columns]

    def position(self, *names: str) -> int | None:
        """Where the first of these columns is, if the table has any of them."""
        for name in names:
            key = column_key(name)
            if self._keys.count(key) > 1:
                # Oncotator writes both Entrez_Gene_Id and entrez_gene_id.
                if self.columns.count(name) == 1 and self._may_repeat_columns:
                    return self.columns.index(name)
                raise self._named_twice(self.columns[self._keys.index(key)])
            if key in self._keys:
                return self._keys.index(key)
        return None

    def positions(self, spellings: Spellings) -> dict[str, int]:
        """The position of each wanted column that the table has."""
        found = {column: self.position(*names) for column, names in spellings.items()}
        return {column: position for column, position in found.items() if position is not None}

    def refuse_lookalike_columns(self) -> None:
        """For tables whose every column is kept: `Age` beside `AGE` would become one attribute."""
        if twice := [key for key, count in Counter(self._keys).items() if key and count > 1]:
            raise self._named_twice(twice[0])

    def rows(self) -> Iterator[list[str]]:
        """The rows, each as wide as the header, without blank ones, comments or the header again."""
        width = len(self.columns)
        for cells in self._split_lines():
            if not (cells and cells[0].strip()) and not any(map(str.strip, cells)):
                continue
            # A row with data is kept even if it starts with '#': that may be an ID, or a spreadsheet's #N/A.
            if (cells[0].startswith(COMMENT_STARTS) and not any(cells[1:])) or cells == self.header:
                continue
            if self.delimiter == "|" and _MARKDOWN_RULE.fullmatch("".join(cells)):
                continue
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    raise self.error(f"the row has {len(cells)} cells and the header {width}")
                cells = (cells + [""] * width)[:width]
            yield cells

    def kept_rows(self) -> Iterator[list[str]]:
        """`rows`, for a table whose every cell is kept, and so must be of a size that can be worked with."""
        for cells in self.rows():
            if len(max(cells, key=len)) > limits.CELL_CHARACTERS:
                raise self.error(_HUGE_CELL)
            yield cells

    def select(self, spellings: Spellings) -> tuple[list[str], Iterator[tuple[str, ...]]]:
        """Which of two or more wanted columns the table has, and the rows of just those."""
        positions = self.positions(spellings)
        return list(positions), map(itemgetter(*positions.values()), self.rows())

    def take_lines(self, n: int, parse: Callable[[list[str]], T | None]) -> T | None:
        """Parse the next `n` lines at once. If `parse` gives None, they are left for `rows` to read."""
        lines = list(islice(self._lines, n))
        if not lines or (parsed := parse(lines)) is None:
            self._lines = chain(lines, self._lines)
            return None
        self.line_number += len(lines)
        return parsed

    def split(self, line: str) -> list[str]:
        return split_line(line, self.delimiter)

    def error(self, cause: str) -> OncohortError:
        return OncohortError(f"{self.name}, line {self.line_number}: {cause}.")

    def _named_twice(self, name: str) -> OncohortError:
        return self.error(f"two columns are named {name}; remove or rename one")

    def _find_header(self, needs: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
        def missing(cells: list[str]) -> list[Sequence[str]]:
            keys = set(map(column_key, cells))
            return [names for names in needs if keys.isdisjoint(map(column_key, names))]

        fewest_missing = list(needs)
        while self.line_number < limits.LINES_ABOVE_HEADER and (line := self._next_header_line()) is not None:
            if line.lstrip('"').startswith("#"):
                self.comments.append(line)
                continue
            delimiter, cells = best_split(line, lambda split: -len(missing(split.cells)))
            fewest_missing = min(fewest_missing, missing(cells), key=len)
            if not fewest_missing:
                return delimiter, [cell.strip() for cell in cells]
        if self.line_number == 0:
            raise OncohortError(f"{self.name} is empty.")
        lacking = ", and none named ".join(" or ".join(names) for names in fewest_missing)
        raise OncohortError(f"{self.name} has no column named {lacking}.")

    def _next_header_line(self) -> str | None:
        """The next line. A line break inside quotes becomes a space."""
        if (line := next(self._lines, None)) is None:
            return None
        n_lines = 1
        if ends_inside_quotes(line):
            lines = [line, *islice(self._lines, HEADER_LINES)]
            line, n_lines = join_wrapped(lines)
            self._lines = chain(lines[n_lines:], self._lines)
        self.line_number += n_lines
        return line

    def _split_lines(self) -> Iterator[list[str]]:
        return self._split_at_tabs() if self.delimiter == "\t" else self._split_quoted(self._lines)

    def _split_at_tabs(self) -> Iterator[list[str]]:
        """An unclosed quote starts a cell of several lines only if this line or the next lacks cells."""
        pairs = pairwise(chain(self._lines, [""]))
        for line, following in pairs:
            cells = split_line(line, "\t")
            is_open = following and cells[-1].startswith('"') and cells[-1].count('"') % 2
            if is_open and min(len(cells), following.count("\t") + 1) < len(self.columns):
                yield next(self._split_quoted(chain([line], map(itemgetter(0), pairs))))
            else:
                self.line_number += 1
                yield cells

    def _split_quoted(self, lines: Iterable[str]) -> Iterator[list[str]]:
        lines_above = self.line_number
        reader = csv.reader(lines, delimiter=self.delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                self.line_number = lines_above + reader.line_num
                yield cells
        except csv.Error as error:
            self.line_number += 1
            if "field limit" not in str(error):
                raise self.error(f"a quoted cell is broken ({error})") from None
            is_one_line = self.line_number == lines_above + reader.line_num
            raise self.error(_HUGE_CELL + ("" if is_one_line else ", or its quote is never closed")) from None
