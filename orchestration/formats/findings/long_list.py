"""Findings as a laboratory lists them: a row for each, with an ID, a gene and the change."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Note
from oncohort.orchestration.contracts.vocabulary import column_key, is_null
from oncohort.orchestration.formats.findings import words
from oncohort.orchestration.formats.findings.changes import (
    Mutation,
    Reading,
    Verdict,
    plain_verdict,
    read_change,
)
from oncohort.orchestration.formats.findings.entries import Entry, Findings, distinct
from oncohort.orchestration.formats.findings.genes import (
    cancer_genes_in,
    current_symbol,
    is_date,
    is_marker,
    is_symbol,
)
from oncohort.orchestration.formats.headers import is_unit
from oncohort.orchestration.formats.table import Table
from oncohort.orchestration.formats.totals import is_total_as_id

#: By role, the names of its columns, without punctuation.
_COLUMNS = {
    "gene": r"GENES?(NAME|SYMBOL|1)?|(HUGO|HGNC)?SYMBOL|HUGO|BIOMARKER",
    "change": (
        r"(SV)?(PROTEIN|AA|AMINOACID)(CHANGE|EFFECT|SYNTAX|VARIANT|ALTERATION)?|HGVS(P|PSHORT|PROTEIN)?|PDOT"
        r"|(GENOMIC)?(ALTERATION|MUTATION|VARIANT|CHANGE|FINDING|FUSION)S?(NAME|DESCRIPTION|DETECTED|DETAILS?)?"
    ),
    "coding": r"(SV)?(CDNA|CDS|CODING|DNA|NUCLEOTIDE)(CHANGE|EFFECT|SYNTAX|VARIANT)?|HGVSC(ODING)?|CDOT",
    "type": r"(VARIANT|ALTERATION|MUTATION|CN[AV]|FINDING)?(TYPE|CLASS(IFICATION)?|EFFECT|CONSEQUENCE)",
    "result": r"(TEST|GENE|MUTATION)?(RESULT|STATUS)|CALL|DETECTED",
    "origin": r"ORIGIN|(SOMATIC|GERMLINE|MUTATION)STATUS|SOMATIC(OR)?GERMLINE",
    "fraction": r"(TUMOU?R)?(V?AF|(VARIANT)?ALLEL(E|IC)(FREQUENCY|FRACTION|FREQ))(PERCENT|PCT)?",
}
#: `CDKN2A/B` is two genes.
_SIBLINGS = re.compile(r"([A-Z0-9]+)([A-Z0-9])/([A-Z0-9])")
#: A gene, or None for the whole sample; the text; and what it says.
_Read = tuple[str | None, str, Reading]


def roles(header: list[str]) -> dict[str, list[int]]:
    """The positions of the columns with each role."""
    keys = [column_key(re.sub(r"\(.*\)", "", name)).replace("_", "") for name in header]
    found = {
        role: [at for at, key in enumerate(keys) if re.fullmatch(pattern, key)]
        for role, pattern in _COLUMNS.items()
    }
    return {role: positions for role, positions in found.items() if positions}


def read_lists(tables: list[Table], is_sample: Callable[[str], bool]) -> Findings:
    """A workbook can have a sheet for each kind of finding."""
    lists = [_List(table, is_sample) for table in tables]
    entries = [entry for each in lists for entry in each.entries()]
    if not entries:
        raise OncohortError(f"{tables[0].name} lists no findings.")
    return Findings(
        names=distinct(entry.name for entry in entries),
        genes=distinct(entry.gene for entry in entries),
        tested_genes=distinct(entry.gene for entry in entries if entry.reading is Verdict.NEGATIVE),
        entries=entries,
        is_matrix=False,
        warnings=[warning for each in lists for warning in each.warnings],
    )


class _List:
    def __init__(self, table: Table, is_sample: Callable[[str], bool]) -> None:
        self._table, self._roles = table, roles(table.columns)
        self._rows = [(table.line_number, list(map(str.strip, row))) for row in table.kept_rows()]
        self._id_at = self._find_ids(is_sample)
        self._rows = [(line, row) for line, row in self._rows if not self._is_total_or_note(row)]
        self.warnings: list[Note] = []

    def entries(self) -> Iterator[Entry]:
        for (line, row), fraction in zip(self._rows, self._fractions(), strict=True):
            if is_null(name := row[self._id_at]):
                column = self._table.columns[self._id_at]
                raise OncohortError(f"{self._table.name}, line {line}: {column} is blank. Fill it in.")
            for gene, text, reading in self._read_row(row):
                yield Entry(name, gene, text, reading, fraction)
                # What is not understood may be about any gene that it names.
                for other in cancer_genes_in(text) if reading is Verdict.UNREAD else []:
                    if other != gene:
                        yield Entry(name, other, text, reading)

    def _is_total_or_note(self, row: list[str]) -> bool:
        """A row of units under the header is such a note."""
        filled = list(filter(None, row))
        is_footnote = len(filled) == 1 and filled[0].count(" ") >= 2
        return is_footnote or is_total_as_id(row[self._id_at] or filled[0]) or all(map(is_unit, filled))

    def _find_ids(self, is_sample: Callable[[str], bool]) -> int:
        """The column with the most IDs of the study. Refuses a list that lacks any needed column."""
        columns = self._table.columns
        named = {at for at, name in enumerate(columns) if _names_ids(name)}
        others = set(range(len(columns))).difference(*self._roles.values())
        n_matched = {at: sum(is_sample(row[at]) for _, row in self._rows) for at in sorted(others)}
        candidates = [at for at, n in n_matched.items() if n and (at in named or 2 * n > len(self._rows))]
        missing = {
            "the IDs (such as Patient ID)": not candidates and not named,
            "the gene": not self._roles.keys() & {"gene", "change"},
            "the change (such as Protein change or Alteration)": not self._roles.keys()
            & {"change", "coding", "type", "result"},
        }
        if lacking := [what for what, is_missing in missing.items() if is_missing]:
            raise OncohortError(
                f"{self._table.name} has no column for {', and none for '.join(lacking)}. "
                f"It has {some_of(columns, 30)}."
            )
        sample_column = vocabulary.id_column("sample_id", columns)
        return max(
            candidates or sorted(named),
            key=lambda at: (at in named, n_matched.get(at, 0), columns[at] == sample_column),
        )

    def _cells(self, row: list[str], *of_roles: str) -> list[str]:
        cells = (row[at] for role in of_roles for at in self._roles.get(role, []))
        return distinct(cell for cell in cells if not is_null(cell))

    def _read_row(self, row: list[str]) -> Iterator[_Read]:
        named, *_ = self._cells(row, "gene") or [""]
        texts = self._cells(row, "change", "coding")
        if named and plain_verdict(named) is None:
            yield from self._read_genes(row, named, texts)
        elif not named and texts and plain_verdict(texts[0]) is None:
            parts = _by_gene(texts[0])
            for gene, text in parts:
                yield from self._read_genes(
                    row, gene, distinct([text, *texts[1:]] if len(parts) == 1 else [text])
                )
        else:
            # The row is about the whole sample, as `No alterations found` is.
            text, *_ = distinct([named, *texts, *self._cells(row, "result"), "none"])
            yield None, text, plain_verdict(text) or Verdict.UNREAD

    def _read_genes(self, row: list[str], named: str, texts: list[str]) -> Iterator[_Read]:
        if is_marker(named or " ".join(texts)):
            yield None, named, Verdict.RULED_OUT
            return
        pair, siblings = words.PAIR.fullmatch(named), _SIBLINGS.fullmatch(named)
        if siblings:
            genes = [siblings[1] + siblings[2], siblings[1] + siblings[3]]
        elif pair and (not texts or any(map(words.FUSION.search, [*texts, *self._cells(row, "type")]))):
            genes, texts = [pair[2]], distinct([named, *texts])
        elif is_symbol(named) or is_date(named):
            genes = [named]
        else:
            yield None, " ".join([named, *texts]), Verdict.UNREAD
            return
        for gene in map(current_symbol, genes):
            yield gene, *self._read_texts(row, gene, texts)

    def _read_texts(self, row: list[str], gene: str, texts: list[str]) -> tuple[str, Reading]:
        types, results = self._cells(row, "type"), self._cells(row, "result")
        for result in results:
            if words.NEGATIVE.fullmatch(result):
                is_specific = bool(texts or types) and plain_verdict(" ".join(texts)) is not Verdict.NEGATIVE
                return result, Verdict.RULED_OUT if is_specific else Verdict.NEGATIVE
            if words.NO_RESULT.fullmatch(result):
                return result, Verdict.NO_RESULT
        texts = texts or [result for result in results if not words.POSITIVE.fullmatch(result)]
        text = " ".join([*texts, *types] or results)
        reading = read_change(text, gene)
        # A type settles a change that says too little. It takes nothing away from one that is plain.
        if texts and not words.POSITIVE.fullmatch(alone := " ".join(texts)):
            own = read_change(alone, gene)
            is_mutation = not isinstance(own, Verdict) and isinstance(own[0], Mutation)
            if reading is Verdict.UNREAD or not (is_mutation or own is Verdict.UNREAD):
                text, reading = alone, own
        if isinstance(reading, tuple) and any(map(words.GERMLINE.fullmatch, self._cells(row, "origin"))):
            reading = tuple(
                change._replace(mutation_status="Germline") if isinstance(change, Mutation) else change
                for change in reading
            )
        return text, reading

    def _fractions(self) -> list[float | None]:
        """Each row's allele fraction. The column is in percent if it says so, or has a value above 1."""
        if "fraction" not in self._roles:
            return [None] * len(self._rows)
        at = self._roles["fraction"][0]
        heading, cells = self._table.columns[at], [row[at] for _, row in self._rows]
        numbers = list(map(_share, cells))
        pairs = zip(cells, numbers, strict=True)
        if unread := distinct(cell for cell, number in pairs if number is None and not is_null(cell)):
            detail = f"{Path(self._table.name).name}: {heading} is unknown where it reads {some_of(unread)}."
            self.warnings.append(Note("unreadable_number", detail))
        says_percent = re.search("%|percent|pct", " ".join([heading, *cells]), re.IGNORECASE)
        whole = 100 if says_percent or max(filter(None, numbers), default=0) > 1 else 1
        return [None if number is None else number / whole for number in numbers]


def _share(cell: str) -> float | None:
    """A number from 0 to 100, with or without a percent sign."""
    found = re.fullmatch(r"(\d*[.,]?\d+([eE][-+]?\d{1,2})?)\s?%?", cell)
    return number if found and (number := float(found[1].replace(",", "."))) <= 100 else None


def _names_ids(column: str) -> bool:
    return any(vocabulary.id_column(field, [column]) for field in ("sample_id", "patient_id"))


def _by_gene(text: str) -> list[tuple[str, str]]:
    """Each gene of `KRAS G12C; STK11 loss` with its change. A change that no gene leads has the gene ''."""
    parts: list[tuple[str, str]] = []
    for phrase in re.split(r"\s*[;,]\s*(?![^(]*\))", text):
        first, rest = [*re.split(r"\s+|(?<!:):(?!:)\s*", phrase, maxsplit=1), ""][:2]
        is_gene = first.isupper() and is_symbol(first) and not words.is_word(first)
        if is_gene or words.PAIR.fullmatch(first):
            parts.append((first, rest))
        elif parts:
            parts[-1] = (parts[-1][0], f"{parts[-1][1]}, {phrase}")
        else:
            parts.append(("", phrase))
    return parts
