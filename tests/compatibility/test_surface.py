"""A program written against a release keeps working: names may be added, and none may go or change."""

import json

import pytest

from tests.compatibility import surface
from tests.compatibility.freeze import RELEASES


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def released(request):
    return json.loads((request.param / "surface.json").read_text(encoding="utf-8"))


def test_python_names_and_signatures(released):
    assert surface.breaks(released["python"], surface.python_names()) == {}


def test_commands_and_flags(released):
    assert surface.breaks(released["commands"], surface.commands()) == {}


def test_settings(released):
    old, today = released["settings"], surface.settings()
    assert surface.breaks(old, today) == {}
    old_tables = {key.rpartition(".")[0] for key in old}
    added = [key for key in today.keys() - old.keys() if key.rpartition(".")[0] in old_tables]
    assert [key for key in added if "absent" not in today[key] and not key.endswith("*")] == []


@pytest.mark.parametrize(
    ("released", "today", "is_break"),
    [
        ("a b? * c?", "a b? d? * e? c?", False),
        ("a * c", "a? c? *", False),
        ("a b? *", "a *", True),
        ("a b *", "b a *", True),
        ("a b? *", "a c? b? *", True),
        ("a b? *", "a b *", True),
        ("a b? *", "a * b?", True),
        ("a *", "a * c", True),
        ("* c?", "* d?", True),
        ("a *", "", True),
        ("absent string", "string integer absent", False),
        ("absent string", "string", True),
    ],
)
def test_what_counts_as_a_break(released, today, is_break):
    assert bool(surface.breaks({"name": released.split()}, {"name": today.split()})) == is_break
    assert surface.breaks({"name": released.split()}, {"renamed": released.split()})
