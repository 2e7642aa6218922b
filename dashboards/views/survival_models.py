"""The survival page's Cox model and gene screen."""

import streamlit as st

from oncohort.analytics.charts import forest_chart, screen_chart
from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.survival import SurvivalAnalysis, adjust_survival, screen_genes, tables
from oncohort.analytics.survival.clock import Clock
from oncohort.analytics.survival.screen import MIN_MUTATED
from oncohort.analytics.text.wording import counted, p_value, ratio, share, small_p
from oncohort.analytics.variables import ByField
from oncohort.dashboards import elements, results, variable_controls
from oncohort.dashboards.controls import kept
from oncohort.dashboards.snapshot import Snapshot


def cox_model(snapshot: Snapshot, analysis: SurvivalAnalysis) -> None:
    with results.control_row():
        covariates = variable_controls.choose_variables(
            snapshot,
            "Adjust for",
            "adjust",
            placeholder="Fields, genes, attributes or queries",
            max_selections=20,
        )
        # Study cannot be both a term and the strata.
        is_term = ByField("study_id") in covariates or (analysis.split and analysis.split.title == "Study")
        stratify = not is_term and st.toggle("Stratify by study", value=True, **kept("strata"))
    with results.explained("No Cox model"):
        adjusted = adjust_survival(snapshot.connection, analysis, covariates, stratify_by_study=stratify)
        model = adjusted.model
        elements.chart("Forest plot", forest_chart(adjusted), data=model.estimates)
        table, counts = st.columns([5, 3], gap="medium")
        with table:
            results.worded_table("Hazard ratios", tables.hazard_ratio_table(adjusted), model.estimates)
            overall = model.overall_proportional_hazards
            elements.caption(
                "Efron's ties and Wald intervals. A small p for proportional hazards says that a ratio "
                f"changes with time{f'; for all terms together, {p_value(overall.p)}' if overall else ''}."
            )
        with counts:
            elements.notes(adjusted.warnings)
            results.who_is_counted(
                "Patient records in the cohort", adjusted.exclusions, "Persons in the model", model.n_persons
            )


def gene_screen(snapshot: Snapshot, cohort: Cohort, clock: Clock) -> None:
    with results.control_row():
        least = st.number_input("Fewest mutated persons", 1, None, MIN_MUTATED, width=220, **kept("least"))
        stratify = st.toggle("Stratify by study", value=True, **kept("strata"))
    screen = screen_genes(
        snapshot.connection,
        clock.endpoint,
        cohort=cohort,
        min_mutated=least,
        stratify_by_study=stratify,
        start=clock.start,
        entry=clock.entry,
        landmark=clock.landmark,
    )
    figure, numbers = st.columns(2, gap="medium")
    with figure:
        if screen.genes.empty:
            elements.empty_state(
                "No gene can be tested",
                f"None has {least} mutated persons and as many wild type. Lower that, or widen the cohort.",
            )
        else:
            elements.chart("Gene screen", screen_chart(screen))
            elements.caption(
                "A log-rank test of each gene among those profiled for it, with Benjamini-Hochberg q-values. "
                "The ratio is of observed over expected events, which is close to Cox's. "
                f"Too rare to test: {counted(screen.n_untested, 'gene')}."
                f"{results.first_rows_note(len(screen.genes))}"
            )
        results.who_is_counted(
            "Patient records in the cohort", screen.exclusions, "Persons screened", screen.n_persons
        )
    with numbers:
        elements.notes(screen.warnings)
        if len(genes := screen.genes.head(results.MOST_ROWS)):
            rows = {
                "Gene": genes["gene"],
                "Mutated": map(share, genes["n_mutated"], genes["n_profiled"]),
                "Hazard ratio (95% CI)": map(ratio, genes["hazard_ratio"], genes["lower"], genes["upper"]),
                "p": map(small_p, genes["p"]),
                "q": map(small_p, genes["q"]),
            }
            results.worded_table("Genes and survival", rows, screen.genes)
