import json

import pandas as pd
import pytest

from oncohort.analytics.rules import BayesianRuleClassifier, EBDiscretizer

TABLES = {
    "GSE19804_5genes": "data/expression/GSE19804_5genes.tsv",
    "Singh2002": "data/expression/Singh2002_prostate.tsv.gz",
    "SYNTHETIC_paper_design": "reference/brl/SYNTHETIC_paper_design/SYNTHETIC_input.tsv.gz",
}


def read_table(shared, name):
    X = pd.read_csv(shared / TABLES[name], sep="\t", index_col=0)
    return X, X.pop("@Class")


def read_cuts(shared, name):
    def numbers(text):
        return [float(cut) for cut in text.split(";") if cut]

    file = next((shared / "reference" / "brl" / name).glob("ebd_cuts*"), None)
    converters = {"jar_cuts": numbers, "optimal_cuts": numbers}
    return file and pd.read_csv(file, sep="\t", index_col=0, converters=converters).to_dict()


@pytest.mark.parametrize("name", ["GSE19804_5genes", "Singh2002"])
def test_cuts_and_scores_are_the_optimum(shared, name):
    model, reference = EBDiscretizer().fit(*read_table(shared, name)), read_cuts(shared, name)
    for gene, cuts in reference["optimal_cuts"].items():
        assert model.cuts_[gene] == pytest.approx(cuts), gene
    assert model.scores_.to_dict() == pytest.approx(reference["best_ln_score"], abs=1e-7)


@pytest.mark.parametrize("name", TABLES)
def test_on_their_cuts_the_models_are_theirs(shared, name):
    (X, y), cuts = read_table(shared, name), read_cuts(shared, name)
    files = sorted((shared / "reference" / "brl" / name).glob("model_*.json"))
    assert files
    for theirs in (json.loads(file.read_text()) for file in files):
        model = BayesianRuleClassifier(
            theirs["positive_edge"],
            X.columns.drop("R1000") if theirs["negative_edges"] else None,
            prior_weight=theirs["prior_lambda"],
            cuts=cuts and cuts["jar_cuts"],
        ).fit(X, y)
        assert model.parents_ == theirs["parents"]
        assert model.log_score_ == pytest.approx(
            theirs["steps"][-1]["ln_bdeu"] + theirs["steps"][-1]["ln_prior"]
        )


def test_figure_6(shared):
    cuts = read_cuts(shared, "GSE19804_5genes")["jar_cuts"]
    model = BayesianRuleClassifier(["EGFR"], prior_weight=8, cuts=cuts)
    assert model.fit(*read_table(shared, "GSE19804_5genes")).parents_ == ["EFNA4", "KLRG2", "EGFR", "C2CD6"]
    assert model.rules_.loc[1, ["predicted", "n_supporting", "n_contradicting"]].tolist() == [
        "Control",
        38,
        0,
    ]
