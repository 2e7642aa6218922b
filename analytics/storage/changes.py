"""What a release changed, against the one before it."""

from collections.abc import Iterator

from oncohort.analytics.storage.releases import Release
from oncohort.analytics.text.wording import counted

_NOUNS = {"patients": "patient", "calls": "call", "outcomes": "outcome"}


def describe_changes(release: Release) -> Iterator[str]:
    """A sentence for each study and model that changed."""
    for study_id, change in release.changes["studies"].items():
        parts = [
            f"{counted(n, noun)} {verb}"
            for topic, noun in _NOUNS.items()
            for verb, n in change[topic].items()
            if n
        ]
        yield f"{study_id} {change['state']}: {', '.join(parts) or 'in its other data'}"
    for name, (old, new) in release.changes["models"].items():
        now = f"version {new}" if new else "no version"
        yield f"{name}: {now}{f', was version {old}' if old else ''}"
