"""`predict` for the somatic model, which scores a VCF's calls and not patients."""

from typing import NoReturn

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.model_versions import StoredVersion
from oncohort.orchestration.models.prediction import Request


def point_to_classify(stored: StoredVersion, request: Request) -> NoReturn:
    raise OncohortError(
        f"{stored.info.name} scores the calls of a VCF. "
        f"Use `oncohort classify VCF --model {stored.info.name} --output FILE`."
    )
