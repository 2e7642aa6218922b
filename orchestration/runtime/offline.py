"""The switch that forbids all use of the network."""

import os

OFFLINE_VARIABLE = "ONCOHORT_OFFLINE"


def is_offline() -> bool:
    return os.environ.get(OFFLINE_VARIABLE, "").lower() not in {"", "0", "false", "no", "off"}
