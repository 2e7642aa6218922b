"""What the warehouse holds, where it came from, and how fresh and clean it is."""

from collections.abc import Collection

import streamlit as st

from oncohort.analytics import overview
from oncohort.analytics.cohorts import duplicates
from oncohort.analytics.storage.changes import describe_changes
from oncohort.analytics.storage.freshness import StudyState, added_studies, freshness_label, study_states
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import counted, moment, plain, sentence
from oncohort.dashboards import controls, elements, result_buttons
from oncohort.dashboards.elements import Badge, Captioned, Columns
from oncohort.dashboards.snapshot import Snapshot

MOST_PAIRS_SHOWN = 200
_FIRST_STEPS = [
    (
        "cohort",
        "1. Start here: choose persons",
        "Click a bar or add a filter. Every page follows that cohort.",
    ),
    ("survival", "2. Ask a question", "Split their survival by a gene or a field. More is under Analyse."),
    ("report", "3. Write it up", "Save each result, and download them all as Word, PDF or HTML."),
]


def render(snapshot: Snapshot) -> None:
    states = study_states(snapshot.workspace)
    elements.notes(_failure(snapshot, study_id, state) for study_id, state in states.items() if state.error)
    not_loaded(snapshot.workspace, snapshot.studies.index)
    if snapshot.studies.empty:
        elements.no_studies()
        return
    _totals(snapshot)
    elements.links(_FIRST_STEPS)
    _studies(snapshot, states)
    changes, issues, shared, credit = st.tabs(
        ["Last refresh", "Data issues", "Shared persons", "Licences and citations"], **controls.kept("about")
    )
    with changes:
        _changes(snapshot)
    with issues:
        _issues(snapshot)
    with shared:
        _shared_persons(snapshot)
        _checks(snapshot)
    with credit:
        _credit(snapshot)
    result_buttons.python_of(snapshot, overview.studies)


def not_loaded(workspace: Workspace, loaded: Collection[str] = ()) -> None:
    if waiting := [study_id for study_id in added_studies(workspace) if study_id not in loaded]:
        elements.notes([f"Added, but not loaded yet: {', '.join(waiting)}. Run `oncohort refresh`."], "info")


def _failure(snapshot: Snapshot, study_id: str, state: StudyState) -> str:
    effect = "shows its last good data" if study_id in snapshot.studies.index else "is not loaded"
    return f"{snapshot.study_label(study_id)} {effect}, as its last refresh failed: {state.error}"


def _totals(snapshot: Snapshot) -> None:
    if n_simulated := int(snapshot.studies["is_simulated"].sum()):
        elements.notes(
            [f"Simulated data: the patients of {counted(n_simulated, 'study', 'studies')} are invented."],
            "info",
        )
    totals = snapshot.remembered(overview.totals)
    n_treated = int((snapshot.studies["n_on_immunotherapy"] > 0).sum())
    n_sequenced = int(snapshot.studies["n_sequenced_samples"].sum())
    elements.figures(
        ("Studies", f"{totals.n_studies:,}", f"{n_treated:,} with immunotherapy"),
        ("Persons", f"{totals.n_persons:,}", f"in {counted(totals.n_patients, 'patient record')}"),
        ("Samples", f"{totals.n_samples:,}", f"{n_sequenced:,} sequenced"),
        ("Mutation calls", f"{totals.n_mutations:,}", "as the sources report them"),
    )


def _studies(snapshot: Snapshot, states: dict[str, StudyState]) -> None:
    studies = snapshot.studies
    counts = {
        "Patients": studies["n_patients"],
        "Samples": studies["n_samples"],
        "Sequenced": studies["n_sequenced_samples"],
        "Mutation calls": studies["n_mutations"],
    }
    sources = zip(studies["source"], studies["is_simulated"], strict=True)
    columns: Columns = {
        "Study": [
            Captioned(label, None if label == name else name) for name, label in studies["label"].items()
        ],
        "Source": [
            Badge("Simulated", "info") if is_simulated else plain(name) for name, is_simulated in sources
        ],
        "Immunotherapy": list(map(_treated, studies["n_on_immunotherapy"], studies["n_patients"])),
        **counts,
        "Freshness": [_freshness(snapshot, study_id, states.get(study_id)) for study_id in studies.index],
    }
    elements.table("Studies", columns, numeric=counts)


def _treated(n_treated: int, n_patients: int) -> str:
    if not n_treated:
        return "None known"
    return "Yes" if n_treated == n_patients else f"{n_treated:,} of {n_patients:,}"


def _freshness(snapshot: Snapshot, study_id: str, state: StudyState | None) -> Captioned:
    if state is None:
        return Captioned(Badge("Not checked", "warning"), None)
    label = freshness_label(study_id, state, snapshot.release)
    badge = Badge(sentence(label), "good" if label == "up to date" else "warning")
    return Captioned(badge, f"checked {moment(state.checked_at)}" if state.checked_at else None)


def _changes(snapshot: Snapshot) -> None:
    release = snapshot.release
    published = f"Release {release.release_id}, published {moment(release.published_at)},"
    if changes := list(describe_changes(release)):
        place = "is the first" if release.is_first else "against the one before it"
        elements.caption(f"{published} {place}.")
        elements.table("What changed", {"What changed": changes})
    else:
        elements.caption(f"{published} changed no patient, call, outcome or model.")


def _issues(snapshot: Snapshot) -> None:
    issues = snapshot.remembered(overview.issue_summary)
    if issues.empty:
        elements.caption("Nothing was dropped, nulled or in conflict.")
        return
    elements.caption(
        'What was dropped, nulled or in conflict. `oncohort sql "from data_issues"` lists every finding.'
    )
    examples = issues["example"].mask(issues["n_findings"] > 1, "One of them: " + issues["example"])
    # Only commands and settings lose their backticks, as the rest may be a user's text.
    examples = examples.str.replace(r"`(oncohort [^`]+|[a-z_]{4,}(?: = [^`]+)?)`", r"“\1”", regex=True)
    columns: Columns = {
        "Severity": [Badge(plain(s), "warning" if s == "warning" else "info") for s in issues["severity"]],
        "Study": issues["study_id"].map(snapshot.study_label),
        "Issue": map(Captioned, issues["kind"].map(plain), examples),
        "Findings": issues["n_findings"],
    }
    elements.table("Data issues", columns, numeric=["Findings"])


def _shared_persons(snapshot: Snapshot) -> None:
    pairs = snapshot.remembered(overview.shared_persons)
    if pairs.empty:
        elements.caption("No two studies are known to share a patient.")
        return
    elements.caption(
        "A linked person counts once in every analysis. Suspected duplicates look alike under different IDs, "
        "and count twice until `oncohort.toml` links them."
    )
    counts = {"Linked persons": pairs["n_linked"], "Suspected duplicates": pairs["n_suspected"]}
    columns: Columns = {
        "Study": pairs["study_id"].map(snapshot.study_label),
        "Shares with": pairs["other_study_id"].map(snapshot.study_label),
        "Declared to overlap": pairs["is_declared"].map({True: "Yes", False: "No"}),
        **counts,
    }
    elements.table("Shared persons", columns, numeric=counts)


def _checks(snapshot: Snapshot) -> None:
    if len(snapshot.studies) < 2:
        return
    if (pairs := snapshot.remembered(duplicates.study_pairs)) is None:
        elements.notes([duplicates.NOT_RECORDED])
        return
    pairs = pairs[pairs["checked_by"] != "not needed"].sort_values(
        "checked_by", na_position="first", kind="stable"
    )
    elements.caption("Where two studies cannot be checked, a person may be in both and count twice.")
    shown = pairs.head(MOST_PAIRS_SHOWN)
    false_matches = (
        shown["n_expected_false"].map("{:.1f}".format, na_action="ignore").astype("str").fillna("")
    )
    columns: Columns = {
        "Study": shown["study_id"].map(snapshot.study_label),
        "Other study": shown["other_study_id"].map(snapshot.study_label),
        "Checked by": shown["checked_by"].astype("str").fillna("Cannot be checked"),
        "Matches expected by chance": false_matches,
    }
    elements.table("Checks for shared patients", columns, numeric=["Matches expected by chance"])
    if len(pairs) > len(shown):
        elements.caption(f"The table `study_pairs` has all {len(pairs):,} pairs.")


def _credit(snapshot: Snapshot) -> None:
    studies = snapshot.studies
    pubmed = (" · PubMed " + studies["pmid"].astype("str")).fillna("")
    citations = studies["citation"].astype("str").fillna("No citation stated") + pubmed
    licences = studies["licence"].astype("str").fillna("No licence stated")
    columns: Columns = {
        "Study": map(Captioned, studies["label"], studies["description"]),
        "Citation and licence": map(Captioned, citations, licences),
    }
    elements.table("Licences and citations", columns)
