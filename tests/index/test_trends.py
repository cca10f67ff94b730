import io
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.app.driving import opened, shown, words
from workbench.analyses.trends.view import report_views
from workbench.app.workspace import Workspace
from workbench.files import bundled_folder

TOWNS = b"""town,year,x,y
Ash,2020,4,1
Birch,2020,3,2
Elm,2020,0,0
Ash,2021,5,1
Birch,2021,8,4
Fir,2021,2,2
"""


@pytest.fixture(scope="module")
def gapminder():
    return wb.compare("gapminder")


@pytest.fixture(scope="module")
def scaled(gapminder):
    """Both criteria from 0 to 1 over all years, by country and year."""
    table = pd.read_csv(bundled_folder("datasets") / "gapminder.csv", dtype={"year": str})
    values = table.set_index(["country", "year"])[["lifeExp", "gdpPercap"]]
    values["gdpPercap"] = np.log(values["gdpPercap"])
    return (values - values.min()) / (values.max() - values.min())


def towns(**options):
    return wb.compare(wb.read(TOWNS, name="town"), maximize=["x", "y"], period="year", **options)


def test_scores_share_one_scale_and_ranks_hold_within_a_year(gapminder, scaled):
    found, expected = wb.trends(gapminder, "uti"), scaled.mean(axis=1).unstack()
    np.testing.assert_allclose(found.scores, expected.loc[found.scores.index])
    assert found.ranks.to_dict() == expected.rank(ascending=False, method="min").to_dict()
    assert (found.since, found.until, found.measures) == ("1952", "2007", True)


def test_the_causes_of_a_sum_are_the_changes_of_its_terms(gapminder, scaled):
    causes = wb.trends(gapminder, since=1987).causes("Zimbabwe", "China")
    change = (scaled.xs("2007", level=1) - scaled.xs("1987", level=1)) / 2
    np.testing.assert_allclose(causes, change.loc[causes.index])


def test_the_causes_of_a_product_are_shapleys():
    result = towns(groups={"all": ["x", "y"]}, geometric="all")
    old, new = 0.01 + 0.99 * np.array([[3 / 8, 2 / 4], [1, 1]])
    parts = np.zeros(2)
    for order in permutations(range(2)):
        now = old.copy()
        for j in order:
            before, now[j] = now.prod() ** 0.5, new[j]
            parts[j] += (now.prod() ** 0.5 - before) / 2
    np.testing.assert_allclose(wb.trends(result).causes("Birch").iloc[0], parts)


@pytest.mark.parametrize("method", ["pca", "topsis", "wpm"])
def test_the_causes_add_up_to_the_change(method):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.lognormal(size=(12, 7)), list("abcdef") * 2).add_prefix("c")
    result = wb.compare(
        frame.assign(t=np.repeat([1, 2], 6)), maximize="*", period="t", methods=method
    )
    found = wb.trends(result)
    np.testing.assert_allclose(found.causes(*"abc").sum(axis=1), found.gains[list("abc")])


def test_a_score_that_rests_on_the_others_is_not_traced():
    with pytest.raises(wb.NotApplicable, match="depends on the other objects"):
        wb.trends(towns(methods="vikor")).causes("Ash")


def test_newcomers_and_leavers_have_gaps_and_are_named():
    found = wb.trends(towns(methods="uti"))
    assert found.ranks.fillna(0).T.to_dict("list") == {
        "Ash": [2, 2],
        "Birch": [1, 1],
        "Elm": [3, 0],
        "Fir": [0, 3],
    }
    assert "New: Fir. Gone: Elm." in found.views()[1].finding


def test_a_score_that_only_compares_is_not_shown(gapminder):
    shown_ = wb.view(wb.trends(gapminder, "sar"))
    assert list(shown_.charts) == ["Ranks over time", "The largest moves"]
    assert not any("core" in str(name) for each in shown_.tables.values() for name in each.columns)


def test_the_report_has_valid_charts(gapminder):
    charts = wb.view(report_views(gapminder, "China")).charts
    assert len([each.to_dict() for each in charts.values()]) == 4


def test_change_is_counted_up_to_the_chosen_period():
    found = wb.trends(wb.compare("gapminder", methods="uti", only="1972", index={"since": "1962"}))
    assert (found.since, found.until) == ("1962", "1972")


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: wb.trends(wb.compare("cars", methods="uti")), "several periods"),
        (lambda: wb.trends(towns(), since=1999), "no period '1999'"),
        (lambda: wb.trends(towns(), since=2021), "No period comes after 2021"),
        (lambda: wb.trends(towns(), "topsis"), "no ranking 'topsis'"),
    ],
)
def test_what_has_no_trend_is_refused(make, said):
    with pytest.raises(wb.StudyError, match=said):
        make()


def test_a_model_of_all_periods_scores_any_of_them_and_the_next():
    result = towns(methods="uti")
    model = wb.fit_model(result)
    for name, period in result.periods.items():
        applied = model.apply(result.source, only=name)
        assert applied.scores.to_dict() == period.scores["uti"].to_dict()
        assert applied.drift.tau == pytest.approx(1)
    later = model.apply(pd.DataFrame({"x": [8, 0], "y": [4, 0]}, ["Ash", "Birch"]))
    assert later.movement.ranks["change"].to_dict() == {"Ash": 1, "Birch": -1}


def test_the_command_writes_one_row_an_object_and_period(cli, scaled):
    table = pd.read_csv(
        io.StringIO(cli("trends", "gapminder", "--method", "uti", "--format", "csv")[1])
    )
    scores = table.astype({"period": str}).set_index(["object", "period"])["consensus_score"]
    np.testing.assert_allclose(scores[scaled.index], scaled.mean(axis=1))
    said = cli("trends", "gapminder", "--method", "uti", "--object", "China", "--since", "1982")[1]
    assert "The score of China changed by" in said


def test_the_page_counts_from_the_chosen_period():
    app = opened("trends", Workspace.of_example("gapminder"))
    app.selectbox("index.since").select("1982")
    assert "From 1982 to 2007" in words(shown(app))
