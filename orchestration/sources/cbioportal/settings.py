"""The settings of a cBioPortal study."""

from typing import Literal

from oncohort.orchestration.settings.rules import StudyRules


class CBioPortalStudy(StudyRules):
    source: Literal["cbioportal"]
    #: A folder or a tarball. Without it the study is downloaded by its ID.
    path: str | None = None
    panels: str | None = None
    download_panels: bool = False
