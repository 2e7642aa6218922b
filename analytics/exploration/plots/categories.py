"""A category's rates in each group."""

from functools import partial

import numpy as np
import pandas as pd

from oncohort.analytics.charts.relations import rate_chart, share_chart
from oncohort.analytics.exploration.plots.plotted import (
    NOTHING_TO_TEST,
    PlotResult,
    Plotted,
    compared_by,
    once,
)
from oncohort.analytics.exploration.result import ESTIMATE_COLUMNS
from oncohort.analytics.stats.group_tests import compare_counts
from oncohort.analytics.stats.metrics import wilson_interval
from oncohort.analytics.text.wording import mid_sentence, small_p, with_interval
from oncohort.analytics.variables.reading import Reading


def rates(plotted: Plotted, groups: Reading, category: Reading) -> PlotResult:
    """Of two levels, the rate of the one that is not the reference. Of more, the share of each."""
    shape = len(groups.levels), len(category.levels)
    codes = [plotted.values(each).cat.codes.to_numpy(dtype=np.intp) for each in (groups, category)]
    cells = np.bincount(np.ravel_multi_index(codes, shape), minlength=shape[0] * shape[1]).reshape(shape)
    test, is_yes_or_no = compare_counts(cells), shape[1] == 2
    yes = category.as_term().cat.categories[-1]
    table = pd.DataFrame(
        [
            (group, level, cells[row, column], cells[row].sum())
            for row, group in enumerate(groups.levels)
            for column, level in enumerate(category.levels)
            if cells[row].any() and (level == yes if is_yes_or_no else cells[:, column].any())
        ],
        columns=["group", "level", "n_level", "n"],
    )
    share = table["n_level"] / table["n"]
    lower, upper = wilson_interval(share, table["n"])
    term = table["group"] if is_yes_or_no else table["group"] + ": " + table["level"]
    table = table.assign(
        term=term, estimate=share, lower=lower, upper=upper, p_value=test.p if test else np.nan
    )
    rate = category.title if yes == "Yes" or not is_yes_or_no else f"{category.title}: {yes}"
    figures = table[["estimate", "lower", "upper"]].to_numpy()
    worded = {
        "Group": term,
        "Persons": table["n"],
        rate: table["n_level"],
        "Rate (95% CI)": [with_interval(*row, form=".1%") for row in figures],
        **({"p": once(small_p(test.p), len(table))} if test else {}),
    }
    return plotted.result(
        "rates",
        f"{category.title} by {mid_sentence(groups.title)}" if groups.title else category.title,
        table=table[[*ESTIMATE_COLUMNS, "group", "level", "n_level"]],
        worded=pd.DataFrame(worded),
        draw=partial(rate_chart if is_yes_or_no else share_chart, table, groups.title, rate),
        methods=[
            f"Rates of {mid_sentence(category.title)} are among those whose value is "
            "known, with Wilson's 95% intervals.",
            compared_by(test),
        ],
        test=test,
        warnings=[NOTHING_TO_TEST] if groups.title and not test else [],
    )
