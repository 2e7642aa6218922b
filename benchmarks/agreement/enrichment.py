"""How often gene sets are found when the groups are drawn at random, so that there is nothing to find.

python -m benchmarks.agreement.enrichment WORKSPACE STUDY
"""

import argparse

import numpy as np
import pandas as pd

from oncohort.analytics import explore
from oncohort.analytics.comparison import expression_differences, form_groups
from oncohort.analytics.comparison.gene_sets import gene_set_enrichment
from oncohort.analytics.variables.scores.gene_sets import choose_gene_sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("study")
    parser.add_argument("--draws", type=int, default=20)
    arguments = parser.parse_args()

    study = explore(arguments.workspace).where(study_id=arguments.study)
    connection, persons = study.connection, study.frame(["study_id"]).table.index
    sets, random, rows = choose_gene_sets(connection, "hallmarks"), np.random.default_rng(0), []
    for _ in range(arguments.draws):
        sides = pd.Series(random.permutation(len(persons)) % 2 == 0, persons, name="Drawn")
        groups = form_groups(connection, study.variable(sides), cohort=study.cohort)
        contrast = expression_differences(connection, groups, moderated=True)
        for correlation in (None, 0.01, 0):
            tests = gene_set_enrichment(connection, contrast, sets, correlation=correlation)
            rows.append((str(correlation), (tests["p"] < 0.05).mean(), (tests["q"] < 0.05).any()))
    table = pd.DataFrame(rows, columns=["correlation", "sets with p < 0.05", "draws with any q < 0.05"])
    print(table.groupby("correlation").mean().round(3))


if __name__ == "__main__":
    main()
