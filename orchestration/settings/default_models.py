"""The models that every workspace has, as their tables would read in `oncohort.toml`."""

from typing import Any

DEFAULT_MODELS: dict[str, dict[str, Any]] = {
    "nb_evidence": {"kind": "naive_bayes"},
    "tan_evidence": {"kind": "tan", "root": "TP53"},
}
