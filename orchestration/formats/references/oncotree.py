"""OncoTree's JSON: the nested tree of its releases, or the flat list of its API."""

from collections import Counter
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.references.rows import Rows
from oncohort.orchestration.formats.text import read_text

_ROOT = "TISSUE"


class _Node(BaseModel):
    code: str = Field(min_length=1)
    name: str
    main_type: str | None = Field(default=None, alias="mainType")
    parent: str | None = None
    children: dict[str, "_Node"] | None = None


def read_oncotree(file: Path) -> Rows:
    text = read_text(file)
    try:
        if text.lstrip().startswith("["):
            tops = TypeAdapter(list[_Node]).validate_json(text)
        else:
            tops = list(TypeAdapter(dict[str, _Node]).validate_json(text).values())
    except ValidationError as error:
        problem = error.errors()[0]
        place = f", at {'.'.join(map(str, problem['loc'][-2:]))}" if problem["loc"] else ""
        raise OncohortError(f"{file} is damaged, or not OncoTree's JSON ({problem['msg']}{place}).") from None
    rows = [
        (node.code, None if parent == _ROOT else parent, node.name, node.main_type)
        for node, parent in _with_descendants(tops)
        if node.code != _ROOT
    ]
    _check_is_tree(file, [(code, parent) for code, parent, *_ in rows])
    return Rows("oncotree", ["oncotree_code", "parent_code", "name", "main_type"], rows)


def _with_descendants(
    nodes: Iterable[_Node], parent: str | None = None
) -> Iterator[tuple[_Node, str | None]]:
    for node in nodes:
        yield node, parent or node.parent
        yield from _with_descendants((node.children or {}).values(), node.code)


def _check_is_tree(file: Path, links: list[tuple[str, str | None]]) -> None:
    counts = Counter(code for code, _ in links)
    for code, parent in links:
        if counts[code] > 1:
            raise OncohortError(f"{file} has the code {code} twice.")
        if parent and parent not in counts:
            raise OncohortError(f"{file} lacks {parent}, the parent of {code}.")
    try:
        TopologicalSorter({code: [parent] for code, parent in links if parent}).prepare()
    except CycleError as error:
        raise OncohortError(f"In {file}, {error.args[1][0]} is its own ancestor.") from None
