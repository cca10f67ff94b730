import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb

FRAME = pd.DataFrame(
    {
        "Weight": [3, 1, 2, 5],
        "Total": [10, 40, 20, 30],
        "people": [1, 8, 2, 0],
        "mark": [7, 5, 9, 6],
        "size": ["< 5", "5 < x < 9", "big", "big"],
        "-price": [4, 2, 8, 5],
    },
    index=pd.Index(list("ABCD"), name="name"),
)
EVERY_SETTING = {
    "maximize": "Total",
    "minimize": "-price",
    "targets": {"Weight": 2.125},
    "order": {"size": ["< 5", "5 < x < 9", "big"]},
    "marks": {"mark": (0, 10)},
    "ratio": "-price",
    "log": "Total",
    "winsorize": {"Total": 0.05},
    "goalposts": {"Total": (0.5, 1e3)},
    "denominators": {"Total": "people"},
    "labels": {"Total": "=Sum, in all", "g": "Größe"},
    "units": {"Total": "€"},
    "weights": {"mark": 1 / 3, "g": 2},
    "groups": {"g": ["Total", "size"], "top": ["g", "mark"], "Weight": ["Weight"]},
    "geometric": "g",
    "methods": "composite",
}


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_every_setting_comes_back_from_a_file(cli, tmp_path, ending):
    FRAME.to_csv(tmp_path / "data.csv")
    study = wb.compare(tmp_path / "data.csv", **EVERY_SETTING).study
    wb.save_study(study, tmp_path / "study.toml")
    written = tmp_path / f"criteria.{ending}"
    assert cli("criteria", "--study", tmp_path / "study.toml", "-o", written)[0] == 0
    for source in (written, wb.criteria_table(study)):
        again = wb.compare(FRAME, criteria=source, methods="composite").study
        assert [each.model_dump() for each in (*again.criteria, *again.groups)] == [
            each.model_dump() for each in (*study.criteria, *study.groups)
        ]


def test_it_replaces_the_studys_criteria_and_options_override_it():
    edited = wb.criteria_table(wb.compare("cars", weights={"hp": 5}, log="wt")).drop("qsec")
    edited.loc["wt", "log"] = None
    result = wb.compare("cars", criteria=edited, weights={"mpg": 4})
    assert dict(zip(result.problem.criteria, result.problem.weights, strict=True)) == pytest.approx(
        {"mpg": 0.4, "hp": 0.5, "wt": 0.1}
    )
    assert not result.problem.logged.any()


def test_a_typed_table_in_other_words_and_with_decimal_commas(tmp_path):
    (tmp_path / "c.csv").write_text(
        "Code;Name;Type;Weight;Pillar;Min;Max;Source\n"
        "total;Turnover;benefit;0,5;Money;0;50;us\n"
        "-price;Price;cost;1,5;Money;;;them\n"
    )
    result = wb.compare(FRAME, criteria=tmp_path / "c.csv")
    total, price = result.study.criteria
    assert (total.name, total.label, total.goalposts) == ("Total", "Turnover", (0, 50))
    assert (price.direction, price.weight, price.group) == ("min", 1.5, "Money")
    assert "'Source' is no setting" in result.notes[0]


@pytest.mark.parametrize("sheet", ["Criteria", "Blatt2"])
def test_a_second_sheet_is_found(tmp_path, sheet):
    criteria = pd.DataFrame({"name": ["Total", "mark"], "direction": [-1, 1], "weight": [3, 1]})
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        FRAME.to_excel(book, sheet_name="Data")
        criteria.to_excel(book, sheet_name=sheet, index=False)
    expected = wb.compare(FRAME, minimize="Total", maximize="mark", weights={"Total": 3}).scores
    assert_allclose(wb.compare(tmp_path / "book.xlsx").scores, expected)
    assert_allclose(wb.compare(FRAME, criteria=tmp_path / "book.xlsx").scores, expected)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"name": ["Totl"], "direction": ["max"]}, "Did you mean 'Total'"),
        ({"name": ["Total"], "direction": ["up-ish"]}, "direction of 'Total' is 'up-ish'"),
        ({"name": ["Total"], "direction": [1], "weight": ["much"]}, "weight of 'Total' is 'much'"),
        ({"name": ["Total", "mark"], "direction": [1, None], "weight": [1, 2]}, "no direction"),
        ({"name": ["Total", "Total"], "direction": [1, -1]}, "listed 2 times"),
        ({"name": ["Total"], "direction": [1], "min": [0]}, "one low bound and one high"),
        (
            {"name": ["Total", "g"], "direction": [1, 1], "group": ["g", ""], "log": ["", "yes"]},
            "no log",
        ),
        ({"x": [1], "y": [2]}, "needs a column 'name'"),
    ],
)
def test_a_mistake_in_it_is_named(columns, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.compare(FRAME, criteria=pd.DataFrame(columns))


def test_a_groups_direction_turns_its_members_for_every_method():
    criteria = pd.DataFrame(
        {
            "name": ["Total", "mark", "Weight", "size", "risk", "safety"],
            "direction": ["max", "max", "min", None, "min", "min"],
            "levels": [None, None, None, ["< 5", "5 < x < 9", "big"], None, None],
            "group": ["risk", "safety", None, "risk", None, "risk"],
        }
    )
    turned = wb.compare(FRAME, criteria=criteria, methods=["uti", "sar", "pareto"])
    by_hand = wb.compare(
        FRAME,
        minimize=["Total", "Weight"],
        maximize="mark",
        order={"size": ["big", "5 < x < 9", "< 5"]},
        methods=["uti", "sar", "pareto"],
    )
    assert_allclose(turned.scores, by_hand.scores)
    assert_allclose(wb.compare(FRAME, study=turned.study).scores, by_hand.scores)


def test_a_zero_denominator_is_a_gap_and_a_denominator_is_no_criterion():
    result = wb.compare(FRAME[["Total", "people"]], maximize="*", denominators={"Total": "people"})
    assert result.problem.raw.tolist() == [[10], [5], [10]]
    assert list(result.unranked.index) == ["D"]
