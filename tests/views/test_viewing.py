from pathlib import Path

import altair as alt
import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import workbench as wb
from workbench.views.blocks import Grid
from workbench.views.result import Result

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        ([87.7612, 53.7688], ["87.76", "53.77"]),
        ([0.1 + 0.2, 2 / 3], ["0.300", "0.667"]),
        ([1234.56, 99.9], ["1234.56", "99.90"]),
        ([2024.0, 1999.0], ["2024", "1999"]),
        ([375000, 900], ["375,000", "900"]),
        ([1e-30, 2.5e-8], ["1e-30", "2.5e-08"]),
        ([1e-17, -2e-16, 0.0], ["0", "0", "0"]),
        ([3e300, 1.234e299], ["3e+300", "1.23e+299"]),
        ([True, False], ["yes", "no"]),
        (pd.to_datetime(["2024-03-01", None]), ["2024-03-01", ""]),
        (pd.to_datetime(["2024-03-01 09:30"]), ["2024-03-01 09:30"]),
        (pd.to_timedelta([90.5, 3 * 86400, -600], "s"), ["0:01:30.5", "3 days", "-0:10:00"]),
    ],
)
def test_a_column_is_written_to_a_sensible_precision(cells, texts):
    assert Grid("", pd.DataFrame({"x": cells})).column_text("x", 9) == texts


def test_a_tiny_score_does_not_read_as_zero():
    product = Grid("", pd.DataFrame({"Score": [0.632, 4.2e-5, 3e-21, 0]}))
    assert product.column_text("Score", 9) == ["0.632", "4.2e-05", "3e-21", "0.000"]
    balance = Grid("", pd.DataFrame({"Score": [0.632, 1e-17, -0.632]}))
    assert balance.column_text("Score", 9) == ["0.632", "0.000", "-0.632"]


def test_a_rank_is_shared_within_its_group_even_if_the_other_row_is_not_shown():
    frame = pd.DataFrame({"g": list("aabba"), "Rank": pd.array([1, 2, 1, None, 2], "Int64")})
    grid = Grid("", frame, ranks=["Rank"], within="g")
    assert grid.column_text("Rank", 4) == ["1", "=2", "1", ""]


@pytest.fixture(scope="module")
def cars():
    return wb.compare("cars", methods=["uti", "topsis"], robustness={"draws": 20})


@pytest.mark.parametrize(
    "analyse",
    [
        lambda result: result,
        wb.decide,
        wb.robustness,
        wb.uncertainty,
        wb.fragility,
        wb.tipping_points,
        wb.retro_regression,
        wb.significance,
        lambda result: wb.explain(result, "Valiant"),
        lambda result: wb.explain(result, "Valiant", "Fiat 128"),
        lambda result: wb.fit_model(result, "uti").apply("cars"),
        lambda result: wb.view(result, "agreement"),
    ],
)
def test_a_result_has_a_view_prints_briefly_and_can_be_saved(cars, analyse, tmp_path):
    found = analyse(cars)
    shown = wb.view(found)
    assert repr(found).startswith(shown.finding) and len(repr(found).splitlines()) < 30
    assert all(isinstance(note, str) for note in found.notes)
    assert shown.tables and all(isinstance(one, pd.DataFrame) for one in shown.tables.values())
    assert all(isinstance(chart, alt.TopLevelMixin) for chart in shown.charts.values())
    wb.save(found, tmp_path / "r.csv")
    assert len(pd.read_csv(tmp_path / "r.csv"))


def test_every_result_class_is_public():
    public = [getattr(wb, name) for name in wb.__all__]

    def kinds(base):
        below = base.__subclasses__()
        return [kind for each in below for kind in kinds(each)] if below else [base]

    assert [kind.__name__ for kind in kinds(Result) if kind not in public] == []


def test_a_plain_table_can_be_viewed_and_anything_else_is_refused(cars):
    assert wb.view(cars.scores).tables["Table"].shape == cars.scores.shape
    with pytest.raises(wb.WorkbenchError, match="str is not a result"):
        wb.view("cars")
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'agreement'"):
        wb.view(cars, "agrement")


def test_a_frame_from_an_analysis_has_its_finding_and_charts_until_it_is_changed(cars, tmp_path):
    tau = wb.correlation(cars, "kendall")
    shown = wb.view(tau)
    (table,) = shown.tables.values()
    assert shown.charts and table.loc["uti", "topsis"] == tau.loc["uti", "topsis"]
    wb.save(tau, tmp_path / "tau.csv")
    assert pd.read_csv(tmp_path / "tau.csv", index_col=0).shape == tau.shape
    assert wb.view(wb.relevance(cars)).finding == wb.view(wb.retro_regression(cars)).finding
    assert "Table" not in wb.view(wb.ranking_differences(cars, "uti")).tables
    assert "table of" not in wb.view(wb.dominance_audit(cars)).finding
    tau.iloc[0, 1] = 0
    assert not wb.view(tau).charts and type(tau) is pd.DataFrame


def test_names_stay_text_in_a_notebook():
    frame = pd.DataFrame({"x": [2, 1]}, index=["<img src=x>", "b"])
    html = wb.compare(frame, maximize="x", methods="uti")._repr_html_()
    assert "&lt;img src=x&gt;" in html and "<img src=x>" not in html


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [each.get("data", {}) for cell in notebook.cells for each in cell.get("outputs", ())]
    pages = [each["text/html"] for each in outputs if "text/html" in each]
    assert "Lotus Europa" in pages[0] and "data:image/svg+xml" in pages[0]
    assert {path.name for path in tmp_path.iterdir()} == {"cars.docx", "ranks.pdf", "cars.bib"}
