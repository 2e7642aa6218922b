"""The script that Streamlit runs for each page view: the frame, and the list of pages."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.freshness import failed_refresh
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import moment
from oncohort.dashboards import controls, current_cohort, elements, made_variables
from oncohort.dashboards.snapshot import Snapshot, open_snapshot
from oncohort.dashboards.views import (
    changes,
    cohort,
    comparison,
    estimator,
    genomics,
    models,
    patient,
    plots,
    regression,
    report,
    rules,
    sql,
    studies,
    survival,
    tumors,
)

HERE = Path(__file__).parent

#: By what a user is doing: each page's title, Material icon and view. The first is the home page.
PAGES: dict[str, list[tuple[str, str, Callable[[Snapshot], None]]]] = {
    "": [
        ("Overview", "home", studies.render),
        ("Cohort", "filter_alt", cohort.render),
    ],
    "Analyse": [
        ("Survival", "stairs_2", survival.render),
        ("Comparison", "compare_arrows", comparison.render),
        ("Plots", "scatter_plot", plots.render),
        ("Regression", "align_horizontal_center", regression.render),
        ("Genomics", "genetics", genomics.render),
    ],
    "Write up": [
        ("Report", "description", report.render),
        ("Changes", "history", changes.render),
    ],
    "Look up": [
        ("Patient", "person", patient.render),
        ("SQL", "database", sql.render),
    ],
    "Predict": [
        ("Models", "account_tree", models.render),
        ("Estimator", "calculate", estimator.render),
        ("Rules", "rule", rules.render),
        ("Tumors", "biotech", tumors.render),
    ],
}
#: These say for themselves what is missing.
_SHOWN_WITHOUT_STUDIES = {"Overview", "Estimator", "Tumors"}


def main() -> None:
    st.set_page_config(page_icon=HERE / "icon.svg", layout="wide")
    st.logo(HERE / "logo.svg", size="large")
    st.html(HERE / "style.css")
    groups = {group: [_page(*page) for page in pages] for group, pages in PAGES.items()}
    page = st.navigation(groups, position="top")
    current_cohort.bind_to_address()
    made_variables.bind_to_address()
    page.run()


def _page(title: str, icon: str, render: Callable[[Snapshot], None]) -> st.Page:
    def run() -> None:
        st.set_page_config(page_title=f"{title} · oncohort")
        st.title(title, anchor=False)
        try:
            with open_snapshot() as snapshot:
                if failed := failed_refresh(snapshot.workspace):
                    elements.notes([f"This release is behind. {failed.explanation}"])
                if snapshot.studies.empty and title not in _SHOWN_WITHOUT_STUDIES:
                    elements.no_studies()
                else:
                    with controls.link_checked():
                        render(snapshot)
                release = snapshot.release
                elements.footer(f"Release {release.release_id}, published {moment(release.published_at)}")
        except OncohortError as error:
            elements.empty_state("Nothing to show yet", str(error))
            if title == "Overview":
                studies.not_loaded(Workspace.locate())

    return st.Page(run, title=title, icon=f":material/{icon}:", url_path=title.lower())


if __name__ == "__main__":
    main()
