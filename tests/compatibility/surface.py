"""The documented surface of whichever oncohort is on the import path, as lists of words by name.

In a signature, `?` marks what may be left out, and what follows `*` is given by name.
"""

import dataclasses
import inspect
import re
from enum import EnumType
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name

import typer

from oncohort.analytics import connect

PACKAGES = [
    "",
    ".charts",
    ".cohorts",
    ".comparison",
    ".genomics",
    ".networks",
    ".rules",
    ".survival",
    ".variables",
]
#: What the manual names beyond the `__all__` of those packages.
DOTTED_NAMES = [
    "charts.cohort.distribution_chart",
    "charts.cohort.flow_chart",
    "charts.timeline.timeline_chart",
    "cohorts.summary.summarize_cohort",
    "exports.to_csv",
    "exports.to_png",
    "exports.to_svg",
    "load_model",
    "overview.issue_summary",
    "overview.shared_persons",
    "overview.studies",
    "overview.totals",
    "patient.load_patient",
]
#: Users read results and catch errors, and do not build them. So a result may gain a required field.
NOT_CALLED = {
    *["AdjustedSurvival", "Contrast", "CoxModel", "GenePairs", "GeneScreen", "Groups", "KaplanMeier"],
    *["OncohortError", "Oncoprint", "ProteinMutations", "Step", "SurvivalAnalysis", "Sweep"],
}
#: Members with which oncohort's classes call each other. The manual describes none of them.
INTERNAL = re.compile(
    r"_(?!_(and|or|invert)__).*|set_\w+_request|condition|describe_opposite|limits|parts|records_sql|walk"
    r"|within_limits|word|divide|read|recorded|features|info|learner|of|spec"
)


def python_names():
    names = {f"oncohort.analytics.{name}" for name in DOTTED_NAMES}
    for package in (f"oncohort.analytics{suffix}" for suffix in PACKAGES):
        names |= {f"{package}.{name}" for name in import_module(package).__all__}
    found = {name: resolve_name(":".join(name.rsplit(".", 1))) for name in sorted(names)}
    results = {name: inspect.get_annotations(value).get("return") for name, value in found.items()}
    surface, described = {}, []
    for name, value in found.items():
        surface[name] = [] if name.rpartition(".")[2] in NOT_CALLED else _signature(value)
        if value not in described:
            surface |= _members(name, value)
            described.append(value)
        if results[name] not in found.values():
            surface |= _members(f"{name}()", results[name])
    return surface


def _members(prefix, kind):
    if not (inspect.isclass(kind) and kind.__module__.startswith("oncohort.")):
        return {}
    names = {name for base in kind.__mro__ if base.__module__.startswith("oncohort.") for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    members = {name: getattr(kind, name, None) for name in sorted(names) if not INTERNAL.fullmatch(name)}
    return {
        f"{prefix}.{name}": _signature(member) if inspect.isroutine(member) and callable(member) else []
        for name, member in members.items()
    }


def _signature(function):
    by_position, by_name = [], []
    for parameter in inspect.signature(function).parameters.values():
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        is_optional = stars or parameter.default is not parameter.empty
        words = by_name if parameter.kind >= parameter.KEYWORD_ONLY else by_position
        words.append(f"{stars}{parameter.name}{'?' if is_optional else ''}")
    return [*(word for word in by_position if word != "self"), "*", *by_name]


def command_line():
    return typer.main.get_command(resolve_name("oncohort.orchestration.cli.app:app"))


def commands(command=None, name="oncohort"):
    command = command or command_line()
    arguments, options = [], []
    for parameter in command.params:
        mark = "" if parameter.required else "?"
        value = "VALUE..." if parameter.multiple or parameter.nargs < 0 else "VALUE"
        if parameter.param_type_name == "argument":
            arguments.append(f"{value}{mark}")
            continue
        kind = parameter.type_descriptor.annotation
        values = [choice.value for choice in kind] if isinstance(kind, EnumType) else [value]
        for flag in parameter.opts + parameter.secondary_opts:
            options += [flag + mark] if parameter.is_flag else [f"{flag} {each}{mark}" for each in values]
    surface = {name: [*arguments, "*", *options]}
    for word, subcommand in getattr(command, "commands", {}).items():
        surface |= commands(subcommand, f"{name} {word}")
    return surface


def settings_class():
    package = "oncohort.orchestration.settings"
    return import_module(f"{package}.schema" if find_spec(f"{package}.schema") else package).Settings


def settings():
    """What each key accepts, as in `studies.*[geo].log2`: boolean, or absent."""
    schema, surface = settings_class().model_json_schema(), {}

    def walk(node, key):
        if "$ref" in node:
            walk(schema["$defs"][node["$ref"].rpartition("/")[2]], key)
        elif "discriminator" in node:
            for kind, reference in node["discriminator"]["mapping"].items():
                walk({"$ref": reference}, f"{key}[{kind}]")
        elif "anyOf" in node:
            for choice in node["anyOf"]:
                walk(choice, key)
        elif "properties" in node:
            for name, child in node["properties"].items():
                path = f"{key}.{name}".lstrip(".")
                surface[path] = [] if name in node.get("required", []) else ["absent"]
                walk(child, path)
        elif isinstance(child := node.get("additionalProperties") or node.get("items"), dict):
            walk(child, f"{key}.*")
        elif node["type"] != "null":
            words = node.get("enum") or [node.get("const", node["type"])]
            surface.setdefault(key, []).extend(words)

    walk(schema, "")
    return surface


def tables(workspace=None):
    with connect(workspace) as connection:
        names = [name for (name,) in connection.sql("show tables").fetchall()]
        columns = {name: connection.sql(f"describe {name}").fetchall() for name in names}
    return {name: [f"{column} {kind}" for column, kind, *_ in rows] for name, rows in columns.items()}


def breaks(released, today):
    """The names that are gone, or that no longer take all that they took, each with both its forms."""
    return {
        name: {"released": words, "today": today.get(name)}
        for name, words in released.items()
        if name not in today or not _accepts(today[name], words)
    }


def _accepts(new, old):
    if "*" not in old:
        return set(old) <= set(new)
    if "*" not in new:
        return False
    old_positional, new_positional = (words[: words.index("*")] for words in (old, new))
    in_order = [word.rstrip("?") for word in new_positional[: len(old_positional)]] == [
        word.rstrip("?") for word in old_positional
    ]
    all_kept = all(word in new or f"{word}?" in new for word in old)
    return in_order and all_kept and all(word in old or word.endswith("?") for word in new)
