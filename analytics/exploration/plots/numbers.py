"""Numbers in each group, as boxes or a heatmap, and one number against another."""

from functools import partial

import numpy as np
import pandas as pd

from oncohort.analytics.charts.heatmap import heatmap_chart
from oncohort.analytics.charts.relations import box_chart, scatter_chart
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.plots.plotted import (
    NOTHING_TO_TEST,
    PlotResult,
    Plotted,
    compared_by,
    once,
    with_unit,
)
from oncohort.analytics.exploration.result import ESTIMATE_COLUMNS
from oncohort.analytics.stats.group_tests import Test, compare_pairs, compare_ranks, correlation, median
from oncohort.analytics.stats.multiple_tests import q_values
from oncohort.analytics.text.wording import mid_sentence, p_value, small_p, some_of, with_interval
from oncohort.analytics.variables.reading import Reading

MIN_FOR_CORRELATION = 4
_MEDIAN_COLUMNS = [*ESTIMATE_COLUMNS, "first_quartile", "third_quartile"]


def boxes(plotted: Plotted, groups: Reading, numbers: Reading, log: bool | None) -> PlotResult:
    samples = plotted.by_group(groups, numbers)
    table, test = _medians(plotted, samples)
    worded = {
        "Group": table["term"],
        "Persons": table["n"],
        "Median (IQR)": _with_quartiles(table),
        **({"p": once(small_p(test.p), len(table))} if test else {}),
    }
    return plotted.result(
        "boxes",
        f"{numbers.title} by {mid_sentence(groups.title)}" if groups.title else numbers.title,
        table=table,
        worded=pd.DataFrame(worded),
        draw=partial(
            box_chart, samples, groups.title, with_unit(numbers), log=log, is_paired=bool(plotted.pairs)
        ),
        methods=[
            f"Boxes show the median and quartiles of {mid_sentence(numbers.title)}, and whiskers the "
            "last value within 1.5 interquartile ranges.",
            compared_by(test),
        ],
        test=test,
        warnings=[NOTHING_TO_TEST] if groups.title and not test else [],
    )


def heatmap(plotted: Plotted, groups: Reading, numbers: list[Reading]) -> PlotResult:
    """The table has each number's median in each group, with that number's test."""
    samples = {each.title.removesuffix(" expression"): plotted.by_group(groups, each) for each in numbers}
    medians = {name: _medians(plotted, each) for name, each in samples.items()}
    tests = {name: test for name, (_, test) in medians.items() if test}
    p = [tests[name].p if name in tests else np.nan for name in samples]
    q, first = q_values(p), next(iter(samples.values()))
    table = pd.concat(
        [
            rows.assign(term=f"{name}: " + rows["term"], q_value=q[at], variable=name, group=rows["term"])
            for at, (name, (rows, _)) in enumerate(medians.items())
        ],
        ignore_index=True,
    )
    by_group = {f"{group}, median (IQR)": _with_quartiles(table[table["group"] == group]) for group in first}
    tested = {"p": list(map(small_p, p)), "q": list(map(small_p, q))} if tests else {}
    values = pd.DataFrame({name: np.concatenate(list(each.values())) for name, each in samples.items()})
    codes = np.repeat(np.arange(len(first)), [len(each) for each in first.values()])
    labels = pd.Series(pd.Categorical.from_codes(codes, pd.Index(list(first))), name=groups.title)
    subject = "Expression" if all(each.title.endswith(" expression") for each in numbers) else "Values"
    untested = [name for name in samples if name not in tests]
    return plotted.result(
        "heatmap",
        f"{subject} by {mid_sentence(groups.title)}" if groups.title else subject,
        table=table,
        worded=pd.DataFrame({"Variable": list(samples), **by_group, **tested}),
        draw=partial(heatmap_chart, values, labels),
        methods=[
            "Each row of the heatmap was standardized to mean 0 and standard "
            "deviation 1, and within a group the "
            "columns are in order of their mean.",
            compared_by(next(iter(tests.values()), None)),
            f"The q-values are Benjamini and Hochberg's, over the {len(tests)} rows tested."
            if tests
            else None,
        ],
        warnings=[f"Not tested, for want of two groups or two values: {some_of(untested)}."]
        if groups.title and untested
        else [],
    )


def scatter(plotted: Plotted, across: Reading, up: Reading, log: bool | None) -> PlotResult:
    x, y = (plotted.values(each).to_numpy(dtype=float) for each in (across, up))
    if len(x) < MIN_FOR_CORRELATION:
        raise OncohortError(
            f"A correlation needs {MIN_FOR_CORRELATION} persons with both values, not {len(x)}."
        )
    for reading, values in [(across, x), (up, y)]:
        if not np.ptp(values):
            raise OncohortError(
                f"Everyone here has the same {mid_sentence(reading.title)}, so there is no correlation."
            )
    found = {name: correlation(x, y, of_ranks=name == "Spearman") for name in ("Spearman", "Pearson")}
    table = pd.DataFrame([(name, *r, p, len(x)) for name, (r, p) in found.items()], columns=ESTIMATE_COLUMNS)
    worded = [(name, len(x), with_interval(*r), small_p(p)) for name, (r, p) in found.items()]
    rho, p = found["Spearman"]
    return plotted.result(
        "scatter",
        f"{up.title} against {mid_sentence(across.title)}",
        table=table,
        worded=pd.DataFrame(worded, columns=["Method", "Persons", "Correlation (95% CI)", "p"]),
        draw=partial(scatter_chart, x, y, with_unit(across), with_unit(up), log=log),
        methods=[
            f"Spearman's and Pearson's correlations of {mid_sentence(across.title)} "
            f"and {mid_sentence(up.title)} "
            "were tested by the t distribution, with 95% intervals by Fisher's transformation."
        ],
        test=Test("Spearman's correlation", p),
        note=f"Spearman's correlation {with_interval(*rho)}, {p_value(p)}",
    )


def _medians(plotted: Plotted, samples: dict[str, np.ndarray]) -> tuple[pd.DataFrame, Test | None]:
    each = list(samples.values())
    test = compare_pairs(each[1] - each[0]) if plotted.pairs else compare_ranks(each)
    rows = [
        (name, *median(values), test.p if test else np.nan, len(values), *np.percentile(values, [25, 75]))
        for name, values in samples.items()
    ]
    return pd.DataFrame(rows, columns=_MEDIAN_COLUMNS), test


def _with_quartiles(medians: pd.DataFrame) -> list[str]:
    figures = medians[["estimate", "first_quartile", "third_quartile"]].to_numpy()
    return [with_interval(*row, form=",.0f" if abs(row).max() >= 1000 else ".3g") for row in figures]
