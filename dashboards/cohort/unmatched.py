"""The listed IDs that name nobody, all of them, to read and to download."""

import pandas as pd
import streamlit as st

from oncohort.analytics.cohorts import Cohort, Ids
from oncohort.analytics.cohorts.cautions import unknown_ids
from oncohort.analytics.text.wording import counted
from oncohort.dashboards import elements
from oncohort.dashboards.snapshot import Snapshot


def of_cohort(snapshot: Snapshot, cohort: Cohort) -> None:
    lists = [found for found in cohort.filters() if isinstance(found, Ids)]
    show(sorted({name for ids in lists for name in snapshot.remembered(unknown_ids, ids)}))


def show(ids: list[str]) -> None:
    if ids:
        with st.expander(f"{counted(len(ids), 'ID')} matched nobody"):
            elements.grid("Unmatched IDs", pd.DataFrame({"ID": ids}))
