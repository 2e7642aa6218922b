"""When `oncohort serve` refreshes."""

from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, Field

from oncohort.orchestration.settings.base import Section


def _check_cron(cron: str) -> str:
    try:
        if cron and (len(cron.split()) != 5 or not next(CronSim(cron, datetime.now(UTC)), None)):
            raise CronSimError("it needs five fields that some minute fits")
    except CronSimError as error:
        raise ValueError(f"'{cron}' is not a cron schedule such as '0 3 * * *' ({error}).") from None
    return cron


def _check_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise ValueError(f"'{name}' is not a time zone such as 'Europe/Paris'.") from None
    return name


class Schedule(Section):
    #: Empty for no schedule.
    cron: Annotated[str, AfterValidator(_check_cron)] = "0 3 * * *"
    timezone: Annotated[str, AfterValidator(_check_timezone)] = "UTC"
    #: How often local files are looked at; 0 for never.
    watch_seconds: int = Field(default=60, ge=0)
