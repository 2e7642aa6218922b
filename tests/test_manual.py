"""Every example in the manual, run as it is printed on a copy of the demo. A new one needs no change here."""

import gzip
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest

from oncohort.analytics import connect
from oncohort.analytics.cohorts import Cohort, Gene, load_cohort, save_cohort, saved_cohorts
from oncohort.analytics.exports import to_svg
from tests.compatibility.surface import command_line
from tests.support.cli import in_process

ROOT = Path(__file__).parents[1]
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
#: Its programs need published studies, and tests/test_papers.py runs them there.
ON_REAL_DATA = "papers.md"
SHELL = ["", "sh", "ini"]
#: These download, serve, change the workspace or take minutes. Their lines are parsed; others' also run.
ONLY_PARSED = {"add", "dashboard", "demo", "init", "refresh", "remove", "reproduce", "serve"}


class Example(NamedTuple):
    page: str
    text: str


def blocks(*languages):
    return [
        Example(page, text)
        for page, markdown in PAGES.items()
        for language, text in FENCE.findall(markdown)
        if language in languages
    ]


def command_lines():
    """What follows `oncohort` in a shell block, a crontab or a service file."""
    return [
        Example(page, line)
        for page, text in blocks(*SHELL)
        for line in re.findall(r"(?:^|bin/)oncohort (.*)", text.replace("\\\n", ""), re.MULTILINE)
    ]


def each(examples):
    assert examples
    return pytest.mark.parametrize("example", examples, ids=[example.page for example in examples])


def words(line):
    """Brackets around a flag say that it is optional."""
    return shlex.split(re.sub(r"\[(--[\w-]+)\]", r"\1", line), comments=True)


def parse(arguments, *, is_whole):
    """The command's first word. A line that is not whole may lack arguments, or have placeholders."""
    command, names = command_line(), []
    while hasattr(command, "commands") and arguments:
        _, rest, _ = command.make_parser(command.context_class(command)).parse_args(list(arguments))
        if not rest:
            return None
        name, *arguments = rest
        command = command.commands[name]
        names.append(name)
    if is_whole:
        command.make_context(names[-1], arguments)
    else:
        command.make_parser(command.context_class(command)).parse_args(arguments)
    return names[0]


@pytest.fixture(scope="module")
def lung(demo_workspace, tmp_path_factory):
    """The demo as ~/lung, with the reader's own files and cohort that the examples speak of."""
    root = tmp_path_factory.mktemp("home") / "lung"
    shutil.copytree(demo_workspace.root, root, symlinks=True, ignore=shutil.ignore_patterns(".oncohort"))
    save_cohort(Cohort([Gene("KRAS")], name="My KRAS"), root)
    pd.DataFrame({"Patient ID": ["a", "b"], "Stain": [60, 0]}).to_excel(root / "patients.xlsx", index=False)
    vcf = min(root.glob("simulated/*/*.vcf"))
    (root / "new.vcf.gz").write_bytes(gzip.compress(vcf.read_bytes()))
    shutil.copy(vcf.with_suffix(".cns"), root / "new.cns")
    return root


@pytest.fixture
def workspace(lung, monkeypatch):
    monkeypatch.chdir(lung)
    monkeypatch.setenv("HOME", str(lung.parent))
    monkeypatch.setenv("ONCOHORT_OFFLINE", "1")
    monkeypatch.delenv("ONCOHORT_WORKSPACE", raising=False)
    return lung


def test_every_block_is_in_a_language_that_is_tested():
    languages = {language for markdown in PAGES.values() for language, _ in FENCE.findall(markdown)}
    assert languages - {"nginx"} <= {"python", "sql", "toml", "json", *SHELL}


@each([example for example in blocks("python") if example.page != ON_REAL_DATA])
def test_python(example, workspace):
    names = {}
    exec(compile(example.text, example.page, "exec"), names)
    if '"KRAS alone"' in example.text:
        assert load_cohort("KRAS alone").steps == tuple(names["steps"])
    if "forest.svg" in example.text:
        assert "STK11" in (workspace / "forest.svg").read_text(encoding="utf-8")
    if "charts = (" in example.text:
        titles = ["survival by STK11", "Cox model", "Mutations by durable benefit", "Oncoprint"]
        for drawing, title in zip(map(to_svg, names["charts"]), titles, strict=True):
            assert title in drawing and "Simulated data" in drawing


@each(blocks("sql"))
def test_sql_finds_rows(example, workspace):
    with connect() as connection:
        assert connection.sql(example.text).fetchall()


@each(blocks("toml"))
def test_toml_loads_as_settings(example, tmp_path, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(tmp_path))
    in_process("init")
    file = tmp_path / "oncohort.toml"
    version = re.search(r"^format_version = .*\n", file.read_text(encoding="utf-8"), re.MULTILINE)[0]
    file.write_text(version + example.text, encoding="utf-8")
    in_process("status")
    # So `status` did read them.
    file.write_text(f"{version}{example.text}no_such_key = 1\n", encoding="utf-8")
    with pytest.raises(AssertionError, match="failed"):
        in_process("status")


@each(blocks("json"))
def test_json_loads_as_a_cohort(example, workspace):
    before = saved_cohorts()
    (workspace / "cohorts" / "by_hand.json").write_text(example.text, encoding="utf-8")
    (name,) = saved_cohorts().keys() - before.keys()
    with connect() as connection:
        assert load_cohort(name).count(connection) > 0
    (workspace / "cohorts" / "by_hand.json").unlink()


@each(command_lines())
def test_a_command_line(example, workspace):
    arguments = words(example.text)
    if parse(arguments, is_whole=True) in ONLY_PARSED:
        return
    if "--output" in arguments:
        output = workspace / arguments[arguments.index("--output") + 1]
        output.unlink(missing_ok=True)
        in_process(*arguments)
        assert output.stat().st_size
    else:
        assert in_process(*arguments)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_flags_in_the_prose_exist(page):
    for line in re.findall(r"`oncohort ([^`]+)`", FENCE.sub("", PAGES[page])):
        parse(words(line), is_whole=False)


@pytest.mark.parametrize("line", ["refrsh", "add table x.csv --stdy ours", "--offlin status"])
@pytest.mark.parametrize("is_whole", [True, False])
def test_a_wrong_command_or_flag_is_noticed(line, is_whole):
    with pytest.raises(Exception, match=r"refrsh|--stdy|--offlin"):
        parse(words(line), is_whole=is_whole)
