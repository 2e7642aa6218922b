"""How well one or more numbers tell the two levels of an outcome apart."""

from functools import partial

import numpy as np
import pandas as pd

from oncohort.analytics.charts.roc import marker_roc_chart
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.plots.plotted import PlotResult, Plotted
from oncohort.analytics.exploration.result import ESTIMATE_COLUMNS
from oncohort.analytics.stats.group_tests import Test, compare_areas, compare_ranks
from oncohort.analytics.stats.metrics import auc
from oncohort.analytics.text.wording import mid_sentence, small_p, some_of, with_interval
from oncohort.analytics.variables.reading import Reading

MIN_PER_SIDE, MIN_FOR_INTERVAL = 2, 10


def roc(plotted: Plotted, outcome: Reading, markers: list[Reading]) -> PlotResult:
    levels = outcome.as_term().loc[plotted.persons.records.index].cat.remove_unused_categories()
    sizes = levels.value_counts(sort=False)
    if len(sizes) != 2 or sizes.min() < MIN_PER_SIDE:
        raise OncohortError(
            f"An ROC curve needs two levels with {MIN_PER_SIDE} or more persons in each, and "
            f"{mid_sentence(outcome.title)} has {some_of(f'{level} ({n:,})' for level, n in sizes.items())}."
        )
    (no, yes), is_yes = sizes.index, (levels.cat.codes == 1).to_numpy()
    scores = {each.title: plotted.values(each).to_numpy(dtype=float) for each in markers}
    first, rows = next(iter(scores.values())), []
    for name, score in scores.items():
        if (test := compare_ranks([score[is_yes], score[~is_yes]])) is None:
            raise OncohortError(f"Everyone here has the same {mid_sentence(name)}, so it has no ROC curve.")
        against_first = np.nan if score is first else compare_areas(is_yes, score, first)
        rows.append((name, *auc(is_yes, score), test.p, len(score), is_yes.sum(), against_first))
    table = pd.DataFrame(rows, columns=[*ESTIMATE_COLUMNS, "n_events", "p_against_first"])
    areas = [with_interval(*row) for row in table[["estimate", "lower", "upper"]].to_numpy()]
    worded = {
        "Marker": table["term"],
        "Persons": table["n"],
        "AUC (95% CI)": areas,
        "p": table["p_value"].map(small_p),
    }
    is_single = len(scores) == 1
    if not is_single:
        worded["p against the first"] = table["p_against_first"].map(small_p)
    curves = {f"{name}: AUC {area}": score for (name, score), area in zip(scores.items(), areas, strict=True)}
    warnings = [
        f"Lower values of {mid_sentence(name)} go with '{yes}', so its AUC is under 0.5."
        for name in table["term"][table["estimate"] < 0.5]
    ]
    if sizes.min() < MIN_FOR_INTERVAL or (table["lower"] == table["upper"]).any():
        warnings.append(
            f"With under {MIN_FOR_INTERVAL} persons on a side, or no overlap, an interval is too narrow."
        )
    return plotted.result(
        "roc",
        f"ROC curve for {mid_sentence(outcome.title)}{'' if yes == 'Yes' else f': {yes}'}",
        table=table.drop(columns="p_against_first") if is_single else table,
        worded=pd.DataFrame(worded),
        draw=partial(marker_roc_chart, is_yes, curves),
        methods=[
            "The area under the ROC curve takes higher values to predict "
            f"{mid_sentence(outcome.title)} ({yes} against {no}). "
            "It has DeLong's 95% interval, and the p-value of the Wilcoxon rank-sum test.",
            None
            if is_single
            else "Each marker was set against the first by DeLong's test, on the same persons.",
        ],
        test=Test("Wilcoxon rank-sum", rows[0][4]) if is_single else None,
        warnings=warnings,
    )
