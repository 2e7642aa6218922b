"""Survival curves as they are exported."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from PIL import Image

from oncohort.analytics import OncohortError, exports
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.text.wording import ratio
from tests.analytics.marts import marts, random_study


@pytest.fixture(scope="module")
def everyone():
    random = np.random.default_rng(0)
    columns = {"age_years": random.normal(65, 9, 160), "sex": ["female", "male"] * 80, "is_simulated": True}
    return Exploration(marts(random_study("a", 160, random, **columns)))


def labels(svg, role):
    """The lines of each label of a legend or an axis, joined."""
    groups = [each for each in ElementTree.fromstring(svg).iter() if f"role-{role}" in each.get("class", "")]
    return [" ".join(text.itertext()) for group in groups for text in group]


def test_four_groups_keep_their_legend_inside_the_figure_and_their_labels_whole(everyone):
    long = {sex: f"Recorded in the clinical notes at the first visit as {sex}" for sex in ("female", "male")}
    result = everyone.survival("PFS", by=[everyone.variable("sex").recode(long), "age_years"])
    svg = exports.to_svg(result.chart)
    assert len(result.curves) == 4
    assert labels(svg, "legend-label") == list(result.curves)
    assert labels(svg, "axis-label")[-4:] == list(result.curves)
    pixels = np.asarray(Image.open(io.BytesIO(exports.svg_to_png(svg, 72 / 300))).convert("L"))
    assert pixels[:, [0, -2]].min() == pixels[0].min() == 255


def test_two_crossed_genes_have_short_labels_in_the_risk_table(everyone):
    svg = exports.to_svg(everyone.survival("PFS", by=["KRAS", "STK11"]).chart)
    assert labels(svg, "axis-label")[-4:] == ["Neither", "STK11 only", "KRAS only", "Both"]


def test_the_options_change_the_figure_and_no_estimate(everyone):
    figure = {"max_months": 24, "tick_months": 12, "hazard_ratios": True, "title": "", "y_label": "Alive"}
    figure |= {"labels": {"male": '"Men"]<b>'}, "colours": ["black", "#c00"], "width": 500}
    result = everyone.survival("PFS", by="sex", adjust="age_years", figure=figure)
    assert result.table.equals(everyone.survival("PFS", by="sex", adjust="age_years").table)
    svg = exports.to_svg(everyone.run(result.call).chart)
    printed = ratio(*result.table.loc[0, ["estimate", "lower", "upper"]])
    assert labels(svg, "legend-label") == ["Female: reference", f'"Men"]<b>: HR {printed}']
    assert labels(svg, "axis-label")[:4] == ["0", "12", "24", "0%"]
    for text in ["adjusted for age", "Simulated data", ">Alive<", 'stroke="#c00"']:
        assert text in svg
    assert exports.svg_size(svg)[0] == 500
    drawn = [row["months"] for rows in result.chart.to_dict()["datasets"].values() for row in rows]
    assert max(drawn) == 24 < result.analysis.persons["months"].max()


def test_a_figure_is_saved_at_a_printed_width(everyone, tmp_path):
    result = everyone.survival("PFS", by="sex")
    (page,) = pypdf.PdfReader(result.save(tmp_path / "curves.pdf", width_mm=127)).pages
    assert page.mediabox.width == pytest.approx(5 * 72, abs=0.1)
    assert "Number at risk" in page.extract_text() and not page.images
    assert Image.open(io.BytesIO(result.render(".png", width_mm=25.4))).width == pytest.approx(300, abs=1)


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"colors": []}, "Did you mean 'colours'"),
        ({"max_months": 0}, "a number from 1"),
        ({"max_months": 100, "tick_months": 1}, "1 to 20 steps"),
        ({"colours": ["blak", "red"]}, "Did you mean 'black'"),
        ({"labels": ["One"]}, "The groups are: Female; Male."),
        ({"labels": {"Men": "M"}}, "'Men', which is not a group"),
        ({"labels": {"Male": "Female"}}, "the same label"),
    ],
)
def test_a_wrong_option_is_named(everyone, figure, message):
    with pytest.raises(OncohortError, match=re.escape(message)):
        everyone.survival("PFS", by="sex", figure=figure).render(".svg")
