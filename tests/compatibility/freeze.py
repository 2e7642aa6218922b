"""Freeze a release: `python -m tests.compatibility.freeze COMMIT NAME`, from the repository's root.

It writes releases/NAME/ with that commit's code: a workspace, what the code answers in it, and its
documented surface. The files are never edited afterwards.
"""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

RELEASES = Path(__file__).with_name("releases")
PACKAGES = ["analytics", "dashboards", "dbt_project", "orchestration"]


def freeze(commit, name):
    """Unpack the commit, and run `write_release` in a process that imports oncohort from there."""
    with TemporaryDirectory() as folder:
        site = Path(folder, "site")
        site.mkdir()
        code = subprocess.check_output(["git", "archive", "--prefix=oncohort/", commit, *PACKAGES])
        subprocess.run(["tar", "-x", "-C", site], input=code, check=True)
        environment = {"PYTHONPATH": str(site), "ONCOHORT_WORKSPACE": str(Path(folder, "workspace"))}
        call = f"from {__spec__.name} import write_release; write_release({name!r}, {str(site)!r})"
        subprocess.run([sys.executable, "-c", call], env=os.environ | environment, check=True)


def write_release(name, site):
    import oncohort.analytics
    from tests.compatibility import answers, links, surface, workspace

    assert Path(oncohort.analytics.__file__).is_relative_to(site), "An installed oncohort hides the commit's."
    if not hasattr(oncohort.analytics, "load_model"):
        # The manual of 0.1.0 documents it in a place that did not export it.
        from oncohort.analytics.models.trained import load_model

        oncohort.analytics.load_model = load_model

    root, folder = Path(os.environ["ONCOHORT_WORKSPACE"]), RELEASES / name
    folder.mkdir(parents=True)
    workspace.build(root)
    with tarfile.open(folder / "workspace.tar.xz", "w:xz", preset=9) as archive:
        archive.add(root, ".", filter=_portable)
    write_json(folder / "answers.json", answers.answers())
    ignored = {link: names for link in links.LINKS if (names := links.ignored_parameters(link))}
    assert not ignored, ignored
    sections = {
        "python": surface.python_names(),
        "commands": surface.commands(),
        "settings": surface.settings(),
        "tables": surface.tables(),
        "links": links.LINKS,
    }
    write_json(folder / "surface.json", sections)


def _portable(member):
    """Without the private build, the cache of checksums (it holds absolute paths) or the owner's name."""
    path = Path(member.name)
    if path.name == ".oncohort" or path.match("landing/*/checksums.json"):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def write_json(file, sections):
    """With one line for each entry of a section."""

    def text(value):
        return json.dumps(value, ensure_ascii=False)

    def section(entries):
        if isinstance(entries, list):
            return "[\n    " + ",\n    ".join(map(text, entries)) + "\n  ]"
        return "{\n    " + ",\n    ".join(f"{text(k)}: {text(v)}" for k, v in entries.items()) + "\n  }"

    body = ",\n".join(f"  {text(name)}: {section(entries)}" for name, entries in sections.items())
    file.write_text(f"{{\n{body}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    freeze(*sys.argv[1:])
