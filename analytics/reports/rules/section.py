"""The section of `oncohort reproduce` on Bayesian rule learning."""

import duckdb
import pandas as pd

from oncohort.analytics.charts.rules import frequency_chart, sweep_chart, values_chart
from oncohort.analytics.models.rules.results import RuleResults, rule_models, rule_results
from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.rules import tables
from oncohort.analytics.reports.rules.simulation import (
    N_SAMPLES,
    N_VARIABLES,
    simulated_rules,
    simulated_sweep,
)
from oncohort.analytics.text.wording import with_interval

PAPERS_STUDY = "GSE19804"


def rules_section(document: Document, connection: duckdb.DuckDBPyConnection) -> None:
    document.heading("Bayesian rule learning with a prior (Balasubramanian and Gopalakrishnan, 2018)")
    _simulation(document)
    models = rule_models(connection)
    trained = [rule_results(connection, model) for model in models.index[models["is_trained"]]]
    if not any(map(_is_the_papers, trained)):
        document.warning(
            f"The paper's lung experiment needs {PAPERS_STUDY} and a rule model that expects EGFR. "
            "`oncohort init --preset papers` sets up both."
        )
    for model, detail in models.loc[~models["is_trained"], "detail"].items():
        document.warning(f"The model {model} was {detail}.")
    for results in trained:
        _model(document, results)


def _simulation(document: Document) -> None:
    sweep = simulated_sweep().strengths
    document.heading("Simulated data: one relevant variable among 1,000", 3)
    document.paragraph(
        f"A new table is drawn to the paper's design: {N_SAMPLES} samples of {N_VARIABLES:,} binary "
        "variables, with a class that follows one of them nine times in ten. The prior expects that one and "
        "penalises the rest. It is another draw than the paper's, so the figures agree only within chance. "
        "As in the paper, an AUC is the mean of the folds' own."
    )
    figures = [
        ("Weakest strength at which every model is the true one", "6", _weakest(sweep, "edit_distance", 0)),
        ("AUC with no prior", "lower, and noisy", _mean_of_folds(sweep, 0)),
        ("AUC at strength 10", "0.92", _mean_of_folds(sweep, 10)),
    ]
    document.table(_beside_the_paper(figures), "The paper's Figure 3")
    for measure in ("edit_distance", "auc"):
        chart = sweep_chart(sweep, measure, f"n = {N_SAMPLES}, 5 repeats of 10 folds", is_simulated=True)
        band = " The band is a 95% interval." if measure == "auc" else ""
        document.chart(chart, f"By the strength of the prior.{band}")
    rules = simulated_rules(10)
    totals = {"Pos": rules["n_of_class"], "Neg": N_SAMPLES - rules["n_of_class"]}
    document.table(
        tables.rules_table(rules).assign(**totals), "As the paper's Figure 4: the rules at strength 10"
    )
    document.paragraph(
        "For and Against are the paper's TP and FP. Pos and Neg count all samples in and outside the rule's "
        "class. The paper's model also holds R1000 alone, and the true probability of both rules is 0.9."
    )


def _model(document: Document, results: RuleResults) -> None:
    summary, sweep = results.summary, results.sweep
    simulated = " (simulated)" if summary["is_simulated"] else ""
    document.heading(f"{summary['model']}: {summary['study_id']}{simulated}", 3)
    document.paragraph(
        f"{results.size} and {summary['n_genes']:,} genes, in {results.scheme}. Prior: {results.prior}. "
        + " ".join(results.notes)
    )
    if _is_the_papers(results):
        _lung_figures(document, results)
    if len(sweep) > 1:
        document.table(tables.sweep_table(sweep), "The sweep over the prior's strength")
        for measure in ("prior_frequency", "auc"):
            chart = sweep_chart(
                sweep, measure, results.scheme, summary["is_simulated"], summary["prior_weight"]
            )
            document.chart(chart, "By the strength of the prior.")
        document.paragraph(results.why_this_strength)
    document.table(tables.rules_table(results.rules), f"The rules at strength {summary['prior_weight']:g}")
    document.paragraph(tables.RULES_CAPTION)
    for gene in results.genes:
        document.chart(values_chart(results, gene), f"{gene} in the training samples.")
    if summary["prior_weight"] in set(results.frequencies["prior_weight"]):
        document.chart(
            frequency_chart(results, summary["prior_weight"]), "How stable the choice of genes is."
        )
    document.table(tables.comparison_table(results), "Other classifiers, on the same folds and cuts")


def _lung_figures(document: Document, results: RuleResults) -> None:
    first, strength = results.rules.iloc[0], results.summary["prior_weight"]
    size = f"{results.summary['n_samples']} and {results.summary['n_genes']:,}"
    support = f"{first['n_supporting']} and {first['n_contradicting']}"
    always_egfr = _weakest(results.sweep, "prior_frequency", 1)
    figures = [
        ("Samples and genes", "120 and 16,382", size),
        ("Weakest strength at which every model holds EGFR", "8", always_egfr),
        ("AUC at strength 8", "0.935", _mean_of_folds(results.sweep, 8)),
        ("Strength of the final rules", "8", f"{strength:g}"),
        ("Their genes", "EFNA4, KLRG2, EGFR, C2CD6", ", ".join(results.genes)),
        ("Samples for and against the first rule", "38 and 0", support),
    ]
    document.table(_beside_the_paper(figures), "The paper's Figures 5 and 6")
    document.paragraph(
        "Expect other genes. The authors ran RMA themselves, where the default here is GEO's matrix, and "
        "their Figure 6 rests on a cut of EFNA4 that is not EBD's optimum. They also chose the strength by "
        "the folds that they report, and their folds could part a patient's tumor from its normal tissue."
    )


def _is_the_papers(results: RuleResults) -> bool:
    summary = results.summary
    return (
        summary["study_id"] == PAPERS_STUDY and summary["expected"] == "EGFR" and not summary["is_discovery"]
    )


def _beside_the_paper(figures: list[tuple[str, str, str]]) -> pd.DataFrame:
    return pd.DataFrame(figures, columns=["Figure", "Paper", "Here"])


def _weakest(sweep: pd.DataFrame, measure: str, goal: float) -> str:
    strengths = sweep.loc[sweep[measure] == goal, "prior_weight"]
    return f"{strengths.min():g}" if len(strengths) else f"none up to {sweep['prior_weight'].max():g}"


def _mean_of_folds(sweep: pd.DataFrame, strength: float) -> str:
    for row in sweep[sweep["prior_weight"] == strength].to_dict("records"):
        if row["auc"] != row["mean_fold_auc"]:
            # A stored version that pooled its folds has no interval for their mean.
            return f"{row['mean_fold_auc']:.3f}"
        return with_interval(row["auc"], row["lower"], row["upper"])
    return "not in the sweep"
