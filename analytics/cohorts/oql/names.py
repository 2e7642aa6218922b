"""Which genes a query's names stand for, and what to tell the user about a name that stands for none."""

from collections.abc import Iterable, Sequence

import duckdb

from oncohort.analytics.cohorts.logic import literal
from oncohort.analytics.cohorts.oql.parser import is_query
from oncohort.analytics.cohorts.oql.terms import Fusion, Line, Track
from oncohort.analytics.cohorts.oql.words import is_alteration
from oncohort.analytics.errors import OncohortError, did_you_mean

NEEDS_REFRESH = "This release is older than queries and drivers. Run `oncohort refresh`."


def members_sql(lines: Iterable[tuple[int, int, Line]]) -> str:
    """Each line's `track`, `rule` and `name`, with a row per `gene`, which is null if it names none."""
    rows = ", ".join(f"({track}, {rule}, {literal(line.name)}, {line.is_set})" for track, rule, line in lines)
    return f"""\
select distinct asked.track, asked.rule, asked.name, coalesce(genes.gene, sets.gene) as gene
from (values {rows}) as asked (track, rule, name, is_set)
left join (select gene from gene_names where name = gene) as genes
    on if(asked.is_set, null, upper(asked.name)) = upper(genes.gene)
left join gene_sets as sets
    on if(genes.gene is null, {_set_key("asked.name")}, null) = {_set_key("sets.gene_set")}"""


def _set_key(name: str) -> str:
    """So that `Cell_Cycle`, `cell-cycle` and `cell cycle pathway` are one name."""
    return f"regexp_replace(upper({name}), '[^A-Z0-9]|PATHWAY$', '', 'g')"


def can_answer(connection: duckdb.DuckDBPyConnection) -> bool:
    """False for a release of version 0.1.0."""
    try:
        connection.table("gene_names")
    except duckdb.CatalogException:
        return False
    return True


def genes_of(connection: duckdb.DuckDBPyConnection, tracks: Sequence[Track]) -> list[list[str]]:
    """The genes of each track. A name that is neither a gene nor a gene set is an error."""
    if not can_answer(connection):
        raise OncohortError(NEEDS_REFRESH)
    lines = [(at, 0, line) for at, track in enumerate(tracks) for line in track.lines]
    partners = [
        (-1, 0, Line(term.partner, ()))
        for track in tracks
        for term in track.terms
        if isinstance(term, Fusion) and term.partner and term.partner not in (Fusion.ANY_GENE, Fusion.NO_GENE)
    ]
    genes: list[list[str]] = [[] for _ in tracks]
    for at, _, name, gene in connection.execute(f"{members_sql(lines + partners)} order by all").fetchall():
        if gene is None:
            raise OncohortError(f"There is no gene or gene set '{name}'.{_hint(connection, name)}")
        if at >= 0 and gene not in genes[at]:
            genes[at].append(gene)
    return genes


def pathway_queries(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """A query for the drivers of each pathway."""
    if not can_answer(connection):
        return []
    query = "select distinct gene_set from gene_sets where collection = 'pathways' order by 1"
    names = [name for (name,) in connection.execute(query).fetchall()]
    return [f"{name} pathway: DRIVER" if " " not in name else f'"{name}": DRIVER' for name in names]


def stands_for_query(connection: duckdb.DuckDBPyConnection, text: str) -> bool:
    """Whether a string is written as a query, or names a gene set and no gene."""
    query = f"""
        select 1 from gene_sets
        where {_set_key("gene_set")} = {_set_key("$1")}
            and upper($1) not in (select upper(gene) from gene_names)
        limit 1
    """
    return is_query(text) or (can_answer(connection) and bool(connection.execute(query, [text]).fetchall()))


def current_symbol_hint(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    """A sentence to append to a message, as in ' LKB1 is STK11.'; empty if the name is no other gene's."""
    if not can_answer(connection):
        return ""
    query = "select gene from gene_names where upper(name) = upper(?) and name != gene order by gene"
    current = [gene for (gene,) in connection.execute(query, [name.strip()]).fetchall()]
    return f" {name.strip().upper()} is {' or '.join(current)}." if current else ""


def list_hint(text: str) -> str:
    """For several words that are no query: how one would be written."""
    first, *rest = text.replace(",", " ").split() or [""]
    if rest and all(map(is_alteration, rest)):
        return f" Write it as '{first}: {' '.join(rest)}'."
    return f" For any of several genes, write [{first} {' '.join(rest)}]." if rest and text.isupper() else ""


def _hint(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    if hint := current_symbol_hint(connection, name):
        return hint
    if is_alteration(name):
        return f" An alteration follows a gene and a colon, with spaces between several: 'GENE: {name}'."
    query = "select gene from gene_names where name = gene union select gene_set from gene_sets order by 1"
    known = [each for (each,) in connection.execute(query).fetchall()]
    if len(ends := name.upper().split("-")) == 2 and set(ends) <= set(known):
        return f" For a fusion, write {'::'.join(ends)}."
    return did_you_mean(name, known)
