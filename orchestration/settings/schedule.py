"""When `oncohort serve` refreshes, and who is told of a failure."""

import re
from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, Field

from oncohort.orchestration.settings.base import Section

#: The last or the nth of a weekday in each month, as in `5L` or `5#2`.
_MONTHLY_WEEKDAY = re.compile(r"\dL|\w+#\d", re.IGNORECASE)


def _check_cron(cron: str) -> str:
    """It refuses what cron itself allows but Dagster cannot run."""
    if not cron:
        return cron
    try:
        if len(fields := cron.split()) != 5:
            raise CronSimError("it needs five fields")
        minute, hour, day, month, weekday = fields
        for schedule in (cron, f"{minute} {hour} {day} {month} *"):
            if not next(CronSim(schedule, datetime.now(UTC)), None):
                raise CronSimError("no minute fits it")
        if "W" in day.upper():
            raise CronSimError("`W` is not supported")
        if _MONTHLY_WEEKDAY.search(weekday) and not (day == "*" and _MONTHLY_WEEKDAY.fullmatch(weekday)):
            raise CronSimError("a weekday with `L` or `#` cannot be combined with other days")
    except CronSimError as error:
        raise ValueError(f"'{cron}' is not a cron schedule such as '0 3 * * *' ({error}).") from None
    return cron


def for_dagster(cron: str) -> str:
    """It spells the last Friday `L5`, where cron has `5L`."""
    return re.sub(r"(\d)L$", r"L\1", " ".join(cron.split()), flags=re.IGNORECASE)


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
    #: A shell command, which gets the cause on its standard input.
    on_failure: str | None = None
