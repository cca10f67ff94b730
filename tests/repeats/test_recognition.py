import io
from itertools import product

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.files import bundled_folder
from workbench.pipeline.shape.recognition import NeedsShape

DATASETS = bundled_folder("datasets")
NAMES, TWO, THREE = ["Ash", "Bay", "Cox", "Dun"], ["p", "q"], ["x", "y", "z"]


def crossed(values, **keys):
    table = pd.DataFrame(product(*keys.values()), columns=list(keys))
    rng = np.random.default_rng(0)
    return table.assign(**{name: rng.random(len(table)).round(3) for name in values})


def as_file(table):
    return wb.read(io.BytesIO(table.to_csv(index=False).encode()))


@pytest.mark.parametrize(
    ("table", "shape"),
    [
        (crossed(["auc"], model=NAMES, dataset=THREE), {"long": ("dataset", "auc")}),
        (crossed(["auc"], wer=NAMES, was=THREE), {"long": ("was", "auc")}),
        (crossed(["a", "b"], model=NAMES, random_seed=[1, 2]), {"repeat": "random_seed"}),
        (crossed(["a", "b"], ReviewerID=THREE, Grant=NAMES), {"rater": "ReviewerID"}),
        (crossed(["a", "b"], Supplier=NAMES, Visit=THREE), {"repeat": "Visit"}),
        (
            crossed(["Mark"], Bid=NAMES, Judge=TWO, Criterion=THREE),
            {"long": ("Criterion", "Mark"), "rater": "Judge"},
        ),
        (
            crossed(["2019", "2020"], **{"Country Name": NAMES, "Indicator Name": THREE}),
            {"long": ("Indicator Name", "2020")},
        ),
        (
            crossed(["value"], country=NAMES, indicator=THREE, year=[2020, 2021]),
            {"long": ("indicator", "value")},
        ),
    ],
)
def test_the_proposed_shape_gives_one_row_an_object(table, shape):
    for data in (as_file(table), table):
        if data is table and shape == {"repeat": "Visit"}:
            data = table.set_index("Supplier")  # no heading tells, so it takes repeating names
        with pytest.raises(NeedsShape) as raised:
            wb.compare(data, maximize="*")
        assert raised.value.changes["shape"] == shape
        study = wb.Study().changed(**raised.value.changes)
        assert list(wb.compare(data, study=study, maximize="*", methods=["uti"]).objects) == NAMES
        assert len(wb.compare(data, maximize="*", row_by_row=True, methods=["uti"]).kept) == len(
            table
        )


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (crossed(["a", "b"], material=NAMES, coating=THREE), {}),
        (crossed(["a", "b"], country=NAMES, year=[2020, 2021]), {}),
        (crossed(["a", "b"], model=NAMES, seed=[1, 2]), {"by": "seed"}),
        (crossed(["a", "b"], model=NAMES, seed=[1, 2]), {"keep": {"seed": [1]}}),
        (crossed(["a", "b"], model=NAMES, seed=[1, 2]), {"where": "seed == 1"}),
        (crossed(["a", "b"], model=NAMES, judge=THREE), {"by": "model"}),
        (crossed(["a", "b"], town=NAMES, year=[2020, 2021]), {"period": "year"}),
        (crossed(["a", "b"], Model=NAMES, Series=THREE).assign(Series=[*"abcdefghijka"]), {}),
        (crossed(["a"], model=NAMES, run=[1, 2]), {"minimize": ["run"]}),
        (crossed(["a", "b"], Grant=[f"g{at}" for at in range(12)]).assign(Judge=THREE * 4), {}),
    ],
)
def test_other_tables_rank_row_by_row(table, options):
    assert wb.compare(as_file(table), maximize=["a"], methods=["uti"], **options).keys == ["uti"]


@pytest.mark.parametrize(
    "example", ["auto-mpg", "diamonds", "credit", "car-evaluation", "cars", "states"]
)
def test_the_wide_examples_raise_no_alarm(example):
    path = DATASETS / f"{example}.csv"
    for data in (path, pd.read_csv(path), pd.read_csv(path, index_col=0)):
        with pytest.raises(wb.StudyError, match="no criteria yet"):
            wb.compare(data)


def test_a_study_of_the_first_format_ranks_its_rows_as_before(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('format = 1\n[[criteria]]\nname = "Team"\ndirection = "max"\n')
    assert len(wb.compare(DATASETS / "tender.csv", study=study, methods=["uti"]).objects) == 73


def test_a_long_table_is_recognised_though_no_column_tells_its_runs_apart():
    table = crossed(["auc"], model=NAMES, dataset=THREE, run=[1, 2]).drop(columns="run")
    with pytest.raises(NeedsShape, match="'dataset' names the criterion"):
        wb.compare(as_file(table), maximize="*")


def test_row_numbers_that_repeat_after_a_concat_are_no_names():
    parts = [crossed(["a", "b"], firm=names, source=[names[0]]) for names in (THREE, NAMES[:3])]
    assert len(wb.compare(pd.concat(parts), maximize="*", methods=["uti"]).objects) == 6
