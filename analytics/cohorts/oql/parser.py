"""From a query's text to its tracks. A word that is not understood is an error that points at it."""

import re
from collections import deque
from dataclasses import dataclass, replace
from functools import lru_cache

from oncohort.analytics.cohorts.oql.terms import Fusion, Line, Term, Track, any_kind
from oncohort.analytics.cohorts.oql.words import KEYWORDS, WordError, read_comparison, read_word
from oncohort.analytics.errors import OncohortError

LONGEST_QUERY = 20_000
#: Not cBioPortal's: it stands for `partial=True` where a query is only a string.
PARTIAL = "PARTIAL"

#: What a word processor makes of quotes, hyphens and spaces. Each is one character, so that positions hold.
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2013\u2212\u2011\u00a0", '""--- ')
_SIGNS = {"\u2265": ">=", "\u2264": "<=", "\u2260": "!=", "==": "="}
_TOKEN = re.compile(
    r"""(?P<end>[;,\n]) | (?P<quoted>"[^"\n]*") | (?P<sign>[!<>=]=|[<>=\u2260\u2264\u2265])
    | (?P<word>(?:[\w.@/*?+-]|::|\([^()\n]*\))+) | (?P<colon>:) | (?P<open>\[) | (?P<close>\]) | (?P<stray>\S)
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int
    end: int


@lru_cache(maxsize=256)
def parse(query: str) -> tuple[Track, ...]:
    """A track for each gene, gene set or list in square brackets."""
    if len(query) > LONGEST_QUERY:
        raise OncohortError(f"A query can have at most {LONGEST_QUERY:,} characters.")
    return _Parser(query.translate(_TYPOGRAPHY)).tracks()


def merged(query: str, partial: bool = False) -> Track:
    """The whole query as one track."""
    first, *others = tracks = parse(query)
    label = "; ".join(track.label for track in tracks) if others else first.label
    return Track(label, tuple(line for track in tracks for line in track.lines), partial or first.partial)


def is_query(text: str) -> bool:
    """Whether a string is written as a query. One word is not, though it may name a gene set."""
    return bool(re.search(r'[:;\["]|\w[ _-]pathway$', text.strip(), re.IGNORECASE))


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
        tokens = [_Token(str(m.lastgroup), m[0], *m.span()) for m in _TOKEN.finditer(query)]
        self._tokens = deque(t for t in tokens if t.text.upper() != PARTIAL)
        self._is_partial = len(self._tokens) < len(tokens)
        self._last = _Token("start", "", 0, 0)
        #: What a name alone asks for, and the text that DATATYPES gave it.
        self._default, self._default_text = any_kind(), ""

    def tracks(self) -> tuple[Track, ...]:
        tracks: list[Track] = []
        while self._has_more():
            if self._take("open"):
                tracks.append(self._merged_track())
            elif found := self._line():
                tracks.append(Track(found[0], (found[1],)))
        if not tracks:
            raise OncohortError("The query names no gene. Write one such as 'KRAS: G12C'.")
        return tuple(replace(track, partial=self._is_partial) for track in tracks)

    def _merged_track(self) -> Track:
        bracket, label, lines = self._last, "", []
        if self._has_more() and self._kind(1) != "colon" and self._take("quoted"):
            label = self._last.text.strip('" ')
        while self._has_more() and self._kind() != "close":
            if found := self._line():
                lines.append(found)
        if not self._take("close"):
            raise self._error(bracket, "is never closed.")
        if not lines:
            raise self._error(bracket, "lists no gene.")
        return Track(label or " / ".join(text for text, _ in lines), tuple(line for _, line in lines))

    def _line(self) -> tuple[str, Line] | None:
        """A name with its alterations, and their text. DATATYPES only changes the names that follow."""
        name = self._last = self._tokens.popleft()
        if name.kind not in ("word", "quoted"):
            raise self._error(name, "is where a gene or a gene set should be.")
        if name.text.upper() in KEYWORDS:
            raise self._error(name, f"needs a gene and a colon before it, as in 'KRAS: {name.text}'.")
        if self._kind() == "word" and self._tokens[0].text.upper() == "PATHWAY":
            self._take("word")
        written = self._query[name.start : self._last.end].strip('" ')
        terms, text = self._alterations() if self._take("colon") else ((), "")
        if written.upper() == "DATATYPES":
            if not terms:
                raise self._error(name, "needs alterations, as in 'DATATYPES: AMP HOMDEL; MDM2 TP53'.")
            self._default, self._default_text = terms, text
            return None
        if name.kind == "word" and "::" in written:
            line = self._fusion(name, text)
        else:
            is_set = name.kind == "quoted" or written.upper().endswith("PATHWAY")
            line, text = Line(written, terms or self._default, is_set), text or self._default_text
        if line.name.upper() != "TERT" and any(term.needs == "promoter" for term in line.terms):
            raise self._error(name, "cannot be asked for PROMOTER: only TERT's promoter is told apart.")
        return f"{written}: {text}" if text else written, line

    def _fusion(self, name: _Token, modifiers: str) -> Line:
        """`EML4::ALK` is `ALK: EML4::FUSION`. The gene is the second one, unless only the first is given."""
        first, _, second = name.text.partition("::")
        gene, partner = (first, second) if second in (Fusion.ANY_GENE, Fusion.NO_GENE) else (second, first)
        try:
            if gene.strip("-") and "::" not in second:
                return Line(gene, read_word(f"{modifiers}_{partner}::FUSION".removeprefix("_")))
        except WordError:
            pass
        raise self._error(name, "is not a fusion such as EML4::ALK, ::ALK or 'EML4::ALK: DRIVER'.")

    def _alterations(self) -> tuple[tuple[Term, ...], str]:
        """The words after a colon, up to the end of the line or the next name that has a colon."""
        colon, terms = self._last, list[Term]()
        while self._kind(1) != "colon" and self._take("word"):
            word = self._last
            try:
                if not self._take("sign"):
                    terms += read_word(word.text)
                    continue
                sign = _SIGNS.get(self._last.text, self._last.text)
                if not self._take("word"):
                    raise WordError("needs something to compare with.")
                terms.append(read_comparison(word.text, sign, self._last.text))
            except WordError as error:
                whole = replace(word, text=self._query[word.start : self._last.end])
                raise self._error(whole, str(error)) from None
        if not terms:
            raise self._error(colon, "needs an alteration after it, such as MUT, AMP or G12C.")
        return tuple(terms), " ".join(self._query[colon.end : self._last.end].split())

    def _has_more(self) -> bool:
        while self._take("end"):
            pass
        return bool(self._tokens)

    def _kind(self, ahead: int = 0) -> str | None:
        return self._tokens[ahead].kind if ahead < len(self._tokens) else None

    def _take(self, kind: str) -> bool:
        if self._kind() != kind:
            return False
        self._last = self._tokens.popleft()
        return True

    def _error(self, token: _Token, problem: str) -> OncohortError:
        return OncohortError(f"'{token.text[:60]}', at character {token.start + 1} of the query, {problem}")
