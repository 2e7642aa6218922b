from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup

from oncohort.analytics import connect
from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.immunotherapy.patients import load_patients
from oncohort.analytics.reports.immunotherapy.section import immunotherapy_section, paper
from oncohort.analytics.reports.immunotherapy.trials import run_trial
from tests.support.cli import in_process, oncohort, one_error


def patients_of(workspace):
    with connect(workspace.root) as connection:
        return load_patients(connection)


def test_the_demo_fills_every_table_and_figure_and_is_called_simulated(demo_workspace):
    document = Document("Papers")
    with connect(demo_workspace.root) as connection:
        immunotherapy_section(document, connection, n_splits=2)
    page = BeautifulSoup(document.html(), "html.parser")
    assert len(page("table")) == 10
    assert ["Simulated data" in figure.text for figure in page("figure")] == [True] * 6
    assert "0.823" in page.text
    assert "The paper's variant classes differ from ours" in page.text
    assert not any("nan" in cell.text.split() for cell in page("td"))


def test_without_the_data_the_report_says_what_to_add(empty_workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(empty_workspace.root))
    assert "no folder" in one_error(oncohort(empty_workspace, "reproduce", "--output", tmp_path / "a" / "b"))
    in_process("reproduce", "--output", tmp_path / "papers.html")
    assert f"oncohort add cbioportal {paper.RIZVI}" in (tmp_path / "papers.html").read_text()


def test_shuffled_outcomes_are_learned_by_heart_and_not_predicted(demo_workspace):
    patients, aucs = patients_of(demo_workspace), []
    for seed in range(10):
        shuffled = np.random.default_rng(seed).permutation(patients.benefit)
        mixed = replace(patients, records=patients.records.assign(durable_benefit=shuffled))
        aucs.append(run_trial(mixed, "TAN", "frequency", 2).aucs.mean())
    training, test = np.mean(aucs, axis=0)
    assert training > 0.6
    assert test == pytest.approx(0.5, abs=0.04)


def test_the_real_patients_are_the_references_and_never_on_two_sides(real_workspace):
    patients = patients_of(real_workspace)
    assert len(patients.records) == 285
    groups = patients.records["split_group"].to_numpy()
    assert len(set(groups)) < 285
    for split in run_trial(patients, "NB", "evidence", 5, paper.HELLMANN).splits:
        assert len(split) == 3
        sides = [set(groups[rows]) for rows in split.values()]
        assert sum(map(len, sides)) == len(set.union(*sides))
