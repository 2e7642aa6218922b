"""Which channel of a two-colour array holds the reference, and so is not the patient's."""

import re
from collections import Counter
from typing import NamedTuple

_REFERENCE = re.compile(r"\b(reference|ref|pool(ed)?|universal|stratagene|uhrr?)\b", re.IGNORECASE)


class Channel(NamedTuple):
    source: str
    characteristics: tuple[tuple[str, str], ...]


def reference_channels(first: dict[str, Channel], second: dict[str, Channel]) -> dict[str, int | None]:
    """By sample with two channels. It is decided for each, since the dyes may be swapped."""
    pairs = {sample: (first[sample], channel) for sample, channel in second.items() if any(channel)}
    n_arrays = Counter(channel for pair in pairs.values() for channel in set(pair))

    def signs(channel: Channel) -> tuple[bool, bool, bool]:
        """Of being the reference, the surest first."""
        values = " ".join(value for _, value in channel.characteristics)
        return _names_reference(channel.source), _names_reference(values), n_arrays[channel] == len(pairs)

    return {
        sample: None if signs(one) == signs(two) else 1 if signs(one) > signs(two) else 2
        for sample, (one, two) in pairs.items()
    }


def _names_reference(text: str) -> bool:
    return _REFERENCE.search(text.replace("_", " ")) is not None
