"""Exposures beside SigProfilerAssignment's, for the same counts and signatures.

    python -m benchmarks.agreement.signatures WORKSPACE FOLDER --peer PATH/TO/SigProfilerAssignment

The peer is slow, and belongs in an environment of its own. Its answer is kept in the folder, and used again
for the same input.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

from oncohort.analytics import explore
from oncohort.analytics.variables.persons import EVERYONE, cohort_persons
from oncohort.analytics.variables.scores.mutational import context_counts, fit_exposures, read_catalog

_ANSWER = "peer/Assignment_Solution/Activities/Assignment_Solution_Activities.txt"


def peer_shares(peer: str, folder: Path, counts: pd.DataFrame, signatures: pd.DataFrame) -> pd.DataFrame:
    folder.mkdir(parents=True, exist_ok=True)
    inputs = {
        folder / "counts.tsv": counts.T.astype(int).to_csv(sep="\t", index_label="MutationType"),
        folder / "signatures.tsv": signatures.sort_index(axis=1).to_csv(sep="\t", index_label="Type"),
    }
    for file, text in inputs.items():
        if not file.exists() or file.read_text() != text:
            (folder / _ANSWER).unlink(missing_ok=True)
            file.write_text(text)
    if not (folder / _ANSWER).exists():
        options = (
            "--signature_database signatures.tsv --make_plots false --export_probabilities false --cpu 1"
        )
        subprocess.run([peer, "cosmic_fit", "counts.tsv", "peer", *options.split()], cwd=folder, check=True)
    activities = pd.read_csv(folder / _ANSWER, sep="\t", index_col=0)
    return activities.div(activities.sum(axis=1), axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", default="SigProfilerAssignment")
    parser.add_argument("--samples", type=int, default=40, help="Evenly spaced in the order of their IDs.")
    arguments = parser.parse_args()

    connection = explore(arguments.workspace).connection
    records = cohort_persons(connection, EVERYONE).records.dropna(subset="sample_id")
    records, catalog = records.set_index("sample_id", drop=False).sort_index(), read_catalog(connection)
    fitted = fit_exposures(connection, records, catalog).shares.dropna()
    ours = fitted.iloc[np.linspace(0, len(fitted) - 1, min(arguments.samples, len(fitted))).astype(int)]
    counts, _ = context_counts(connection, records, catalog.contexts)
    signatures = pd.DataFrame(catalog.matrix, list(catalog.contexts), list(catalog.names))
    theirs = peer_shares(arguments.peer, arguments.folder, counts.loc[ours.index], signatures)
    theirs = theirs.reindex_like(ours)

    moved = (ours - theirs).abs().sum(axis=1) / 2
    print(f"{len(ours)} of {len(fitted)} samples, {catalog.version}")
    print(f"Calls given to another signature: median {moved.median():.1%}, at most {moved.max():.1%}")
    print(f"The same signatures at 5% or more: {((ours >= 0.05) == (theirs >= 0.05)).all(axis=1).sum()}")
    for name in theirs.mean().nlargest(4).index:
        print(f"{name}: the shares differ by at most {(ours - theirs)[name].abs().max():.3f}")


if __name__ == "__main__":
    main()
