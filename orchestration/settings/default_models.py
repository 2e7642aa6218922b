"""The models that every workspace has, as their tables would read in `oncohort.toml`."""

from typing import Any

from oncohort.orchestration.settings.lung_models import LUNG_MODELS

DEFAULT_MODELS: dict[str, dict[str, Any]] = {
    **LUNG_MODELS,
    "somatic": {"kind": "somatic"},
}
