"""The somatic model's charts: TMB against the truth and between groups, its errors, and its features."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts.roc import SHARE_AXIS, diagonal, line_legend
from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    GREY,
    INK,
    PALETTE,
    VERMILION,
    colour_scale,
    colours,
    title,
    tooltips,
)
from oncohort.analytics.models.somatic.results import TMBS, TumorResults
from oncohort.analytics.models.somatic.tables import FEATURES, METHODS, methods_shown
from oncohort.analytics.text.wording import counted

_WIDTH, _HEIGHT = 440, 420
_FEATURES_HEIGHT = 540
_LEGEND = alt.Legend(title=None, orient="top", labelLimit=300)
_PER_PATIENT = {
    "precision": ("matched_tmb_per_mb", "Matched-normal TMB (per Mb)", "Precision against true TMB"),
    "sensitivity": ("median_somatic_vaf", "Median VAF of somatic calls", "Sensitivity against median VAF"),
}
#: By the metric that is its area: a curve's name, that of the area, and each axis's column and title.
_CURVES = {
    "auc": ("ROC curve", "AUC", ("false_positive_rate", "1 - specificity"), ("sensitivity", "Sensitivity")),
    "average_precision": (
        "Precision and recall",
        "AP",
        ("sensitivity", "Recall"),
        ("precision", "Precision"),
    ),
}


def concordance_chart(results: TumorResults, scheme: str) -> alt.LayerChart:
    rows, lines = results.tested(scheme), results.concordance(scheme)
    labels = {
        column: f"{TMBS[column]}: slope {line['slope']:.2f}, R² {line['r_squared']:.2f}"
        for column, line in lines.to_dict("index").items()
        if isinstance(column, str) and column in TMBS
    } or {column: TMBS[column] for column in list(TMBS)[1:]}
    long = rows.melt(["sample_id", "matched_tmb_per_mb"], list(labels), "estimate", "tmb")
    long["estimate"] = long["estimate"].map(labels)
    axes = [("matched_tmb_per_mb:Q", "Matched-normal TMB (per Mb)"), ("tmb:Q", "Tumor-only TMB (per Mb)")]
    across, up = axes[::-1] if results.follows_paper else axes
    x, y = alt.X(across[0], title=across[1]), alt.Y(up[0], title=up[1])
    scale = colour_scale(dict(zip(labels.values(), [VERMILION, BLUE], strict=False)))
    legend = alt.Legend(title=None, orient="top", direction="vertical", labelLimit=300)
    points = alt.Chart(long).mark_point(filled=True, size=55, opacity=0.8)
    points = points.encode(
        x,
        y,
        alt.Color("estimate:N", scale=scale, legend=legend),
        alt.Shape("estimate:N", scale=alt.Scale(domain=list(labels.values())), legend=legend),
        tooltip=tooltips(sample_id="Tumor", tmb=("TMB", ".2f")),
    )
    ends = [0, rows["matched_tmb_per_mb"].max()]
    equal = alt.Chart(pd.DataFrame({"matched_tmb_per_mb": ends, "tmb": ends})).mark_line(
        color=GREY, strokeWidth=1
    )
    heading = _title(results, "TMB with and without the normal", counted(len(rows), "held-out patient"))
    return alt.LayerChart(
        layer=[equal.encode(x, y), points], title=heading, config=CONFIG, width=_WIDTH, height=_HEIGHT
    )


def curve_chart(results: TumorResults, scheme: str, metric: str) -> alt.LayerChart:
    """The curve whose area is `metric`: auc or average_precision."""
    text, area, across, up = _CURVES[metric]
    rows = results.curves[results.curves["scheme"] == scheme].sort_values("threshold", ascending=False)
    areas = results.metrics.query("scheme == @scheme and grouping == 'all' and metric == @metric")
    values = areas.set_index("method")["value"]
    methods = [name for name in methods_shown(results) if name in set(rows["method"]) - set(results.learners)]
    labels = {name: f"{METHODS[name]}: {area} {values[name]:.2f}" for name in methods + results.learners}
    if metric == "auc":
        origins = pd.DataFrame({"method": list(labels), "sensitivity": 0.0, "specificity": 1.0})
        rows = pd.concat([origins, rows])
    rows = rows.assign(curve=rows["method"].map(labels), false_positive_rate=1 - rows["specificity"])
    points = rows[["curve", across[0], up[0]]].dropna().round(4).assign(order=lambda each: range(len(each)))

    whole = alt.Scale(domain=[0, 1])
    x = alt.X(f"{across[0]}:Q", title=across[1], axis=SHARE_AXIS, scale=whole)
    y = alt.Y(f"{up[0]}:Q", title=up[1], axis=SHARE_AXIS, scale=whole)
    colour = colour_scale(dict(zip(labels.values(), [*PALETTE, GREY, INK], strict=False)))
    lines = alt.Chart(points).mark_line(strokeWidth=2)
    lines = lines.encode(x, y, alt.Color("curve:N", scale=colour, legend=line_legend()), alt.Order("order:Q"))
    chance = [diagonal(x, y, [across[0], up[0]])] if metric == "auc" else []
    heading = _title(results, text, counted(int(areas["n_patients"].max()), "held-out patient"))
    return alt.LayerChart(
        layer=[*chance, lines], title=heading, config=CONFIG, width=_WIDTH, height=_HEIGHT + 140
    )


def audit_chart(results: TumorResults, scheme: str, column: str) -> alt.LayerChart:
    rows = results.by_group(scheme, column)
    long = rows.melt(["sample_id", "group"], list(TMBS), "estimate", "tmb")
    long["estimate"] = long["estimate"].map(TMBS)
    groups = sorted(set(rows["group"]))
    scale = colour_scale(colours(groups)) if len(groups) <= len(PALETTE) else alt.Scale(scheme="tableau20")
    base = alt.Chart(long).encode(
        alt.X("estimate:N", title=None, sort=list(TMBS.values()), axis=alt.Axis(labelAngle=0)),
        alt.Color("group:N", scale=scale, legend=_LEGEND),
        xOffset="group:N",
    )
    points = base.mark_circle(size=45, opacity=0.55).encode(
        alt.Y("tmb:Q", title="TMB (per Mb)"),
        tooltip=tooltips(sample_id="Tumor", tmb=("TMB", ".2f")),
    )
    medians = base.mark_tick(thickness=3, size=36, opacity=1).encode(
        alt.Y("median(tmb):Q", title="TMB (per Mb)")
    )
    heading = _title(results, f"TMB by {column}", counted(len(rows), "held-out patient"), "bars are medians")
    return alt.LayerChart(layer=[points, medians], title=heading, config=CONFIG, width=_WIDTH, height=_HEIGHT)


def per_patient_chart(results: TumorResults, scheme: str, metric: str) -> alt.Chart:
    column, axis, text = _PER_PATIENT[metric]
    rows = results.per_patient(scheme)[["sample_id", column, metric]].dropna()
    heading = _title(results, text, counted(len(rows), "held-out patient"))
    chart = alt.Chart(rows, title=heading, config=CONFIG, width=_WIDTH, height=_HEIGHT - 80)
    return chart.mark_circle(color=BLUE, size=55).encode(
        alt.X(f"{column}:Q", title=axis),
        alt.Y(
            f"{metric}:Q",
            title=metric.capitalize(),
            scale=alt.Scale(domain=[0, 1]),
            axis=alt.Axis(format="%"),
        ),
        tooltip=[alt.Tooltip("sample_id:N", title="Tumor"), alt.Tooltip(f"{metric}:Q", format=".0%")],
    )


def importance_chart(results: TumorResults) -> alt.Chart:
    rows = results.importances
    rows = rows.assign(feature=rows["feature"].map(FEATURES), learner=rows["learner"].map(METHODS))
    order = list(rows.groupby("feature")["share"].mean().sort_values(ascending=False).index)
    heading = _title(results, "Feature importance", "share of the mean absolute contribution")
    chart = alt.Chart(rows, title=heading, config=CONFIG, width=_WIDTH, height=_FEATURES_HEIGHT)
    return chart.mark_bar().encode(
        alt.X("share:Q", title=None, axis=alt.Axis(format="%")),
        alt.Y("feature:N", title=None, sort=order, axis=alt.Axis(labelLimit=200)),
        alt.Color("learner:N", scale=colour_scale(colours(rows["learner"].unique())), legend=_LEGEND),
        yOffset="learner:N",
    )


def explanation_chart(
    results: TumorResults, parts: pd.Series, are_log_odds: bool, probability: float
) -> alt.Chart:
    largest_first = parts.sort_values(key=abs, ascending=False)
    rows = largest_first.rename(FEATURES).rename_axis("feature").reset_index(name="part")
    heading = _title(results, "What decided this call", f"probability {probability:.2f}")
    chart = alt.Chart(rows, title=heading, config=CONFIG, width=_WIDTH, height=_FEATURES_HEIGHT)
    return chart.mark_bar().encode(
        alt.X(
            "part:Q",
            title="Log odds: germline to the left, somatic to the right" if are_log_odds else "Attention",
        ),
        alt.Y("feature:N", title=None, sort=list(rows["feature"]), axis=alt.Axis(labelLimit=200)),
        color=alt.when(alt.datum.part > 0).then(alt.value(VERMILION)).otherwise(alt.value(BLUE)),
    )


def _title(results: TumorResults, text: str, *notes: str) -> alt.Title:
    starter = "starter model" if results.is_starter else None
    return title(text, starter, *notes, is_simulated=results.is_simulated)
