"""The paper's AUCs beside the spread of ours."""

import pandas as pd

from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.immunotherapy import paper
from oncohort.analytics.reports.immunotherapy.charts import roc_chart, spread_chart
from oncohort.analytics.reports.immunotherapy.patients import Patients
from oncohort.analytics.reports.immunotherapy.trials import Trial, run_trial
from oncohort.analytics.text.wording import with_interval

#: The comparators are slow to fit.
MOST_COMPARATOR_SPLITS = 20


def describe_accuracy(document: Document, patients: Patients, n_splits: int) -> dict[str, Trial]:
    """Write the section on accuracy, and return the TANs' trials by gene set."""
    trials = {_name(*model): run_trial(patients, *model, n_splits) for model in paper.POOLED_AUCS}
    published = {_name(*model): aucs for model, aucs in paper.POOLED_AUCS.items()}
    headline = _name("TAN", "evidence")
    ours, theirs = trials[headline].aucs["test"], published[headline].test
    document.heading("Accuracy", 3)
    document.paragraph(
        f"The paper split its patients 2:1, once, and its best model has a test AUC of {theirs}. Over "
        f"{len(ours)} such splits here, the mean is {ours.mean():.2f}. The best is {ours.max():.2f}, "
        f"and {(ours >= theirs).sum()} reach the published figure. Chance is 0.5. In the tables, ours "
        "is the mean and the range of the middle 95% of splits, and 'as high' counts the splits that reach "
        "the paper's test AUC. A model is named by its kind and its gene set."
    )
    rows = [_row(name, trial, published[name]) for name, trial in trials.items()]
    document.table(pd.DataFrame(rows), "AUCs, with an unprofiled gene as unknown")
    tests = {name: aucs.test for name, aucs in published.items()}
    document.chart(spread_chart(trials, tests, patients.is_simulated), "Test AUCs over all splits.")
    document.chart(roc_chart(trials, patients.is_simulated), "As the paper's Figure 2, on the first split.")

    filled = patients.unprofiled_as_wild_type()
    as_published = {_name(*model): run_trial(filled, *model, n_splits) for model in paper.POOLED_AUCS}
    document.paragraph(
        "The paper counts a gene that was not sequenced as wild type. A gene that only one study covers "
        "then tells the model which study a patient is from, and the studies' rates of benefit differ."
    )
    rows = [_row(name, trial, published[name]) for name, trial in as_published.items()]
    document.table(pd.DataFrame(rows), "AUCs, with an unprofiled gene as wild type")
    frequency = _name("TAN", "frequency")
    document.table(
        _chosen_genes(trials[frequency], as_published[frequency]),
        "The frequency gene set: the share of splits in whose training patients a gene is above 10%",
    )
    return {gene_set: trials[_name("TAN", gene_set)] for gene_set in ["frequency", "evidence"]}


def describe_comparators(document: Document, patients: Patients, n_splits: int) -> None:
    document.heading("Comparators and an external cohort", 3)
    n_few = min(n_splits, MOST_COMPARATOR_SPLITS)
    rows = [
        _row(_name("Perceptron", genes), run_trial(patients, "Perceptron", genes, n_few), aucs)
        for genes, aucs in paper.PERCEPTRON_AUCS.items()
    ]
    document.table(pd.DataFrame(rows), "AUCs of the multilayer perceptron")

    external = patients.records["study_id"].value_counts().index[-1]
    non_squamous = patients.where(patients.flags[paper.SQUAMOUS] == 0)
    if not non_squamous.where(non_squamous.records["study_id"] != external).is_enough:
        document.paragraph("The Lasso score and the external test need a second study.")
        return
    lasso = run_trial(patients, "Cox-screened Lasso", "both", n_few, external)
    rows = [_row("Cox-screened Lasso", lasso, paper.LASSO_AUCS)]
    for genes, aucs in paper.ADENOCARCINOMA_AUCS.items():
        trial = run_trial(non_squamous, "TAN", genes, n_splits, external)
        rows.append(_row(f"{_name('TAN', genes)}, non-squamous", trial, aucs))
    document.paragraph(
        f"Next, {external} is kept apart as the external cohort, less its suspected duplicates. The ranges "
        f"leave out that cohort's own sampling error. The Lasso score has {n_few} splits and both gene sets."
    )
    document.table(pd.DataFrame(rows).drop(columns=["Best split", "As high"]), "AUCs with an external cohort")


def _name(kind: str, gene_set: str) -> str:
    return f"{kind}, {gene_set}"


def _row(name: str, trial: Trial, published: paper.Aucs) -> dict[str, str]:
    row, tests = {"Model": name}, trial.aucs["test"]
    for role, aucs in trial.aucs.items():
        theirs = getattr(published, str(role))
        row[f"Paper, {role}"] = "not given" if theirs is None else f"{theirs:.3f}"
        row[f"Ours, {role}"] = with_interval(aucs.mean(), *aucs.quantile([0.025, 0.975]))
    return row | {
        "Best split": f"{tests.max():.2f}",
        "As high": f"{(tests >= published.test).sum()} of {len(tests)}",
    }


def _chosen_genes(unknown: Trial, wild_type: Trial) -> pd.DataFrame:
    genes = list(
        dict.fromkeys([*paper.FREQUENT_GENES, *dict((unknown.genes + wild_type.genes).most_common(15))])
    )
    shares = {
        f"Unprofiled as {coding}": [f"{trial.genes[gene] / len(trial.splits):.0%}" for gene in genes]
        for coding, trial in [("unknown", unknown), ("wild type", wild_type)]
    }
    in_paper = ["yes" if gene in paper.FREQUENT_GENES else "no" for gene in genes]
    return pd.DataFrame({"Gene": genes, "In the paper's set": in_paper} | shares)
