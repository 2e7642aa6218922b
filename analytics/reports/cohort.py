"""A cohort's report: who is in it, their outcomes and their mutations, and how all that was computed."""

from datetime import UTC, datetime
from importlib.metadata import version

import duckdb
import pandas as pd

from oncohort.analytics import overview
from oncohort.analytics.charts import oncoprint_chart, survival_chart
from oncohort.analytics.charts.cohort import flow_chart
from oncohort.analytics.cohorts import Cohort, cohort_flow
from oncohort.analytics.cohorts.definition import PERSON_RULE
from oncohort.analytics.cohorts.summary import GENES, CohortSummary, summarize_cohort
from oncohort.analytics.comparison import baseline_table, form_groups
from oncohort.analytics.comparison.tables import worded_baseline
from oncohort.analytics.genomics import oncoprint
from oncohort.analytics.reports.document import Document
from oncohort.analytics.storage.releases import Release
from oncohort.analytics.survival import analyze_survival, tables
from oncohort.analytics.text.wording import counted, moment, plain
from oncohort.analytics.variables import choices

METHODS = (
    PERSON_RULE,
    "Filters on genes, expression and other properties of a sample read the record's index sample. A record "
    "that cannot tell, as when its panel lacks the gene, meets neither a filter nor its negation.",
    "A gene is mutated if the index sample has a nonsynonymous call in it. Its denominator is the persons "
    "whose assay covers it, with or without a call.",
    "Survival is estimated by Kaplan-Meier, with Greenwood's variance and 95% intervals on the log-log "
    "scale. For each endpoint, a person's record is one that has it, and then the longest follow-up for it.",
)


def cohort_report(connection: duckdb.DuckDBPyConnection, cohort: Cohort, release: Release) -> str:
    """One HTML page that needs nothing else. `release` is the one that the connection reads."""
    cohort = cohort.evaluated(connection)
    summary = summarize_cohort(connection, cohort, ["study_id", GENES])
    report = Document(cohort.name or "Cohort report")
    studies = counted(len(summary.n_by_study), "study", "studies")
    size = f"{counted(summary.n_persons, 'person')} from {studies}"
    report.paragraph(f"{size}, in release {release.release_id}. {cohort.description}")
    if summary.is_simulated:
        report.warning("Simulated data: these patients are invented.")
    for warning in summary.warnings:
        report.warning(warning)
    report.heading("Who is in the cohort")
    flow = flow_chart(cohort_flow(connection, cohort), is_simulated=summary.is_simulated)
    report.chart(flow, "The filters, in the order in which they were applied.")
    if summary.n_persons:
        groups = form_groups(connection, None, cohort=cohort)
        baseline = worded_baseline(groups, baseline_table(connection, groups))
        report.table(baseline.drop(columns=["p", "q", "Test"], errors="ignore"), "Baseline characteristics")
        for endpoint in choices.endpoints(connection, cohort):
            _survival(report, connection, cohort, endpoint)
        _mutations(report, connection, cohort, summary)
        _sources(report, connection, summary)
    _methods(report, cohort, release)
    return report.html()


def _survival(report: Document, connection: duckdb.DuckDBPyConnection, cohort: Cohort, endpoint: str) -> None:
    analysis = analyze_survival(connection, endpoint, cohort=cohort)
    report.heading(plain(endpoint))
    for warning in analysis.warnings:
        report.warning(warning)
    if analysis.curves:
        left_out = "".join(f" {reason}: {n:,}." for reason, n in analysis.exclusions.items())
        caption = f"Ticks mark censored persons.{f' Records left out.{left_out}' if left_out else ''}"
        report.chart(survival_chart(analysis), caption)
        report.table(tables.median_table(analysis), "Median survival")
        report.table(tables.rate_table(analysis, [6, 12, 24]), "Survival at fixed times")


def _mutations(
    report: Document, connection: duckdb.DuckDBPyConnection, cohort: Cohort, summary: CohortSummary
) -> None:
    for distribution in summary.distributions[1:]:
        report.heading("Mutations")
        genes = (
            distribution.table().round(1).set_axis(["Gene", "Mutated", "Profiled", "Percent"], axis="columns")
        )
        report.table(genes, distribution.title)
        report.chart(
            oncoprint_chart(oncoprint(connection, cohort=cohort)), "Alterations in the index samples."
        )


def _sources(report: Document, connection: duckdb.DuckDBPyConnection, summary: CohortSummary) -> None:
    studies = overview.studies(connection).loc[list(summary.n_by_study)]
    columns = {
        "Study": studies["label"] + " (" + studies.index + ")",
        "Persons": [f"{n:,}" for n in summary.n_by_study.values()],
        "Citation": studies["citation"],
        "Licence": studies["licence"],
        "Checksum": studies["checksum"].astype("str").str[:12],
    }
    report.heading("Sources")
    report.table(pd.DataFrame(columns), "The studies of the records that stand for the persons")


def _methods(report: Document, cohort: Cohort, release: Release) -> None:
    report.heading("Methods")
    report.items(METHODS)
    report.paragraph(
        f"The data are release {release.release_id}, published {moment(release.published_at)} by oncohort "
        f"{release.code_version}. This report was written {moment(datetime.now(UTC))} by oncohort "
        f"{version('oncohort')}. It is for research, not for treating patients."
    )
    report.heading("The cohort in SQL", level=3)
    if cohort.lists_ids:
        report.paragraph("It is left out, as it lists patients' IDs. The dashboard's Cohort page shows it.")
    else:
        report.code(cohort.sql())
