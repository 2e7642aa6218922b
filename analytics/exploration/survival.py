"""Survival curves with their Cox model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts import forest_chart, survival_chart
from oncohort.analytics.charts.curve_style import CurveStyle
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.result import ESTIMATE_COLUMNS, Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.reports.document import Document
from oncohort.analytics.stats.metrics import Estimate
from oncohort.analytics.survival import (
    AdjustedSurvival,
    BestCut,
    KaplanMeier,
    SurvivalAnalysis,
    adjust_survival,
    analyze_survival,
    tables,
)
from oncohort.analytics.survival.clock import Clock
from oncohort.analytics.survival.significance import ChiSquare
from oncohort.analytics.text.wording import mid_sentence, p_value, plain
from oncohort.analytics.variables.variable import VariableLike

_HAZARD_RATIO_COLUMNS = [*ESTIMATE_COLUMNS, "variable", "level", "reference", "n_level", "n_events"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SurvivalResult(Result):
    """Its table has the hazard ratios, or without any term the median. Its chart is the forest if adjusted,
    unless the curves were given options.

    The curves have everyone with a group. The model, the counts and the warnings have those with every term.
    """

    #: With rates, restricted means and the risk table.
    analysis: SurvivalAnalysis
    #: None without a term, or without an event.
    adjusted: AdjustedSurvival | None
    #: The options of `CurveStyle` that were given.
    figure: Mapping[str, Any]

    @property
    def curves(self) -> dict[str, KaplanMeier]:
        return self.analysis.curves

    @property
    def medians(self) -> pd.DataFrame:
        return self.analysis.summary()

    @property
    def log_rank(self) -> ChiSquare | None:
        """Of the curves, without strata."""
        return self.analysis.log_rank

    @property
    def pairwise_log_rank(self) -> pd.DataFrame:
        """Of each two curves, without strata, with q-values."""
        return self.analysis.pairwise_log_rank

    @property
    def median_follow_up(self) -> Estimate:
        """In months, of everyone on a curve."""
        return self.analysis.median_follow_up

    @property
    def curves_chart(self) -> alt.VConcatChart:
        return survival_chart(self.analysis, model=self.adjusted, **self.figure)

    @property
    def forest_chart(self) -> alt.LayerChart | None:
        return forest_chart(self.adjusted) if self.adjusted else None

    def _add_figures_and_tables(self, document: Document) -> None:
        curves = self.analysis._full_heading()
        document.chart(self.curves_chart, f"{curves}. Ticks mark censored persons.")
        document.table(tables.median_table(self.analysis), curves, self.medians)
        if self.adjusted is None:
            return
        if self.adjusted.design.terms.keys() - {self.analysis.split and self.analysis.split.title}:
            document.chart(forest_chart(self.adjusted), self._full_heading())
        document.table(self._rows(), f"Hazard ratios. {self._full_heading()}", self.table)

    def _footnotes(self) -> list[str]:
        """In a report the medians have a table."""
        return [note for note in super()._footnotes() if not note.startswith("Median months")]

    def _notes(self) -> Iterator[str]:
        if self.adjusted and self.analysis.split:
            medians = tables.median_table(self.analysis).to_numpy()
            yield f"Median months (95% CI): {'; '.join(f'{row[0]} {row[-1]}' for row in medians)}."
        if self.analysis.cutpoint:
            yield f"Log-rank test, corrected for the search: {p_value(self.analysis.cutpoint.corrected_p)}."
        elif self.log_rank:
            yield f"Log-rank test of the curves: {p_value(self.log_rank.p)}."
        if self.log_rank and len(self.curves) > 2:
            yield tables.pairwise_sentence(self.analysis)
        yield tables.follow_up_sentence(self.analysis)
        yield from super()._notes()


def survival(
    scope: Scope,
    clock: Clock,
    by: VariableLike | None,
    adjust: VariableLike | None,
    strata: VariableLike | None,
    best_cut: bool,
    figure: Mapping[str, Any],
) -> SurvivalResult:
    CurveStyle.of(figure)  # A wrong option is refused now, and not when the chart is first drawn.
    split, covariates, layers = scope.optional(by), scope.variables(adjust), scope.variables(strata)
    if (layers and not (split or covariates)) or (best_cut and not split):
        raise OncohortError("Strata and a best cut are for a comparison, so give `by` too.")
    analysis = analyze_survival(
        scope.connection,
        clock.endpoint,
        cohort=scope.cohort,
        split=split,
        cut=BestCut() if best_cut else None,
        start=clock.start,
        entry=clock.entry,
        landmark=clock.landmark,
        needs=[*covariates, *layers],
    )
    if not analysis.curves:
        raise nobody_left(analysis.exclusions)
    adjusted, warnings = None, analysis.warnings
    table, worded = _medians(analysis), tables.median_table(analysis)
    if (split or covariates) and analysis.persons["event"].any():
        adjusted = adjust_survival(
            scope.connection, analysis, covariates, stratify_by_study=False, strata=layers
        )
        table, worded, warnings = (
            hazard_ratios(adjusted),
            tables.hazard_ratio_table(adjusted),
            adjusted.warnings,
        )
        if len(adjusted.persons) == len(analysis.persons):
            warnings = [*warnings, *analysis.warnings]
    elif split or covariates:
        table = pd.DataFrame(columns=_HAZARD_RATIO_COLUMNS)
        warnings = ["Nobody here had the event, so there is no hazard ratio.", *warnings]
    if analysis.split and len(analysis.curves) == 1:
        name, (group,) = mid_sentence(analysis.split.title), analysis.curves
        warnings = [
            f"Everyone here has the same {name} ({group}), so there is nothing to compare.",
            *warnings,
        ]
    counted = adjusted or analysis
    is_adjusted = adjusted is not None and bool(covariates)
    draw_curves = partial(survival_chart, analysis, model=adjusted, **figure)
    return SurvivalResult(
        title=f"{analysis.title}, adjusted" if is_adjusted else analysis.title,
        table=table,
        worded=worded,
        draw=partial(forest_chart, adjusted) if adjusted and is_adjusted and not figure else draw_curves,
        methods=sentences(*_curve_methods(analysis), *(_model_methods(adjusted) if adjusted else ())),
        n_persons=len(counted.persons),
        is_simulated=counted.is_simulated,
        exclusions=counted.exclusions,
        warnings=warnings,
        overlaps=analysis.split.overlaps if analysis.split else {},
        analysis=analysis,
        adjusted=adjusted,
        figure=figure,
    )


def hazard_ratios(adjusted: AdjustedSurvival) -> pd.DataFrame:
    """A row for each estimate. A reference level has none, and the warnings name any other without one."""
    rows = adjusted.model.estimates.query("note == ''").reset_index(drop=True)
    names = rows["term"].map(adjusted.design.names).astype("str")
    return rows.assign(
        term=names.where(rows["level"] == "", names + ": " + rows["level"]),
        variable=rows["term"],
        estimate=rows["hazard_ratio"],
        p_value=rows["p"],
        n=adjusted.model.n_persons,
        n_level=rows["n_persons"],
    )[_HAZARD_RATIO_COLUMNS]


def _medians(analysis: SurvivalAnalysis) -> pd.DataFrame:
    rows = [("median months", *c.median, np.nan, c.n_persons, c.n_events) for c in analysis.curves.values()]
    return pd.DataFrame(rows, columns=[*ESTIMATE_COLUMNS, "n_events"])


def _curve_methods(analysis: SurvivalAnalysis) -> Iterator[str]:
    yield f"{plain(analysis.endpoint)} was estimated by the Kaplan-Meier method, with 95% log-log intervals."
    yield from analysis.clock.methods()
    yield analysis.split_method
    if best := analysis.cutpoint:
        yield f"The log-rank p-value was corrected, by permutation, for a search of {best.n_cuts_tried} cuts."
    elif analysis.log_rank and analysis.split:
        yield f"The curves by {mid_sentence(analysis.split.title)} were compared by the log-rank test."
        if len(analysis.curves) > 2:
            yield "Each two were also compared by it, with Benjamini-Hochberg q-values."
    yield "Median follow-up was estimated by the reverse Kaplan-Meier method."


def _model_methods(adjusted: AdjustedSurvival) -> Iterator[str]:
    design = adjusted.design
    terms, strata = (
        ", ".join(mid_sentence(r.title) for r in each) for each in (design.terms.values(), design.strata)
    )
    yield (
        f"Hazard ratios are from a Cox model of {terms}{f', stratified by {strata}' if strata else ''}, with "
        "Efron's method for ties and 95% Wald intervals, among the persons with every value."
    )
    yield from (reading.method for reading in [*design.terms.values(), *design.strata])
    if adjusted.model.proportional_hazards:
        yield "Proportional hazards were checked by Grambsch and Therneau's test."
