"""`predict` for a model of rules: new samples' expression, typed or in a file with a row per sample."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.patient.labels import RESEARCH_ONLY
from oncohort.analytics.rules.rule_set import RuleSet
from oncohort.analytics.storage.model_versions import StoredVersion
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.expression import read_values
from oncohort.orchestration.formats.sheets import LooseTable, sheets
from oncohort.orchestration.runtime.console import say, warn


def rule_predictions(stored: StoredVersion, findings: list[str], file: Path | None) -> pd.DataFrame:
    """The `probability` of the model's positive class, and the rule that gave it."""
    rules, positive = RuleSet.from_dict(stored.content["rules"]), stored.content["positive"]
    genes = [parent.name for parent in rules.parents]
    given = _from_file(file, genes) if file else _from_findings(findings, genes)
    values = given.reindex(columns=genes)
    for gene, n_unknown in values.isna().sum().loc[lambda counts: counts > 0].items():
        warn(f"{gene} is unknown for {n_unknown:,} of {len(values):,}, and is summed out.")
    bins = rules.bins(values.to_numpy(float).T)
    rows = rules.describe(bins)[["predicted", "conditions", "n_supporting", "n_contradicting"]]
    rows.insert(0, "probability", rules.probabilities(bins)[:, list(rules.classes).index(positive)])
    if file:
        rows.insert(0, "sample_id", values.index)
    study = stored.info.training_studies[0] + " (simulated)" * stored.info.is_simulated
    say(f"The probability of {positive}, for values on the scale of {study}. {RESEARCH_ONLY}")
    return rows


def _from_findings(findings: list[str], genes: list[str]) -> pd.DataFrame:
    by_key, values = {column_key(gene): gene for gene in genes}, {}
    for finding in findings:
        name, _, text = finding.partition("=")
        if not (gene := by_key.get(column_key(name))):
            hint = did_you_mean(name, genes) or f" They use: {', '.join(genes) or 'no gene'}."
            raise OncohortError(f"The rules do not use '{name}'.{hint}")
        values[gene] = float(pd.to_numeric(text, errors="coerce"))
        if not math.isfinite(values[gene]):
            raise OncohortError(f"'{finding}' needs a number, as in {gene}=8.5.")
    return pd.DataFrame([values], index=[0])


def _from_file(file: Path, genes: list[str]) -> pd.DataFrame:
    keys = set(map(column_key, genes))
    name, lines = next(sheets(file))
    table = LooseTable(
        f"{file} {name}".strip(),
        lines,
        lambda cells, _: sum(column_key(cell) in keys for cell in cells[1:]),
        f"header with the sample's ID and then any of {', '.join(genes)}",
    )
    positions = {gene: at for gene in genes if (at := table.position(gene))}
    matrix = read_values(table, 0, list(positions.values()))
    if not np.isfinite(matrix.values).any():
        raise OncohortError(f"{file} has no numbers under {', '.join(positions)}. It needs a row per sample.")
    return pd.DataFrame(matrix.values, matrix.features, list(positions))
