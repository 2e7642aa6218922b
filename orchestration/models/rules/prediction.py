"""`predict` for a model of rules: new samples' expression, typed or in a file with a row per sample."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.patient.labels import RESEARCH_ONLY
from oncohort.analytics.models.rules.learner import RuleLearner
from oncohort.analytics.storage.model_versions import StoredVersion
from oncohort.analytics.text.wording import some_of
from oncohort.orchestration.contracts.vocabulary import column_key
from oncohort.orchestration.formats.expression import read_values
from oncohort.orchestration.formats.numbers import UnreadNumbers
from oncohort.orchestration.formats.sheets import fitting_sheets
from oncohort.orchestration.formats.totals import is_total
from oncohort.orchestration.models.prediction import Prediction, Request
from oncohort.orchestration.sources.adding import pairs, set_once

_ID = "sample_id"


def predict_samples(stored: StoredVersion, request: Request) -> Prediction:
    """The `probability` of the positive class and the rule that gave it, or each gene's part in that."""
    unsupported = {
        "--value": request.values,
        "--pattern": request.patterns,
        "--date-order": request.date_order,
        "--cancer-type": request.cancer_type,
        "--findings": request.findings_file,
    }
    for option, given in unsupported.items():
        if given:
            raise OncohortError(f"{stored.info.name} reads only numbers, so {option} does not apply to it.")
    learner = RuleLearner.from_stored(stored.content)
    columns = _columns(learner.genes, request.maps)
    if request.file:
        values, notes = _from_file(request.file, request.sheet, columns)
    else:
        values, notes = _from_findings(request.findings, columns), []
    sample_ids, values = values.index, values.reindex(columns=learner.genes).reset_index(drop=True)
    rows = _contributions(learner, values) if request.explain else _probabilities(learner, values)
    if request.file:
        rows.insert(0, _ID, sample_ids[rows.index])

    warnings = [
        f"{gene} is unknown for {n_unknown:,} of {len(values):,}, and is summed out."
        for gene, n_unknown in values.isna().sum().items()
        if n_unknown
    ]
    study = stored.info.training_studies[0] + (" (simulated)" if stored.info.is_simulated else "")
    notes.append(
        f"The probability of {learner.positive}, for values on the scale of {study}. {RESEARCH_ONLY}"
    )
    return Prediction(rows, warnings, notes)


def _probabilities(learner: RuleLearner, values: pd.DataFrame) -> pd.DataFrame:
    rules = learner.rules.describe(learner.bins(values)).assign(probability=learner.probability(values))
    return rules[["probability", "predicted", "conditions", "n_supporting", "n_contradicting"]]


def _contributions(learner: RuleLearner, values: pd.DataFrame) -> pd.DataFrame:
    """A row for each known gene of each sample, the largest contribution first."""
    rows = pd.DataFrame({"value": values.stack(), "contribution": learner.contributions(values).stack()})
    rows = rows.dropna().rename_axis([None, "feature"]).reset_index("feature")
    return rows.sort_values("contribution", key=np.abs, ascending=False, kind="stable").sort_index(
        kind="stable"
    )


def _columns(genes: list[str], maps: list[str] | None) -> dict[str, str]:
    """By gene, the name that the user has for it. The samples' ID is there too, if --map names its column."""
    columns, targets = {gene: gene for gene in genes}, {column_key(name): name for name in [*genes, _ID]}
    mapped: dict[str, str] = {}
    for option in maps or []:
        ((column, name),) = pairs([option], "COLUMN=GENE", at_last=True).items()
        if column_key(name) not in targets:
            raise _not_used(name, genes)
        set_once(mapped, targets[column_key(name)], column, "--map")
    return columns | mapped


def _from_findings(findings: dict[str, str], columns: dict[str, str]) -> pd.DataFrame:
    genes, values = {column_key(column): gene for gene, column in columns.items() if gene != _ID}, {}
    for name, text in findings.items():
        if not (gene := genes.get(column_key(name))):
            raise _not_used(name, [columns[gene] for gene in genes.values()])
        values[gene] = float(pd.to_numeric(text, errors="coerce"))
        if not math.isfinite(values[gene]):
            raise OncohortError(f"'{name}={text}' needs a number, as in {name}=8.5.")
    return pd.DataFrame([values], index=[0])


def _from_file(file: Path, sheet: str | None, columns: dict[str, str]) -> tuple[pd.DataFrame, list[str]]:
    """The values by sample and gene, and notes on what was left out."""
    keys, first = set(map(column_key, columns.values())), 0 if _ID in columns else 1
    (name, table), *others = fitting_sheets(
        file,
        sheet,
        lambda cells, _: sum(column_key(cell) in keys for cell in cells[first:]),
        f"header with the sample's ID and then any of {', '.join(columns.values())}",
    ).items()
    positions, absent = {}, []
    for gene, column in columns.items():
        if (at := table.position(column)) is not None and at >= first:
            positions[gene] = at
        elif column != gene or gene == _ID:
            absent.append(gene)
    if absent:
        lacking = ", and no ".join(f"'{columns[gene]}' for {gene}" for gene in absent)
        hints = "".join(did_you_mean(columns[gene], table.columns) for gene in absent)
        raise OncohortError(f"{table.name} has no column {lacking}.{hints}")
    unread = UnreadNumbers(table.name)
    matrix = read_values(table, positions.pop(_ID, 0), list(positions.values()), unread)
    if not np.isfinite(matrix.values).any():
        raise OncohortError(f"{file} has no numbers under the rules' genes. It needs a row per sample.")
    notes = [f"Of {file.name}, only the sheet {name} is read. --sheet chooses another."] if others else []
    if sentence := unread.sentence():
        notes.append(sentence)
    values = pd.DataFrame(matrix.values, matrix.features, list(positions))
    if totals := list(filter(is_total, matrix.features)):
        notes.append(f"Rows of totals are left out ({some_of(totals)}).")
    return values.drop(totals), notes


def _not_used(name: str, genes: list[str]) -> OncohortError:
    hint = did_you_mean(name, genes) or f" They use: {', '.join(genes) or 'no gene'}."
    return OncohortError(f"The rules do not use '{name}'.{hint}")
