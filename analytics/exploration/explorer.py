"""`explore`, and the analyses that it offers. Each one's module is imported when it is first used."""

import inspect
import os
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort, cohort_flow, load_cohort, save_cohort
from oncohort.analytics.cohorts.cautions import absent_names
from oncohort.analytics.cohorts.connection import connect
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.exploration.calls import Call, storable
from oncohort.analytics.exploration.result import Result, of_persons, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.exploration.store import load_analysis
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.naming import equal_to, resolve, resolve_filter
from oncohort.analytics.variables.variable import Variable, VariableLike

if TYPE_CHECKING:
    from oncohort.analytics.exploration.alterations import OncoprintResult
    from oncohort.analytics.exploration.effects.meta_analysis import MetaAnalysisResult
    from oncohort.analytics.exploration.plots.plotted import PlotResult
    from oncohort.analytics.exploration.reporting import Chosen
    from oncohort.analytics.exploration.survival import SurvivalResult
    from oncohort.analytics.reports.document import Document
    from oncohort.analytics.survival import Entry

_Method = TypeVar("_Method", bound=Callable[..., Result])
#: The methods that a stored call may name.
ANALYSES: list[str] = []


def explore(
    workspace: str | os.PathLike[str] | None = None,
    cohort: str | Cohort | None = None,
    *,
    release: str | None = None,
) -> "Exploration":
    """Open a workspace for analysis.

    Args:
        workspace: The folder. By default ONCOHORT_WORKSPACE, else the current folder.
        cohort: A cohort, or the name of a saved one. By default everyone.
        release: The ID of an earlier release. By default the current one.
    """
    home = Workspace.locate(workspace)
    connection = connect(home.root, release=release)
    return Exploration(connection, load_cohort(cohort, home) if isinstance(cohort, str) else cohort, home)


def analysis(method: _Method) -> _Method:
    """Makes a method of `Exploration` record its call in its result, with the cohort's own warnings."""
    ANALYSES.append(method.__name__)

    @wraps(method)
    def recorded(self: "Exploration", *by_position: Any, **by_name: Any) -> Result:
        _, *given = inspect.signature(method).bind(self, *by_position, **by_name).arguments.items()
        arguments = {name: storable(value) for name, value in given}
        if not len(self):
            raise OncohortError(
                " ".join([f"Nobody is in this cohort: {self.cohort.describe()}.", *self.warnings])
            )
        result = method(self, **arguments)
        call = Call(self.cohort, method.__name__, arguments)
        warnings = sentences(*self.warnings, *result.warnings)
        exclusions = of_persons(result.exclusions)
        return replace(result, call=call, workspace=self.workspace, exclusions=exclusions, warnings=warnings)

    return cast(_Method, recorded)


class Exploration(Shown):
    """A cohort of one release. It never changes: `where` gives a new one.

    Wherever a variable is asked for, give a field ("sex"), a gene ("STK11"), "attribute:NAME",
    "expression:GENE", "score:GENE_SET", "signature:SBS4", a comparison ("age_years >= 65"), a filter, a
    variable, a cohort or a pandas Series.
    """

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        cohort: Cohort | None = None,
        workspace: Workspace | None = None,
    ) -> None:
        self.connection, self.cohort, self.workspace = connection, cohort or Cohort(), workspace
        self._scope = Scope(connection, self.cohort.evaluated(connection))
        self._n_persons = self._scope.cohort.count(connection)

    def __len__(self) -> int:
        return self._n_persons

    @cached_property
    def warnings(self) -> list[str]:
        """About names in the filters that the warehouse does not have."""
        return list(absent_names(self.connection, self._scope.cohort))

    def where(self, *filters: VariableLike, **values: Any) -> "Exploration":
        """Keep those who are known to have each value, or one of a list of them, and to meet every filter.

        The values come first, so that a cut at a percentile is made among those who have them.
        """
        steps = [equal_to(self.variable(name), wanted) for name, wanted in values.items()]
        steps += [resolve_filter(self.connection, given) for given in filters]
        return Exploration(self.connection, Cohort((*self.cohort.steps, *steps)), self.workspace)

    def variable(self, given: VariableLike) -> Variable:
        """A variable to cut, recode, merge, log, give a reference level, or filter on."""
        return resolve(self.connection, given)

    def save(self, name: str, description: str = "", *, overwrite: bool = False) -> "Exploration":
        """Save the cohort's filters. `explore(cohort=name)`, SQL and the dashboard see it at once."""
        named = replace(self.cohort, name=name, description=description)
        return Exploration(
            self.connection, save_cohort(named, self.workspace, overwrite=overwrite), self.workspace
        )

    def saved(self, name: str) -> Result:
        """Run a saved analysis, with its own cohort, on this release."""
        return self.run(load_analysis(name, self.workspace).call)

    def run(self, call: Call) -> Result:
        """Repeat a result's call, with its own cohort, on this release."""
        if call.method not in ANALYSES:
            raise OncohortError(f"There is no analysis '{call.method}'.{did_you_mean(call.method, ANALYSES)}")
        method = getattr(Exploration(self.connection, call.cohort, self.workspace), call.method)
        try:
            inspect.signature(method).bind(**call.arguments)
        except TypeError as error:
            raise OncohortError(f"The arguments do not fit '{call.method}': {error}.") from None
        return method(**call.arguments)

    def report(
        self, analyses: "Chosen" = (), *, title: str | None = None, overview: bool | None = None
    ) -> "Document":
        """The cohort with these analyses and their methods. Save it as .docx, .pdf, .html or .xlsx.

        Args:
            analyses: Results, or calls to run on this release. A dictionary gives each its heading.
            title: By default the cohort's name.
            overview: Whether to start with a baseline table, each endpoint's curve and the most often
                mutated genes. By default only if there are no analyses.
        """
        from oncohort.analytics.exploration.reporting import sections
        from oncohort.analytics.reports.cohort import cohort_report

        chosen = sections(analyses, self.cohort, self.run)
        with_overview = not chosen if overview is None else overview
        return cohort_report(self.connection, self.cohort, chosen, title=title, with_overview=with_overview)

    @analysis
    def frame(self, variables: VariableLike) -> Result:
        """A row per person and a column per variable, in `.table`."""
        from oncohort.analytics.exploration import describing

        return describing.frame(self._scope, variables)

    @analysis
    def table1(self, by: VariableLike | None = None, variables: VariableLike | None = None) -> Result:
        """Baseline characteristics, by default the usual ones, with a column and tests for groups."""
        from oncohort.analytics.exploration import describing

        return describing.table1(self._scope, by, variables)

    @analysis
    def plot(
        self,
        x: VariableLike,
        y: VariableLike | None = None,
        *,
        kind: Literal["rates", "boxes", "scatter", "roc", "heatmap"] | None = None,
        paired: bool | None = None,
        log: bool | None = None,
    ) -> "PlotResult":
        """Any variable against any other, with its test.

        Args:
            x: The groups, the outcome of an ROC curve, or a number. A list is crossed.
            y: What is shown of them. A list gives the rows of a heatmap, or several ROC curves.
            kind: By default rates of a category, boxes of a number in groups, or a scatter of two numbers.
            paired: As for `compare_expression`.
            log: Whether numbers are drawn on a log scale. By default those with a long tail are.
        """
        from oncohort.analytics.exploration.plots import choosing

        return choosing.plot(self._scope, x, y, kind, paired, log)

    @analysis
    def survival(
        self,
        endpoint: str,
        by: VariableLike | None = None,
        *,
        adjust: VariableLike | None = None,
        strata: VariableLike | None = None,
        landmark: float | None = None,
        start: str | None = None,
        entry: "Entry | str | None" = None,
        best_cut: bool = False,
        figure: dict[str, Any] | None = None,
    ) -> "SurvivalResult":
        """Kaplan-Meier curves and a Cox model.

        Args:
            endpoint: Such as "OS" or "PFS".
            by: The groups. A number is cut at its median, and a list is crossed.
            adjust: Further terms of the model. A number enters as it is.
            strata: Each combination of these has a baseline hazard of its own.
            landmark: A time in months. Only those event-free after it are kept, and the clock starts there.
            start: Starts the clock at the first "treatment", "immunotherapy", "line 2", a drug, or a type
                of event on the timeline, such as "surgery".
            entry: Each person's delayed entry: an `Entry`, or a name as for `start`, such as "sequencing".
            best_cut: Whether a number in `by` is cut where survival differs most.
            figure: How the curves are drawn: `max_months`, `tick_months`, `hazard_ratios`, `intervals`,
                `title`, `x_label`, `y_label`, `labels`, `colours`, `width` and `height`.
        """
        from oncohort.analytics.exploration import survival
        from oncohort.analytics.survival.clock import Clock

        clock = Clock(self._scope.endpoint(endpoint), start, entry, landmark)
        return survival.survival(self._scope, clock, by, adjust, strata, best_cut, figure or {})

    @analysis
    def swimmer(self, by: VariableLike | None = None, *, start: str | None = None, most: int = 50) -> Result:
        """Each person's treatments and outcomes from `start`. The chart has at most `most` persons."""
        from oncohort.analytics.exploration import swimmer

        return swimmer.swimmer(self._scope, by, start, most)

    @analysis
    def regression(
        self,
        outcome: VariableLike,
        by: VariableLike | None = None,
        *,
        adjust: VariableLike | None = None,
        strata: VariableLike | None = None,
        interactions: VariableLike | None = None,
        one_at_a_time: bool = False,
        landmark: float | None = None,
        start: str | None = None,
        entry: "Entry | str | None" = None,
    ) -> Result:
        """Hazard ratios from a Cox model, or odds ratios from a logistic one.

        Args:
            outcome: An endpoint such as "OS", or a variable with two levels such as "objective_response".
            by: The first term. A number enters as it is, and a list is crossed.
            adjust: Further terms.
            strata: Each combination of these has a baseline hazard, or an intercept, of its own.
            interactions: Variables that may change the effect of `by`, or pairs of any variables.
            one_at_a_time: Whether to give each term's unadjusted ratio too.
            landmark: As for `survival`.
            start: As for `survival`.
            entry: As for `survival`.
        """
        from oncohort.analytics.exploration.effects import outcomes, regression

        wanted = outcomes.outcome_of(self._scope, outcome, start, entry, landmark)
        return regression.regression(self._scope, wanted, by, adjust, strata, interactions, one_at_a_time)

    @analysis
    def subgroups(
        self,
        outcome: VariableLike,
        by: VariableLike,
        subgroups: VariableLike,
        *,
        adjust: VariableLike | None = None,
        strata: VariableLike | None = None,
        landmark: float | None = None,
        start: str | None = None,
        entry: "Entry | str | None" = None,
    ) -> Result:
        """The effect of `by` in each level of each of `subgroups`, with tests of interaction.

        A number among the subgroups is cut at its median. The other arguments are those of `regression`.
        """
        from oncohort.analytics.exploration.effects import outcomes
        from oncohort.analytics.exploration.effects import subgroups as by_subgroup

        wanted = outcomes.outcome_of(self._scope, outcome, start, entry, landmark)
        return by_subgroup.subgroups(self._scope, wanted, by, subgroups, adjust, strata)

    @analysis
    def meta_analysis(
        self,
        outcome: VariableLike,
        by: VariableLike,
        across: VariableLike = "study_id",
        *,
        adjust: VariableLike | None = None,
        strata: VariableLike | None = None,
        method: Literal["REML", "DL"] = "REML",
        landmark: float | None = None,
        start: str | None = None,
        entry: "Entry | str | None" = None,
    ) -> "MetaAnalysisResult":
        """The effect of `by` in each level of `across`, pooled as a fixed effect and as random effects.

        `method` estimates the variance between levels. The other arguments are those of `regression`.
        """
        from oncohort.analytics.exploration.effects import meta_analysis, outcomes

        wanted = outcomes.outcome_of(self._scope, outcome, start, entry, landmark)
        return meta_analysis.meta_analysis(self._scope, wanted, by, across, adjust, strata, method)

    @analysis
    def screen_genes(
        self,
        endpoint: str,
        *,
        min_mutated: int = 10,
        within_studies: bool = True,
        landmark: float | None = None,
        start: str | None = None,
        entry: "Entry | str | None" = None,
    ) -> Result:
        """A log-rank test of each gene that has `min_mutated` mutated persons, and as many wild type."""
        from oncohort.analytics.exploration import genes
        from oncohort.analytics.survival.clock import Clock

        clock = Clock(self._scope.endpoint(endpoint), start, entry, landmark)
        return genes.screen(self._scope, clock, min_mutated, within_studies)

    @analysis
    def compare_genes(
        self,
        by: VariableLike,
        group: Any = None,
        reference: Any = None,
        *,
        min_mutated: int = 5,
        within_studies: bool = False,
    ) -> Result:
        """How often each gene is mutated in a group against a reference, by default the first of two."""
        from oncohort.analytics.exploration import genes

        return genes.compare_genes(self._scope, by, group, reference, min_mutated, within_studies)

    @analysis
    def compare_expression(
        self,
        by: VariableLike,
        group: Any = None,
        reference: Any = None,
        *,
        paired: bool | None = None,
        moderated: bool = True,
    ) -> Result:
        """Each gene's expression in a group against a reference, within studies, by a moderated t-test.

        `paired` compares each person's own samples, such as tumor and normal. By default that is done where
        the pairs outnumber the index samples of one side.
        """
        from oncohort.analytics.exploration import genes

        return genes.compare_expression(self._scope, by, group, reference, paired, moderated)

    @analysis
    def compare_gene_sets(
        self,
        by: VariableLike,
        group: Any = None,
        reference: Any = None,
        *,
        gene_sets: str | list[str] | dict[str, list[str]] | None = None,
        correlation: float | None = None,
        min_genes: int = 5,
    ) -> Result:
        """Gene-set enrichment: the sets whose expression differs between groups more than other genes' does.

        Args:
            by: The groups.
            group: By default the last of them.
            reference: By default all the others.
            gene_sets: Names of sets or collections, or lists of genes by name. By default every set.
            correlation: That between a set's genes. By default it is estimated for each set.
            min_genes: A set with fewer measured genes is not tested.
        """
        from oncohort.analytics.exploration import scores

        return scores.compare_gene_sets(self._scope, by, group, reference, gene_sets, correlation, min_genes)

    @analysis
    def scores(
        self,
        gene_sets: str | list[str] | dict[str, list[str]] | None = None,
        *,
        method: Literal["zscore", "rank"] = "zscore",
        min_found: float = 0.5,
    ) -> Result:
        """Each person's expression score for each gene set, with the genes that were found.

        Args:
            gene_sets: Names of sets or collections, or lists of genes by name. By default every set.
            method: The genes' mean z-score in the study, or their mean rank in the sample.
            min_found: The share of a set's genes that a sample needs values of.
        """
        from oncohort.analytics.exploration import scores

        return scores.scores(self._scope, gene_sets, method, min_found)

    @analysis
    def mutational_signatures(self, among: str | list[str] | None = None, *, min_calls: int = 50) -> Result:
        """Each person's share of substitutions by mutational signature, with the quality of the fit.

        Args:
            among: The signatures to fit. By default all that are loaded.
            min_calls: A sample with fewer substitutions is left out.
        """
        from oncohort.analytics.exploration import scores

        return scores.mutational_signatures(self._scope, among, min_calls)

    @analysis
    def co_occurrence(self, genes: list[str] | None = None, *, within_studies: bool = False) -> Result:
        """Which pairs of genes are mutated together or apart. By default among the most often mutated."""
        from oncohort.analytics.exploration import alterations

        return alterations.pairs(self._scope, genes, within_studies)

    @analysis
    def oncoprint(
        self,
        genes: str | list[str] | None = None,
        *,
        tracks: VariableLike | None = None,
        sort_by_track: bool = False,
        by_pathway: bool | None = None,
        partial: bool = False,
    ) -> "OncoprintResult":
        """Each sequenced person's alterations in genes or queries, under a track for each variable."""
        from oncohort.analytics.exploration import alterations

        return alterations.oncoprint(self._scope, genes, tracks, sort_by_track, by_pathway, partial)

    @analysis
    def lollipop(self, gene: str) -> Result:
        """One gene's mutations along its protein."""
        from oncohort.analytics.exploration import alterations

        return alterations.lollipop(self._scope, gene)

    def _heading(self) -> str:
        return f"{self.cohort.name or 'Cohort'}: {counted(len(self), 'person')}"

    def _rows(self) -> pd.DataFrame:
        flow = cohort_flow(self.connection, self._scope.cohort)
        return pd.DataFrame(flow, columns=["Filter", "Persons", "Removed", "As unknown"])
