"""The Bayesian Interchange Format, in the form that bnlearn and pgmpy both read."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from oncohort.analytics.networks.encoding import State
from oncohort.analytics.networks.inference import Network

_SIGNS = str.maketrans({"<": "lt", ">": "gt", "=": "eq", "+": "plus"})


def as_bif(network: Network, states: dict[str, list[State]]) -> str:
    """A node of one state is left out: it tells nothing, and bnlearn has no such nodes."""
    # bnlearn drops a node whose name has a hyphen, as HLA-A's does.
    names = _words(name.replace("-", "_") for name in states)
    words = [_words(known) for known in states.values()]
    nodes = [node for node in range(len(names)) if len(words[node]) > 1]
    lines = ["network oncohort {", "}"]
    for node in nodes:
        listed = f"  type discrete [ {len(words[node])} ] {{ {', '.join(words[node])} }};"
        lines += [f"variable {names[node]} {{", listed, "}"]
    for node in nodes:
        parents = [parent for parent in network.parents[node] if parent in nodes]
        given = f" | {', '.join(names[parent] for parent in parents)}" if parents else ""
        lines.append(f"probability ( {names[node]}{given} ) {{")
        table = network.tables[node].squeeze()
        for cell in np.ndindex(table.shape[:-1]):
            condition = ", ".join(words[parent][state] for parent, state in zip(parents, cell, strict=True))
            lines.append(f"  {f'({condition})' if parents else 'table'} {_numbers(table[cell].tolist())};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _numbers(values: Sequence[float]) -> str:
    return ", ".join(map(repr, values))


def _words(values: Iterable[State]) -> list[str]:
    """The format cannot quote, so other characters become underscores. Distinct values stay distinct."""
    words: list[str] = []
    for value in values:
        is_whole = isinstance(value, float) and value.is_integer()
        text = str(int(value) if is_whole else value).translate(_SIGNS)
        word = re.sub(r"[^A-Za-z0-9_.-]", "_", text) or "_"
        while word in words:
            word += "_"
        words.append(word)
    return words
