"""A workspace that refreshes in seconds: two tables, and a model that learns from one of them."""

import pandas as pd

from oncohort.analytics import connect
from oncohort.orchestration.assets.history import open_history
from oncohort.orchestration.contracts.tables import column_names, mart_docs
from oncohort.orchestration.curation.inputs import write_scores
from oncohort.orchestration.models.output import table_file
from oncohort.orchestration.settings.file import create_settings, load_settings, save_entry, save_study
from oncohort.orchestration.settings.schema import BUILT_IN_MODELS
from tests.support.studies import curation_of

CALLS = "Tumor_Sample_Barcode\tHugo_Symbol\tVariant_Classification\np1\tTP53\tMissense_Mutation\n"


def write_table(workspace, n_patients, name="ours"):
    rows = "".join(f"p{n},{40 + n % 40},melanoma,{n % 3 == 0}\n" for n in range(n_patients))
    (workspace.root / f"{name}.csv").write_text("Patient,Age,Cancer type,Responder\n" + rows)


def set_up(workspace):
    create_settings(workspace)
    for name in BUILT_IN_MODELS.keys() - {"somatic"}:
        save_entry(workspace, "models", name, {"enabled": False})
    write_table(workspace, 40)
    (workspace.root / "ours.maf").write_text(CALLS)
    entry = {
        "source": "table",
        "path": "ours.csv",
        "maf": "ours.maf",
        "panel": "exome",
        "immunotherapy": True,
    }
    save_study(workspace, "ours", entry)
    (workspace.root / "other.csv").write_text(
        "Patient,Age,Cancer type\nSECRET-1,61,glioma\nSECRET-2,62,glioma\n"
    )
    (workspace.root / "other.tsv").write_text("Gene\tSECRET-1\tSECRET-2\nEGFR\t1.5\t2.5\n")
    save_study(workspace, "other+1", {"source": "table", "path": "other.csv", "expression": "other.tsv"})
    model = {"kind": "naive_bayes", "cancer_type": "melanoma", "outcome": "objective_response"}
    save_entry(workspace, "models", "ours", model | {"features": ["age_under_65"], "against_lightgbm": False})


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def query(workspace, sql):
    with connect(workspace.root) as connection:
        return connection.sql(sql).fetchall()


def last_materialized(workspace):
    """The assets of the last run that had something to build, with their metadata."""
    with open_history(workspace) as instance:
        run = instance.get_runs(limit=1)[0]
        events = [entry.asset_materialization for entry in instance.all_logs(run.run_id)]
    return {
        event.asset_key.to_user_string(): {name: each.value for name, each in event.metadata.items()}
        for event in events
        if event and event.metadata["was_stale"].value
    }


def assert_equals_a_build_from_nothing(workspace):
    curation = curation_of(workspace, load_settings(workspace))
    scores = table_file(workspace, "somatic", "somatic_scores")
    if scores.exists() and "somatic" in load_settings(workspace).enabled_models:
        write_scores(curation.connection, pd.read_parquet(scores))
    with connect(workspace.root) as published:
        for mart in mart_docs():
            digest = f"select count(*), sum(hash({', '.join(column_names(mart))})) from "
            expected = curation.connection.sql(digest + curation.ref(mart["name"])).fetchall()
            assert published.sql(digest + mart["name"]).fetchall() == expected, mart["name"]
