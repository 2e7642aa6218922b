"""The gene sets that a name or a list of genes stands for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import duckdb

from oncohort.analytics.cohorts.oql.names import can_answer
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import counted, some_of

BUILT_IN_COLLECTION = "built_in"


@dataclass(frozen=True)
class GeneSet:
    name: str
    genes: tuple[str, ...]
    #: Empty for a list that the user gave.
    collection: str = ""
    #: Where its genes come from, for a methods section.
    credit: str = "as listed"
    #: For a heading, if not its name.
    label: str = ""


def _built_in(name: str, label: str, credit: str, genes: str) -> GeneSet:
    return GeneSet(name, tuple(genes.split()), BUILT_IN_COLLECTION, credit, label)


BUILT_IN = (
    _built_in(
        "interferon_gamma", "Interferon-gamma", "Ayers et al. 2017", "CXCL10 CXCL9 HLA-DRA IDO1 IFNG STAT1"
    ),
    _built_in(
        "t_cell_inflamed",
        "T-cell-inflamed",
        "Ayers et al. 2017, without their weights",
        "CCL5 CD27 CD274 CD276 CD8A CMKLR1 CXCL9 CXCR6 HLA-DQA1 HLA-DRB1 HLA-E IDO1 LAG3 NKG7 PDCD1LG2 "
        "PSMB10 STAT1 TIGIT",
    ),
    _built_in(
        "cd8_t_effector",
        "CD8 T-effector",
        "Mariathasan et al. 2018",
        "CD8A CXCL10 CXCL9 GZMA GZMB IFNG PRF1 TBX21",
    ),
    _built_in("cytolytic", "Cytolytic", "Rooney et al. 2015", "GZMA PRF1"),
)

_LOADED = """
    select gene_set, genes, collection, coalesce(credit, 'from ' || collection)
    from (select collection, gene_set, list(gene order by gene) as genes from gene_sets group by all)
    left join (
        select collection, string_agg(concat_ws(', ', if(origin = 'built in', null, version), credit))
            as credit
        from reference_versions group by collection
    ) using (collection)
    order by collection = 'pathways', collection, gene_set
    """


def all_gene_sets(connection: duckdb.DuckDBPyConnection) -> list[GeneSet]:
    """The built-in sets, then those of `gene_sets`, which a release of version 0.1.0 lacks."""
    try:
        rows = connection.execute(_LOADED).fetchall()
    except duckdb.CatalogException:
        rows = []
    return [*BUILT_IN, *(GeneSet(name, tuple(genes), *origin) for name, genes, *origin in rows)]


def gene_set_names(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """A name for each set that stands for it alone."""
    return [each.name for each in _named_apart(all_gene_sets(connection))]


def find_gene_set(connection: duckdb.DuckDBPyConnection, given: Sequence[str], name: str = "") -> GeneSet:
    """One text is a set's name, or genes with spaces or commas between them. Several are genes."""
    if len(given) > 1:
        return _listed(_symbols(connection), given, name)
    return _named(connection, all_gene_sets(connection), given[0])


def choose_gene_sets(
    connection: duckdb.DuckDBPyConnection, given: str | list[str] | dict[str, list[str]] | None
) -> list[GeneSet]:
    """By names of sets or collections, or as genes by a name of the user's. By default every set."""
    if isinstance(given, dict):
        symbols = _symbols(connection)
        chosen = [
            _listed(symbols, _words(genes) if isinstance(genes, str) else genes, str(name))
            for name, genes in given.items()
        ]
    else:
        known = all_gene_sets(connection)
        chosen = known if given is None else []
        for text in map(str, [given] if isinstance(given, str) else given or []):
            collection = [each for each in known if text.strip().lower() in _collection_names(each)]
            chosen += collection or [_named(connection, known, text)]
    if not chosen:
        raise OncohortError("Name at least one gene set.")
    return _named_apart(list(dict.fromkeys(chosen)))


def _collection_names(gene_set: GeneSet) -> list[str]:
    """The hallmarks' collection is named after a file whose name changes with each version."""
    is_hallmark = gene_set.name.startswith("HALLMARK_")
    return [gene_set.collection.lower(), *(["hallmark", "hallmarks"] if is_hallmark else [])]


def _named_apart(sets: list[GeneSet]) -> list[GeneSet]:
    uses = Counter(name_key(each.name) for each in sets)
    return [
        replace(each, name=f"{each.collection}/{each.name}") if uses[name_key(each.name)] > 1 else each
        for each in sets
    ]


def _named(connection: duckdb.DuckDBPyConnection, known: list[GeneSet], text: str) -> GeneSet:
    text, key = text.strip(), name_key(text)
    if text.startswith("[") and text.endswith("]"):
        return _listed(_symbols(connection), _words(text[1:-1]))
    matches = [each for each in known if key in (name_key(each.name), name_key(each.collection + each.name))]
    matches = [each for each in matches if text == f"{each.collection}/{each.name}"] or matches
    if len({each.genes for each in matches}) > 1:
        choices = " or ".join(f"'{each.collection}/{each.name}'" for each in matches)
        raise OncohortError(f"Several gene sets are named '{text}'. Write {choices}.")
    if matches:
        return matches[0]
    # Without brackets every word must be a gene, or 'MYC targets' would be scored as MYC.
    symbols, words = _symbols(connection), _words(text)
    unknown = [word for word in words if word.upper() not in symbols]
    if words and not unknown:
        return _listed(symbols, words)
    names = [each.name for each in known]
    if similar := [name for name in names if key and key in name_key(name)]:
        hint = f" Those with that in their name: {some_of(similar)}."
    elif len(unknown) < len(words):
        hint = f" As genes, these are not known: {some_of(unknown)}. To score the rest, put the list in [ ]."
    else:
        hint = did_you_mean(text[:100], names) or (
            f" Built in are {some_of(each.name for each in BUILT_IN)}; "
            "`oncohort add reference gene_sets` adds more."
        )
    raise OncohortError(f"There is no gene set '{text[:100]}'.{hint}")


def _listed(symbols: dict[str, str], typed: Sequence[str], name: str = "") -> GeneSet:
    words = [word for word in (str(each).strip() for each in typed) if word]
    if not words:
        raise OncohortError(f"The gene set {name or '[]'} has no genes.")
    current = {word: symbols.get(word.upper(), word) for word in words}
    genes = tuple(dict.fromkeys(current.values()))
    renamed = [f"{word} as {gene}" for word, gene in current.items() if word.upper() != gene.upper()]
    credit = f"as listed, with {', '.join(renamed)}" if renamed else "as listed"
    long_name = f"{genes[0]} and {counted(len(genes) - 1, 'other gene')}"
    return GeneSet(name or (", ".join(genes) if len(genes) <= 4 else long_name), genes, credit=credit)


def _symbols(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """The symbol behind each name in capitals. A former name counts if it can mean only one gene."""
    query = "select distinct upper(gene), gene from expression_features where gene is not null order by all"
    symbols = dict(connection.execute(query).fetchall())
    if not can_answer(connection):
        return symbols
    query = """
        select upper(name), arg_max(gene, name = gene) from gene_names
        group by 1 having count(distinct gene) = 1 or bool_or(name = gene)
        """
    return dict(connection.execute(query).fetchall()) | symbols


def _words(text: str) -> list[str]:
    return re.findall(r"""[^\s,;"']+""", text)


def name_key(name: str) -> str:
    """As in a query, `Cell_Cycle`, `cell-cycle` and `cell cycle pathway` are one name."""
    return re.sub(r"[\W_]|PATHWAY$", "", name.strip().upper())
