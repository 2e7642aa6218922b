"""The paper's networks: how strong their edges are, and what they infer from little evidence."""

import pandas as pd

from oncohort.analytics.charts.network import STRONG
from oncohort.analytics.networks import TreeAugmentedNB
from oncohort.analytics.networks.search import hill_climb
from oncohort.analytics.networks.strengths import edge_strengths
from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.immunotherapy import paper
from oncohort.analytics.reports.immunotherapy.charts import EDGE_KINDS, graph_chart
from oncohort.analytics.reports.immunotherapy.patients import NAMED_GENES, Patients
from oncohort.analytics.text.wording import plain, with_interval

Edge = frozenset[str]
_YES_NO = {True: "yes", False: "no"}


def describe_edges(document: Document, patients: Patients) -> None:
    document.heading("Edge strengths", 3)
    document.paragraph(
        "An edge's strength is the share of 500 hill-climbing networks (BIC) that have it, learned from "
        "bootstrap resamples or from random starts, which the paper calls MCMC. The tables list the paper's "
        f"edges, and any other above {STRONG} here. They use the paper's own genes and all patients."
    )
    for number, (gene_set, genes) in enumerate(NAMED_GENES.items(), start=1):
        features = patients.features(genes)
        frames = [
            each.features(genes).join(each.benefit) for each in (patients, patients.unprofiled_as_wild_type())
        ]
        in_tan = set(map(Edge, TreeAugmentedNB().fit(features, patients.benefit).arcs_))
        in_tan |= {Edge([paper.BENEFIT, feature]) for feature in features.columns}
        never_profiled = set(features.columns[features.isna().all()])
        rows, drawn = [], []
        for method in ["bootstrap", "random_starts"]:
            ours, as_wild_type = (_strengths(frame, method) for frame in frames)
            strong = [edge for edge, strength in ours.items() if strength > STRONG]
            published = {Edge([a, b]): rest for a, b, *rest in paper.EDGES[gene_set, method]}
            for edge in dict.fromkeys([*published, *strong]):
                row = {"Method": plain(method), "Edge": " and ".join(sorted(edge)), "Paper": "not listed"}
                if edge in published:
                    row["Paper"] = f"{published[edge][0]:.3f}"
                row["In its TAN"] = _YES_NO[bool(published[edge][1])] if edge in published else ""
                row["Ours"] = "not profiled" if edge & never_profiled else f"{ours[edge]:.3f}"
                if not edge & never_profiled:
                    row["In our TAN"] = _YES_NO[edge in in_tan]
                    row["Ours, unprofiled as wild type"] = f"{as_wild_type[edge]:.3f}"
                rows.append(row)
            drawn.append(_kinds(ours, in_tan).assign(method=plain(method)))
        document.table(pd.DataFrame(rows), f"As the paper's Table {number}: {gene_set} genes")
        nodes = [name for name in frames[0].columns if name not in never_profiled]
        document.chart(
            graph_chart(nodes, pd.concat(drawn), f"The TAN of the {gene_set} genes", patients.is_simulated),
            "As the paper's Figures 2 and 3. The TAN also joins benefit to every node. One hill climb on all "
            f"patients joins it to {', '.join(_neighbours_of_benefit(frames[0])) or 'none'}.",
        )


def describe_queries(document: Document, patients: Patients) -> None:
    document.heading("Inference from little evidence", 3)
    model = TreeAugmentedNB().fit(patients.features(paper.FREQUENT_GENES), patients.benefit)
    findings, published = zip(*paper.QUERIES.values(), strict=True)
    evidence = pd.DataFrame(list(findings))
    ours = model.credible_interval(evidence).assign(value=model.predict_proba(evidence)[:, 1])
    rows = {
        "Known": list(paper.QUERIES),
        "Paper": published,
        "Ours (95% credible interval)": [
            with_interval(*row) for row in ours[["value", "lower", "upper"]].to_numpy()
        ],
    }
    document.table(
        pd.DataFrame(rows), "The probability of benefit, by the TAN of the paper's frequency genes"
    )
    unknowns = model.posteriors(evidence[:1]).query("state == 1").set_index("node")["probability"]
    document.table(
        unknowns.map("{:.2f}".format).to_frame().T,
        f"As the paper's Figure 5, but exact: each unknown's probability, with {next(iter(paper.QUERIES))}",
    )


def _strengths(frame: pd.DataFrame, method: str) -> dict[Edge, float]:
    return {Edge([a, b]): strength for a, b, strength in edge_strengths(frame, method).to_numpy()}


def _kinds(strengths: dict[Edge, float], in_tan: set[Edge]) -> pd.DataFrame:
    both, only_strong, only_tan = EDGE_KINDS
    rows = []
    for edge, strength in strengths.items():
        if strength > STRONG:
            rows.append((*sorted(edge), both if edge in in_tan else only_strong))
        elif edge in in_tan and paper.BENEFIT not in edge:
            rows.append((*sorted(edge), only_tan))
    return pd.DataFrame(rows, columns=["a", "b", "kind"])


def _neighbours_of_benefit(frame: pd.DataFrame) -> list[str]:
    return sorted(
        {node for arc in hill_climb(frame) if paper.BENEFIT in arc for node in arc} - {paper.BENEFIT}
    )
