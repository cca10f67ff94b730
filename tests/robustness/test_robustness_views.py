import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.explain import view as explain
from workbench.analyses.robustness import parts as robustness
from workbench.export.files import comparison_bytes
from workbench.views.phrases import percent
from workbench.views.pictures import svg_bytes

TITLES = [
    "Uncertain weights",
    "All choices at once",
    "Fragility",
    "Tipping points",
    "Smallest change",
]
TABLES = {
    "awkward names": pd.DataFrame(
        {"a.b[0]": [1, 5, 3, None], "weight x": [9, 1, 4, 2], "(none)": [1, 3, 2, 5]},
        index=["Criterion", "</script>", "tie", "lacking"],
    ),
    "row numbers and ties": pd.DataFrame({"x": [1, 1, 0, 0], "y": [0, 0, 1, 1]}),
    "two objects": pd.DataFrame({"x": [2, 1], "y": [2, 1]}, index=["a", "b"]),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_part_is_shown_and_drawn(name):
    result = wb.compare(
        TABLES[name], maximize="*", methods=["uti", "sar"], robustness={"draws": 10}
    )
    focus = result.objects[-1]
    views = robustness.report_views(result, focus)
    assert [view.title for view in views] == TITLES
    for view in [*views, *explain.report_views(result, focus)]:
        assert "not worked out" not in view.finding
        assert all(len(grid.as_text(5)) for grid in view.grids)
        assert all(chart.spec()["layer"] for chart in view.charts[:2])
    assert result.objects.astype("str")[0] in svg_bytes(views[0].charts[0]).decode()


def test_the_report_has_the_parts_asked_for_and_says_why_one_is_missing():
    section = {"parts": ["tipping", "weights"], "importance": ["mpg", "gone"]}
    views = robustness.report_views(wb.compare("cars", methods="uti", robustness=section))
    assert [view.title for view in views] == [*TITLES[3:], TITLES[0]]
    assert "no criterion 'gone'" in views[-1].finding


def test_rounding_never_makes_a_chance_certain():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "under 1%",
        "50%",
        "over 99%",
        "100%",
    ]


def test_a_report_takes_results_that_are_at_hand():
    result = wb.compare("template", robustness={"parts": ["weights"], "draws": 50})
    at_hand = {"weights": wb.robustness(result, draws=20)}
    assert b"of 20 draws" in comparison_bytes(result, "html", done=at_hand)


def test_how_sure_is_one_sentence_and_says_when_weights_cannot_matter():
    sentence = robustness.how_sure(wb.compare("cars", methods="uti"))
    assert sentence.startswith("With each weight up to 50% above or below its stated value, ")
    assert "of 1,000 draws" in sentence
    assert "ignored by PCA index" in robustness.how_sure(wb.compare("cars", methods="pca"))
