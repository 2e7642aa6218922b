"""A cohort's report: who is in it, an overview or the chosen analyses, and how all that was computed."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Protocol

import duckdb
import pandas as pd

from oncohort.analytics import overview
from oncohort.analytics.charts import oncoprint_chart, survival_chart
from oncohort.analytics.charts.cohort import flow_chart
from oncohort.analytics.cohorts import Cohort, cohort_flow
from oncohort.analytics.cohorts.cautions import without_listed_ids
from oncohort.analytics.cohorts.definition import PERSON_RULE
from oncohort.analytics.cohorts.summary import GENES, CohortSummary, summarize_cohort
from oncohort.analytics.comparison import baseline_table, form_groups
from oncohort.analytics.comparison.tables import BASELINE_METHOD, printed_baseline, worded_baseline
from oncohort.analytics.genomics import oncoprint
from oncohort.analytics.reports.document import Document
from oncohort.analytics.storage.releases import Release, release_of
from oncohort.analytics.survival import analyze_survival, tables
from oncohort.analytics.text.wording import counted, moment, plain
from oncohort.analytics.variables import choices

_FILTER_METHOD = (
    "A record that cannot tell whether it meets a filter, as when its panel lacks the gene, meets neither "
    "the filter nor its negation. Properties of a sample are read in the record's index sample."
)
_SURVIVAL_METHOD = (
    "Survival is estimated by Kaplan-Meier, with Greenwood's variance and 95% intervals on the log-log "
    "scale. For each endpoint, a person's record is one that has it, and then the longest follow-up for it."
)
_MUTATION_METHOD = (
    "A gene is mutated if the index sample has a nonsynonymous call in it. Its denominator is the persons "
    "whose assay covers it, with or without a call."
)


class Analysis(Protocol):
    @property
    def methods(self) -> list[str]: ...

    def add_to(self, document: Document) -> None: ...


def cohort_report(
    connection: duckdb.DuckDBPyConnection,
    cohort: Cohort,
    analyses: Sequence[tuple[str, Analysis]] = (),
    *,
    title: str | None = None,
    with_overview: bool = True,
    warnings: Sequence[str] = (),
) -> Document:
    """The cohort, each analysis under its heading, and the methods of just what is shown."""
    cohort = cohort.evaluated(connection)
    summary = summarize_cohort(connection, cohort, ["study_id", GENES] if with_overview else ["study_id"])
    release = release_of(connection)
    report = Document(title or cohort.name or "Cohort report", is_numbered=True)
    studies = counted(len(summary.n_by_study), "study", "studies")
    size = f"{counted(summary.n_persons, 'person')} from {studies}"
    report.paragraph(f"{size}{f', in release {release.release_id}' if release else ''}. {cohort.description}")
    if summary.is_simulated:
        report.warning("Simulated data: these patients are invented.")
    for warning in map(without_listed_ids, [*summary.warnings, *warnings]):
        report.warning(warning)
    report.heading("Who is in the cohort")
    flow = flow_chart(cohort_flow(connection, cohort), is_simulated=summary.is_simulated)
    report.chart(flow, "The filters, in the order in which they were applied.")
    methods = [PERSON_RULE]
    if cohort.steps:
        methods = [f"The cohort is defined by: {cohort.describe()}.", PERSON_RULE, _FILTER_METHOD]
    if with_overview and summary.n_persons:
        methods += _overview(report, connection, cohort, summary)
    for heading, analysis in analyses:
        report.heading(heading)
        analysis.add_to(report)
        methods += analysis.methods
    if summary.n_persons:
        _sources(report, connection, summary)
    _methods(report, methods, release)
    if with_overview:
        _sql(report, cohort)
    return report


def _overview(
    report: Document, connection: duckdb.DuckDBPyConnection, cohort: Cohort, summary: CohortSummary
) -> list[str]:
    """Returns the methods of what it added."""
    groups = form_groups(connection, None, cohort=cohort)
    baseline = baseline_table(connection, groups)
    worded, footnote = printed_baseline(worded_baseline(groups, baseline).drop(columns=["p", "q"]))
    report.table(worded, "Baseline characteristics", baseline.rows.drop(columns=["p", "q", "test"]))
    report.note(footnote)
    methods = [BASELINE_METHOD]
    for endpoint in choices.endpoints(connection, cohort):
        _survival(report, connection, cohort, endpoint)
        methods.append(_SURVIVAL_METHOD)
    for distribution in summary.distributions[1:]:
        report.heading("Mutations")
        genes = distribution.table().round(1)
        report.table(genes.set_axis(["Gene", "Mutated", "Profiled", "Percent"], axis=1), distribution.title)
        chart = oncoprint_chart(oncoprint(connection, cohort=cohort))
        report.chart(chart, "Alterations in the index samples.")
        methods.append(_MUTATION_METHOD)
    return methods


def _survival(report: Document, connection: duckdb.DuckDBPyConnection, cohort: Cohort, endpoint: str) -> None:
    analysis = analyze_survival(connection, endpoint, cohort=cohort)
    report.heading(plain(endpoint))
    for warning in analysis.warnings:
        report.warning(warning)
    if analysis.curves:
        left_out = "".join(f" {reason}: {n:,}." for reason, n in analysis.exclusions.items())
        caption = f"Ticks mark censored persons.{f' Records left out.{left_out}' if left_out else ''}"
        report.chart(survival_chart(analysis), caption)
        report.table(tables.median_table(analysis), "Median survival", analysis.summary())
        months = [6.0, 12.0, 24.0]
        report.table(tables.rate_table(analysis, months), "Survival at fixed times", analysis.rates(months))


def _sources(report: Document, connection: duckdb.DuckDBPyConnection, summary: CohortSummary) -> None:
    studies = overview.studies(connection).loc[list(summary.n_by_study)]
    columns = {
        "Study": studies["label"] + " (" + studies.index + ")",
        "Persons": [f"{n:,}" for n in summary.n_by_study.values()],
        "Citation": studies["citation"],
        "Checksum": studies["checksum"].astype("str").str[:12],
    }
    report.heading("Sources")
    report.table(pd.DataFrame(columns), "The studies of the records that stand for the persons")
    for licence, licensed in studies.groupby("licence", sort=False):
        report.note(f"Licence of {', '.join(licensed.index)}: {licence}")


def _methods(report: Document, methods: list[str], release: Release | None) -> None:
    report.heading("Methods")
    report.paragraph(" ".join(dict.fromkeys(methods)))
    data = release and (
        f"The data are release {release.release_id}, published {moment(release.published_at)} by oncohort "
        f"{release.code_version}. "
    )
    report.paragraph(
        f"{data or ''}This report was written {moment(datetime.now(UTC))} by oncohort "
        f"{version('oncohort')}. It is for research, not for treating patients."
    )


def _sql(report: Document, cohort: Cohort) -> None:
    report.heading("The cohort in SQL", level=3)
    if cohort.lists_ids:
        report.paragraph("It is left out, as it lists patients' IDs. The dashboard's Cohort page shows it.")
    else:
        report.code(cohort.sql())
