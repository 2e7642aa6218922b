"""The paper's networks: how strong their edges are, and what they infer from little evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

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
_METHODS = ["bootstrap", "random_starts"]


@dataclass(frozen=True, eq=False)
class _Networks:
    """What is learned from all patients with one gene set. Strengths are by method, then by edge."""

    frame: pd.DataFrame
    in_tan: set[Edge]
    never_profiled: set[str]
    strengths: dict[str, dict[Edge, float]]
    #: The strengths with unprofiled genes as wild type.
    as_wild_type: dict[str, dict[Edge, float]]

    @classmethod
    def learn(cls, patients: Patients, genes: Sequence[str]) -> Self:
        features = patients.features(genes)
        frame = features.join(patients.benefit)
        filled = patients.unprofiled_as_wild_type().features(genes).join(patients.benefit)
        arcs = TreeAugmentedNB().fit(features, patients.benefit).arcs_
        return cls(
            frame,
            in_tan={*map(Edge, arcs), *(Edge([paper.BENEFIT, feature]) for feature in features.columns)},
            never_profiled=set(features.columns[features.isna().all()]),
            strengths={method: _strengths(frame, method) for method in _METHODS},
            as_wild_type={method: _strengths(filled, method) for method in _METHODS},
        )

    def can_test(self, edge: Edge) -> bool:
        return not edge & self.never_profiled


def describe_edges(document: Document, patients: Patients) -> None:
    document.heading("Edge strengths", 3)
    document.paragraph(
        "An edge's strength is the share of 500 hill-climbing networks (BIC) that have it, learned from "
        "bootstrap resamples or from random starts, which the paper calls MCMC. The tables list the paper's "
        f"edges, and any other above {STRONG} here. They use the paper's own genes and all patients."
    )
    networks = {gene_set: _Networks.learn(patients, genes) for gene_set, genes in NAMED_GENES.items()}
    document.paragraph(_replication(networks))
    for number, (gene_set, learned) in enumerate(networks.items(), start=1):
        rows = [row for method in _METHODS for row in _edge_rows(learned, gene_set, method)]
        document.table(pd.DataFrame(rows), f"As the paper's Table {number}: {gene_set} genes")
        nodes = [name for name in learned.frame.columns if name not in learned.never_profiled]
        drawn = [
            _kinds(learned.strengths[method], learned.in_tan).assign(method=plain(method))
            for method in _METHODS
        ]
        document.chart(
            graph_chart(nodes, pd.concat(drawn), f"The TAN of the {gene_set} genes", patients.is_simulated),
            "As the paper's Figures 2 and 3. The TAN also joins benefit to every node. One hill climb on all "
            f"patients joins it to {', '.join(_neighbours_of_benefit(learned.frame)) or 'none'}.",
        )


def _replication(networks: dict[str, _Networks]) -> str:
    """How many of the rows of the paper's Tables 1 and 2 are strong here too."""
    listed = [
        (networks[gene_set], method, Edge([a, b]))
        for (gene_set, method), edges in paper.EDGES.items()
        for a, b, *_ in edges
    ]
    testable = [(learned, method, edge) for learned, method, edge in listed if learned.can_test(edge)]
    n_strong = sum(learned.strengths[method][edge] > STRONG for learned, method, edge in testable)
    n_as_wild_type = sum(learned.as_wild_type[method][edge] > STRONG for learned, method, edge in testable)
    text = (
        f"Of the paper's {len(testable)} strong edges that can be tested here, {n_strong} replicate, with a "
        f"strength over {STRONG}; with unprofiled genes as wild type, {n_as_wild_type} do. "
        "An edge counts once for each gene set and method under which the paper lists it."
    )
    if absent := sorted({gene for learned in networks.values() for gene in learned.never_profiled}):
        text += (
            f" The other {len(listed) - len(testable)} need what is known for no patient here: "
            f"{', '.join(absent)}."
        )
    return text


def _edge_rows(learned: _Networks, gene_set: str, method: str) -> Iterator[dict[str, str]]:
    ours = learned.strengths[method]
    published = {Edge([a, b]): rest for a, b, *rest in paper.EDGES[gene_set, method]}
    for edge in dict.fromkeys([*published, *(edge for edge, strength in ours.items() if strength > STRONG)]):
        row = {"Method": plain(method), "Edge": " and ".join(sorted(edge)), "Paper": "not listed"}
        if edge in published:
            row["Paper"] = f"{published[edge][0]:.3f}"
        row["In its TAN"] = _YES_NO[bool(published[edge][1])] if edge in published else ""
        row["Ours"] = f"{ours[edge]:.3f}" if learned.can_test(edge) else "not profiled"
        if learned.can_test(edge):
            row["In our TAN"] = _YES_NO[edge in learned.in_tan]
            row["Ours, unprofiled as wild type"] = f"{learned.as_wild_type[method][edge]:.3f}"
        yield row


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
